"""What a node answers and how sure it is, in words."""

import numpy as np

from id3core.tree.fitted import FittedTree
from id3core.wording import amount, class_name, count, listed, sentences


def rate_text(fitted: FittedTree, node: int) -> str:
    """The class of interest's share of a node's training rows, as in "47.0% Yes, lift 1.8". Empty without one."""
    positive, counts = fitted.tree.rule.positive, fitted.tree.counts
    if positive is None or not counts.totals[node]:
        return ""
    rate, overall = (counts[at][positive] / counts.totals[at] for at in (node, 0))
    lift = f", lift {rate / overall:.1f}" if overall else ""
    return f"{rate:.1%} {class_name(fitted.classes[positive])}{lift}"


def answer_note(fitted: FittedTree, node: int, held_back: bool = True) -> str:
    """Why a node's probability or answer is not the one that its counts suggest. Empty where it is.

    Without `held_back`, it does not mention the rows that pruning went by, for a caller that shows them itself.
    """
    return sentences([_probability(fitted, node), _choice(fitted, node), held_back_note(fitted) if held_back else ""])


def probability_note(fitted: FittedTree) -> str:
    """For a whole tree, why its probabilities or answers are not those of its counts. Empty if they are."""
    rule, causes = fitted.tree.rule, _causes(fitted)
    notes = [f"Probabilities differ from the counts, since {causes}."] if causes else []
    if rule.positive is not None and rule.cutoff is not None:
        label, cutoff = fitted.classes[rule.positive], amount(100 * rule.cutoff)
        notes.append(f"The answer is {label} only where its probability is at least {cutoff}%.")
    return " ".join(notes)


def _causes(fitted: FittedTree) -> str:
    """Why this tree's probabilities are not the shares of its rows, to follow "since". Empty if they are."""
    causes = []
    if fitted.tree.class_weights is not None:
        balanced = fitted.settings.class_weight == "balanced"
        causes.append("every class is weighted to the same total" if balanced else "the classes are weighted")
    if fitted.tree.rule.shrinkage:
        causes.append("a share of few rows is pulled towards the node above (shrinkage)")
    return listed(causes)


def held_back_note(fitted: FittedTree) -> str:
    if not fitted.settings.needs_validation:
        return ""
    return "The counts are of the rows that the tree grew on, without those that were kept for pruning."


def _probability(fitted: FittedTree, node: int) -> str:
    tree, causes = fitted.tree, _causes(fitted)
    code = tree.answers[node] if tree.rule.positive is None else tree.rule.positive
    if not causes or not (rows := tree.counts.totals[node]):
        return ""
    own = tree.counts[node][code]
    share, probability = f"{own / rows:.1%}", f"{tree.shares(node)[code]:.1%}"
    if share == probability:
        return ""
    return (
        f"{amount(own)} of {count(rows, 'row')} ({share}) are {class_name(fitted.classes[code])}, "
        f"but its probability is {probability}, since {causes}."
    )


def _choice(fitted: FittedTree, node: int) -> str:
    """Why the answer is not simply the likeliest class."""
    tree, rule = fitted.tree, fitted.tree.rule
    shares, answer = tree.shares(node), tree.answers[node]
    likeliest = np.flatnonzero(shares >= shares.max() * (1 - 1e-12)).tolist()
    if likeliest == [answer]:
        return ""
    if rule.positive is not None and rule.cutoff is not None and rule.positive in (answer, *likeliest):
        verdict = "reaches" if answer == rule.positive else "is under"
        return (
            f"The answer is {fitted.classes[answer]}, since {fitted.classes[rule.positive]}'s probability of "
            f"{shares[rule.positive]:.1%} {verdict} the cut-off of {amount(100 * rule.cutoff)}%."
        )
    tied = listed([fitted.classes[code] for code in likeliest], most=4)
    why = "was chosen to win ties" if answer == rule.tie else "is the first in order"
    return f"{tied} tie, and {fitted.classes[answer]} {why}."
