"""One plain sentence on whether a tree can be trusted."""

from dataclasses import dataclass, replace
from math import sqrt
from typing import Literal

from id3core.evaluate import ranking
from id3core.evaluate.doubts import doubts_about
from id3core.evaluate.metrics import ClassScore, Score
from id3core.evaluate.notes import class_list, percent
from id3core.evaluate.record import Doubt, RunFacts
from id3core.evaluate.scores.base import FEWEST_ROWS
from id3core.evaluate.scores.spread import student
from id3core.tree.fitted import FittedTree
from id3core.wording import count, listed

# In standard errors. Luck gives such a lead one time in twenty, and such a fall one time in a hundred.
REAL_LEAD, REAL_FALL = 1.645, 2.33
FEWEST_GROUPS = 4
RARE = 2 / 3  # of the share that a class would have if all were equal
FEWEST_TO_MISS = 5  # test rows of a class, before finding none of them means anything
MOST_DOUBTS_NAMED = 3


@dataclass(frozen=True)
class Verdict:
    """`kind` is "sound", "doubtful", "overfits", "guessing", "misses-rare" or "untested".

    `better` is what to tune for where that is likely to find a better tree, and None elsewhere. `doubts` are the open
    questions, each with its `reason` and the `column` that it is about, if any.
    """

    kind: Literal["sound", "doubtful", "overfits", "guessing", "misses-rare", "untested"]
    sentence: str
    better: str | None = None
    doubts: tuple[Doubt, ...] = ()

    def __str__(self) -> str:
        return self.sentence


def verdict(fitted: FittedTree, on_test: Score | None, searched: bool = False) -> Verdict:
    """`on_test` is the score on rows that are meant to be new. `searched` says that every setting was already tuned."""
    if on_test is None:
        return Verdict("untested", "No rows were held out, so nothing shows how this tree does on new rows.")
    if doubts := doubts_about(on_test):
        return _doubted(on_test, doubts)
    found = _for_classes(on_test) or _no_lead(on_test) or _overfits(on_test) or _sound(on_test)
    if searched or fitted.settings.grown_for == "ranking":  # the same search would give the same tree
        return replace(found, better=None)
    return replace(found, better="ranking") if found.better and fitted.settings.cutoff is not None else found


def finding_of(fitted: FittedTree) -> str:
    """What the tree's run found to tie the rows together, and what it did about that. It is empty for most tables."""
    return RunFacts.of(fitted).finding


def _doubted(score: Score, doubts: tuple[Doubt, ...]) -> Verdict:
    if voiding := next((doubt.reason for doubt in doubts if doubt.voids_test), None):
        sentence = f"{voiding[0].upper()}{voiding[1:]}, so nothing shows how this tree does on new ones."
        return Verdict("untested", sentence, doubts=doubts)
    reasons = listed([doubt.reason for doubt in doubts], most=MOST_DOUBTS_NAMED)
    figure = f"its {score.measure} of {score.text(score.headline)}"
    if all(doubt.column for doubt in doubts):
        columns = "that column is" if len(doubts) == 1 else "those columns are"
        outcome = f"{figure} holds only if {columns} known before the answer is"
    else:
        outcome = f"{figure} may not hold on new rows"
    return Verdict("doubtful", f"This tree is doubtful: {reasons}, so {outcome}.", doubts=doubts)


def _no_lead(score: Score) -> Verdict | None:
    n_rows = score.effective_rows if score.clusters is None else score.n_rows
    if n_rows < FEWEST_ROWS or (score.structure.group and score.n_observations < FEWEST_GROUPS):
        return _too_few(score)
    lead, error = score.lead
    if lead > _beyond_luck(score) * error:
        return None
    # A lead that luck could explain is bad news only once the test is large enough to have shown a real one.
    if lead > 0 and score.is_too_small:
        return _overfits(score) or _too_few(score)
    luck = ", luck aside" if lead > 0 else ""
    overfitting = ", and its better figure on training rows is overfitting" if _falls(score) else ""
    sentence = f"This tree does no better than guessing{luck}: it {score.against_guessing}{overfitting}."
    return Verdict("guessing", sentence, "accuracy")


def _beyond_luck(score: Score) -> float:
    """The standard errors that a real lead has. A few groups give a shaky standard error, and so need more."""
    return REAL_LEAD if score.clusters is None else student(REAL_LEAD, score.n_observations)


def _too_few(score: Score) -> Verdict:
    return Verdict(
        "untested",
        f"A test of {score.size_text} is too small to judge this tree: "
        f"its true {score.measure} could be anywhere from {score.interval_text}.",
    )


def _overfits(score: Score) -> Verdict | None:
    return Verdict("overfits", f"This tree overfits: {score.against_training}.", "accuracy") if _falls(score) else None


def _sound(score: Score) -> Verdict:
    return Verdict("sound", f"This tree is sound: it {score.against_guessing}.")


def _falls(score: Score) -> bool:
    return _is_overfit(score, *score.fall)


def _is_overfit(score: Score, fall: float, error: float, share_of_rows: float = 1) -> bool:
    """Whether a fall from training rows to test rows matters, and is more than luck.

    A few leaves cannot learn many rows by heart, so the tree's size bounds how much of the fall is overfitting.
    """
    tree = score.fitted.tree
    rows_in_a_group = score.n_rows / score.n_observations if score.clusters is not None else 1
    most = sqrt((tree.is_leaf.sum() - 1) * rows_in_a_group / (tree.stats.totals[0] * share_of_rows))
    return bool(min(fall, most) > max(score.least_overfit, REAL_FALL * error))


def _for_classes(score: Score) -> Verdict | None:
    return (_ranks(score) or _misses_rare(score)) if isinstance(score, ClassScore) else None


def _ranks(score: ClassScore) -> Verdict | None:
    """If a tree that was grown to rank does so, its accuracy is beside the point."""
    fitted = score.fitted
    if fitted.settings.grown_for != "ranking" or score.effective_rows < FEWEST_ROWS or (auc := score.auc()) is None:
        return None
    segments, positive = score.segments(), ranking.class_of_interest(fitted)
    rate = segments["cases"].sum() / score.n
    error = 1 / sqrt(12 * score.effective_rows * rate * (1 - rate))  # of the AUC of a random order
    if auc - 0.5 <= REAL_LEAD * error:
        return None
    in_training = ranking.auc(ranking.gains(fitted)) or 0
    if _is_overfit(score, in_training - auc, error, rate):
        figures = f"its AUC is {in_training:.2f} on its training rows, but {auc:.2f} on the test rows"
        return Verdict("overfits", f"This tree overfits: {figures}.", "ranking")
    found = percent(ranking.found_in_top(segments, ranking.TOP_SHARE))
    never = "" if score.at_cutoff().found else ", although it needs a lower cut-off to give that answer"
    return Verdict(
        "sound",
        f"This tree is sound as a ranking: the top {ranking.TOP_SHARE:.0%} of the test rows hold {found} "
        f"of the class {positive!r}{never}.",
    )


def _misses_rare(score: ClassScore) -> Verdict | None:
    totals, tested = score.fitted.tree.counts[0], score.per_class[: len(score.fitted.classes)]
    is_rare = totals < RARE * totals.mean()
    missed = is_rare & (tested["rows"] >= FEWEST_TO_MISS).to_numpy() & (tested["right"] == 0).to_numpy()
    if not missed.any():
        return None
    which = class_list(score.fitted.classes, missed).replace("the ", "the rare ", 1)
    rows = count(tested["rows"][missed].sum(), "such test row")
    return Verdict(
        "misses-rare",
        f"This tree never finds {which}: it misses all {rows}, and {score.against_guessing}.",
        "ranking" if len(totals) == 2 else "accuracy",
    )
