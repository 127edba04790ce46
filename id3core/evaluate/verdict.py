"""One plain sentence on whether a tree can be trusted."""

from dataclasses import dataclass, replace
from math import sqrt
from typing import Literal

import numpy as np

from id3core.evaluate import ranking
from id3core.evaluate.metrics import FEWEST_ROWS, Score, training_accuracy
from id3core.evaluate.notes import class_list, percent
from id3core.tree.fitted import FittedTree
from id3core.wording import count

# In standard errors. Luck gives such a lead one time in twenty, and such a fall one time in a hundred.
REAL_LEAD, REAL_FALL = 1.645, 2.33
LEAST_OVERFIT = 0.03  # of accuracy or AUC, from training rows to test rows
RARE = 2 / 3  # of the share that a class would have if all were equal
FEWEST_TO_MISS = 5  # test rows of a class, before finding none of them means anything


@dataclass(frozen=True)
class Verdict:
    """`kind` is "sound", "overfits", "guessing", "misses-rare" or "untested".

    `better` is what to tune for where that is likely to find a better tree, and None elsewhere.
    """

    kind: Literal["sound", "overfits", "guessing", "misses-rare", "untested"]
    sentence: str
    better: str | None = None

    def __str__(self) -> str:
        return self.sentence


def verdict(fitted: FittedTree, on_test: Score | None, searched: bool = False) -> Verdict:
    """`on_test` is the score on rows that the tree never saw. `searched` says that every setting was already tuned."""
    if on_test is None:
        return Verdict("untested", "No rows were held out, so nothing shows how this tree does on new rows.")
    if _are_training_rows(on_test):
        return Verdict(
            "untested", "The test rows are the training rows, so nothing shows how this tree does on new ones."
        )
    found = _ranks(on_test) or _misses_rare(on_test) or _no_lead(on_test) or _overfits(on_test) or _sound(on_test)
    if found.better and (fitted.settings.cutoff is not None or fitted.settings.shrinkage):
        found = replace(found, better="ranking")
    return replace(found, better=None) if searched else found


def _are_training_rows(score: Score) -> bool:
    """Other rows would not fill every leaf with just the counts that it has."""
    tree = score.fitted.tree
    if not (tree.is_split[0] and np.isclose(score.n, tree.counts.totals[0])):
        return False
    tested, own = (
        one.take(tree.is_leaf) for one in (tree.counted(score.stops, score.actual, score.weights), tree.counts)
    )
    return np.array_equal(tested.classes, own.classes) and np.allclose(tested.amounts, own.amounts)


def _ranks(score: Score) -> Verdict | None:
    """Shrunk probabilities mark a tree that was grown to rank. If it does, its accuracy is beside the point."""
    fitted = score.fitted
    if not fitted.settings.shrinkage or score.effective_rows < FEWEST_ROWS or (auc := score.auc()) is None:
        return None
    segments, positive = score.segments(), ranking.class_of_interest(fitted)
    rate = segments["cases"].sum() / score.n
    error = 1 / sqrt(12 * score.effective_rows * rate * (1 - rate))  # of the AUC of a random order
    if auc - 0.5 <= REAL_LEAD * error:
        return None
    if _is_overfit(fitted, (own := ranking.auc(ranking.gains(fitted)) or 0) - auc, error, rate):
        sentence = f"This tree overfits: its AUC is {own:.2f} on its training rows, but {auc:.2f} on the test rows."
        return Verdict("overfits", sentence, "ranking")
    found = percent(ranking.found_in_top(segments, ranking.TOP_SHARE))
    never = "" if score.at_cutoff().found else ", although it needs a lower cut-off to give that answer"
    return Verdict(
        "sound",
        f"This tree is sound as a ranking: the top {ranking.TOP_SHARE:.0%} of the test rows hold {found} "
        f"of the class {positive!r}{never}.",
    )


def _misses_rare(score: Score) -> Verdict | None:
    totals, tested = score.fitted.tree.counts[0], score.per_class[: len(score.fitted.classes)]
    is_rare = totals < RARE * totals.mean()
    missed = is_rare & (tested["rows"] >= FEWEST_TO_MISS).to_numpy() & (tested["right"] == 0).to_numpy()
    if not missed.any():
        return None
    which = class_list(score.fitted.classes, missed).replace("the ", "the rare ", 1)
    rows = count(tested["rows"][missed].sum(), "such test row")
    return Verdict(
        "misses-rare",
        f"This tree never finds {which}: it misses all {rows}, and {_against_guessing(score)}.",
        "ranking" if len(totals) == 2 else "accuracy",
    )


def _no_lead(score: Score) -> Verdict | None:
    if score.effective_rows < FEWEST_ROWS:
        return _too_few(score)
    lead, error = _lead_over_guessing(score)
    if lead > REAL_LEAD * error:
        return None
    # A lead that luck could explain is bad news only once the test is large enough to have shown a real one.
    if lead > 0 and score.is_too_small:
        return _overfits(score) or _too_few(score)
    luck = ", luck aside" * (lead > 0)
    overfitting = f", and its {percent(training_accuracy(score.fitted))} on training rows is overfitting"
    figures = _against_guessing(score) + overfitting * _accuracy_falls(score)
    return Verdict("guessing", f"This tree does no better than guessing{luck}: it {figures}.", "accuracy")


def _too_few(score: Score) -> Verdict:
    low, high = score.interval
    return Verdict(
        "untested",
        f"A test of {count(score.n_rows, 'row')} is too small to judge this tree: "
        f"its true accuracy could be anywhere from {low:.0%} to {high:.0%}.",
    )


def _overfits(score: Score) -> Verdict | None:
    if not _accuracy_falls(score):
        return None
    return Verdict(
        "overfits",
        f"This tree overfits: it gets {percent(training_accuracy(score.fitted))} of its training rows right, "
        f"but only {percent(score.accuracy)} of the test rows.",
        "accuracy",
    )


def _sound(score: Score) -> Verdict:
    return Verdict("sound", f"This tree is sound: it {_against_guessing(score)}.")


def _against_guessing(score: Score) -> str:
    own, guess, how = score.accuracy, score.baseline, ""
    if _favours_a_class(score.fitted):
        own, guess = score.balanced_accuracy, 1 / int(np.count_nonzero(score.per_class["rows"]))
        how = " with every class counting equally"
    return f"gets {percent(own)} of the test rows right{how}, where guessing gets {percent(guess)}"


def _favours_a_class(fitted: FittedTree) -> bool:
    """Such a tree gives up accuracy on purpose, so it is judged with every class counting equally."""
    return fitted.settings.class_weight is not None or fitted.settings.cutoff is not None


def _lead_over_guessing(score: Score) -> tuple[float, float]:
    """The lead and its standard error, from the difference that the tree makes to each test row."""
    rows = score.amounts > 0
    actual, weights = score.actual[rows], score.amounts[rows]
    if _favours_a_class(score.fitted):
        classes = np.unique(actual, return_inverse=True)[1]
        weights = weights / np.bincount(classes, weights)[classes]
    weights = weights / weights.sum()
    gains = (score.predicted[rows] == actual).astype(float) - (actual == score.commonest)
    lead = float(weights @ gains)
    return round(lead, 9), sqrt(np.square(weights * (gains - lead)).sum())


def _accuracy_falls(score: Score) -> bool:
    error = sqrt(score.accuracy * (1 - score.accuracy) / score.effective_rows)
    return _is_overfit(score.fitted, training_accuracy(score.fitted) - score.accuracy, error)


def _is_overfit(fitted: FittedTree, fall: float, error: float, share_of_rows: float = 1) -> bool:
    """Whether a fall from training rows to test rows matters, and is more than luck.

    A few leaves cannot learn many rows by heart, so the tree's size bounds how much of the fall is overfitting.
    """
    tree = fitted.tree
    most = sqrt((tree.is_leaf.sum() - 1) / (tree.counts.totals[0] * share_of_rows))
    return bool(min(fall, most) > max(LEAST_OVERFIT, REAL_FALL * error))
