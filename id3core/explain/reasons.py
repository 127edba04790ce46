"""Why a node is a leaf, in words and with the numbers that decided it."""

import numpy as np

from id3core.learn.measures import ChiSquared, chi_squared
from id3core.limits import MAX_DEPTH
from id3core.tree.fitted import FittedTree
from id3core.tree.tree import Reason

EMPTY_BRANCH = "No training row here has this value, so it takes the majority class of the node above."
COST_NAMES = {
    "pessimistic": "pessimistic errors",
    "error-based": "estimated errors",
    "reduced-error": "errors on held-back rows",
    "cost-complexity": "errors plus leaf prices",
}


def amount(number: float) -> str:
    return f"{number:,.3f}".rstrip("0").rstrip(".")


def p_text(p: float) -> str:
    return f"{p:.3f}" if p >= 0.001 else f"{p:.1e}"


def split_test(fitted: FittedTree, node: int) -> ChiSquared | None:
    """The chi-squared test of the node's split, whether that was kept or cut."""
    children = fitted.tree.children(node)
    if not children:
        return None
    return chi_squared(fitted.tree.counts[children.start : children.stop].T.astype(np.intp), np.zeros(1, np.intp))


def cut_summary(fitted: FittedTree, node: int) -> str:
    """The numbers that cut off a node's branches, short enough for a label. Empty if none were cut."""
    tree = fitted.tree
    if tree.reason[node] == Reason.POST_PRUNED and tree.costs is not None:
        as_leaf, with_split = map(amount, tree.costs[:, node])
        return f"errors: {with_split} split, {as_leaf} as a leaf"
    if tree.reason[node] == Reason.PRE_PRUNED and (test := split_test(fitted, node)):
        return f"p = {p_text(test.p[0])} > {fitted.settings.significance:g}"
    return f"limit of {fitted.settings.max_leaves} leaves" if tree.reason[node] == Reason.MAX_LEAVES else ""


def leaf_reason(fitted: FittedTree, node: int) -> str:
    """One sentence. Empty for a split."""
    settings, reason = fitted.settings, Reason(fitted.tree.reason[node])
    if reason == Reason.PRE_PRUNED:
        return _pre_pruned(fitted, node)
    if reason == Reason.POST_PRUNED and fitted.tree.costs is not None:
        as_leaf, with_split = map(amount, fitted.tree.costs[:, node])
        return (
            f"Post-pruned: {COST_NAMES[settings.prune_rule]} are {with_split} with the split and {as_leaf} as a leaf."
        )
    limited = settings.min_leaf > 1 or settings.max_leaves is not None or settings.extra_rows
    return {
        Reason.PURE: "Pure: all of its training rows have one class.",
        Reason.NO_CANDIDATE: "No column can divide these rows within the limits on leaves."
        if limited
        else "No column is left: these rows have the same value or bin in every column.",
        Reason.MAX_DEPTH: f"It is at the depth limit of {min(fitted.tree.depths[node], MAX_DEPTH)}.",
        Reason.MAX_LEAVES: f"Splitting it would pass the limit of {settings.max_leaves} leaves.",
        Reason.FORCED_LEAF: "It was made a leaf by hand.",
        Reason.NOT_GROWN: "It was not grown, since pre-pruning refused the split above it.",
    }.get(reason, "")


def _pre_pruned(fitted: FittedTree, node: int) -> str:
    significance = f"{fitted.settings.significance:g}"
    test = split_test(fitted, node)
    if test is None:  # a saved model does not keep the refused split
        return f"Pre-pruned: its best split was not significant at {significance}."
    return (
        f"Pre-pruned: the best split, on {fitted.column_at(node).name}, has chi-squared {test.statistic[0]:.3f} with "
        f"{test.freedom[0]} degree{'s' * int(test.freedom[0] != 1)} of freedom, so p = {p_text(test.p[0])}, "
        f"which is above {significance}."
    )
