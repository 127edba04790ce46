"""Whether a tree is the one clear answer to its table, and how much work it takes by hand."""

from typing import NamedTuple

import numpy as np

from id3core.explain.working import Candidate, Working, Workings
from id3core.tree.fitted import FittedTree
from id3core.tree.tree import Reason

CHOSEN = (Reason.SPLIT, Reason.NO_CANDIDATE)  # the nodes at which columns are compared
MARGIN = 0.01  # more than rounding each step to three decimals can close


class Effort(NamedTuple):
    splits: int
    leaves: int
    sums: int  # the impurities to work out


def margin_at(fitted: FittedTree, working: Working) -> float:
    """Amounts have no scale of their own, so theirs is a share of the node's spread."""
    return MARGIN * max(working.impurity, 1) if fitted.target_kind == "amount" else MARGIN


def has_tied_leaf(fitted: FittedTree) -> bool:
    """An empty branch answers as the split above it does, so that may not tie either."""
    if fitted.target_kind == "amount":
        return False
    answering = fitted.tree.is_leaf | (fitted.n_empty_branches > 0)
    counts = np.sort(fitted.tree.counts[answering], axis=1)
    return bool((counts[:, -1] - counts[:, -2] < MARGIN).any())


def is_clear(fitted: FittedTree, working: Working) -> bool:
    """Whether the method's choice at this node wins by the margin, over other columns and its own other cuts."""
    margin, chosen = margin_at(fitted, working), working.chosen
    if any(each.penalty and abs(each.net_gain) < margin for each in working.candidates):
        return False  # rounding would decide whether C4.5 drops that column
    if chosen is None:
        return True
    rivals = [each for each in working.candidates if each is not chosen]
    if chosen.ratio is None:
        best_rival = max((each.gain for each in rivals), default=0)
        return chosen.gain - best_rival >= margin and _has_clear_cut(chosen, margin)
    return _wins_by_ratio(working, chosen, [each for each in rivals if each.ratio is not None], margin)


def _wins_by_ratio(working: Working, chosen: Candidate, rivals: list[Candidate], margin: float) -> bool:
    """It must win however a book takes the average gain, and whether or not it takes one."""
    if (chosen.ratio or 0) - max((each.ratio or 0 for each in rivals), default=0) < margin:
        return False
    if rivals and chosen.net_gain - np.mean([each.net_gain for each in (chosen, *rivals)]) < margin:
        return False
    if any(each.in_average for each in rivals) and chosen.net_gain - (working.average_gain or 0) < margin:
        return False
    # Another cut would give a losing column another ratio.
    return all(_has_clear_cut(each, margin) for each in (chosen, *rivals))


def _has_clear_cut(candidate: Candidate, margin: float) -> bool:
    gains = np.sort(candidate.tried.gains)
    return len(gains) < 2 or gains[-1] - gains[-2] >= margin


def effort_if_clear(workings: Workings) -> Effort | None:
    """None if some choice is close."""
    fitted, n_sums = workings.model, 0
    for node in reversed(list(fitted.tree.walk())):  # ties are commonest among few rows
        if fitted.tree.reason[node] not in CHOSEN:
            continue
        working = workings.at(node)
        if not is_clear(fitted, working):
            return None
        n_sums += 1 + sum(_sums_for(fitted, each) for each in working.candidates)
    return Effort(int(fitted.tree.is_split.sum()), fitted.n_leaves, n_sums)


def _sums_for(fitted: FittedTree, candidate: Candidate) -> int:
    if fitted.columns[candidate.index].style == "each":
        return candidate.n_values
    return 2 * len(candidate.tried)
