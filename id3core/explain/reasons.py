"""Why a node is a leaf, in words and with the numbers that decided it."""

import numpy as np

from id3core.learn.split.significance import FTest, SignificanceTest, split_tests
from id3core.limits import MAX_DEPTH
from id3core.settings import Settings
from id3core.summary import summary_of
from id3core.tree.fitted import FittedTree
from id3core.tree.tree import Reason
from id3core.wording import amount, count, log_p_text

EMPTY_BRANCH = "No training row here has this value, so it takes the answer of the node above."
# What each rule of pruning compares, given what a leaf's loss is called.
_COST_NAMES = {
    "pessimistic": "pessimistic {}",
    "error-based": "estimated {}",
    "reduced-error": "{} on validation rows",
    "cost-complexity": "{} plus leaf prices",
    "c4.5": "estimated {}",
}


def _split_test(fitted: FittedTree, node: int) -> SignificanceTest | None:
    """The test of the node's split, whether that was kept or cut."""
    children = np.array(fitted.tree.children(node))
    if not len(children):
        return None
    return split_tests(fitted.tree.stats.take(children), np.zeros(len(children), np.intp))


def _test_text(test: SignificanceTest) -> str:
    statistic, freedom = test.statistic[0], int(test.freedom[0])
    if isinstance(test, FTest):
        found = f"F = {statistic:.3f} with {freedom} and {amount(max(test.within_freedom[0], 0))} degrees"
    else:
        found = f"chi-squared {statistic:.3f} with {count(freedom, 'degree')}"
    return f"{found} of freedom, so p = {log_p_text(test.log_p[0])}"


def cut_summary(fitted: FittedTree, node: int) -> str:
    """The numbers that cut off a node's branches, short enough for a label. Empty if none were cut."""
    settings, reason = fitted.settings, Reason(fitted.tree.reason[node])
    if reason in (Reason.POST_PRUNED, Reason.NO_BETTER) and (costs := _costs(fitted, node)):
        return f"{summary_of(fitted).losses_name}: {costs[1]} split, {costs[0]} as a leaf"
    if reason == Reason.PRE_PRUNED and settings.chooses_by_test:
        return f"adjusted p > {settings.significance:g}"
    if reason == Reason.PRE_PRUNED and (test := _split_test(fitted, node)):
        return f"p = {log_p_text(test.log_p[0])} > {settings.significance:g}"
    return {
        Reason.MAX_LEAVES: f"limit of {count(settings.max_leaves or 0, 'leaf')}",
        Reason.MIN_GAIN: f"gain < {settings.min_gain:g}",
        Reason.COLLAPSED: "no fewer training errors",
    }.get(reason, "")


def leaf_reason(fitted: FittedTree, node: int) -> str:
    """One sentence. Empty for a split."""
    settings, tree = fitted.settings, fitted.tree
    if fitted.origin and tree.reason[node] not in (Reason.SPLIT, Reason.POST_PRUNED):
        return f"It is a leaf of the tree that {fitted.origin} made."
    match Reason(tree.reason[node]):
        case Reason.SPLIT:
            return ""
        case Reason.PURE:
            return summary_of(fitted).pure_reason
        case Reason.NO_CANDIDATE:
            return _no_candidate(settings)
        case Reason.MAX_DEPTH:
            return f"It is at the depth limit of {min(tree.depths[node], MAX_DEPTH)}."
        case Reason.MAX_LEAVES:
            limit = count(settings.max_leaves or 0, "leaf")
            if settings.leaf_choice == "accuracy":
                return f"The most accurate tree of at most {limit} does not split it."
            return f"Splitting it would pass the limit of {limit}."
        case Reason.MIN_SPLIT:
            return _too_few(settings, tree.stats.totals[node])
        case Reason.MIN_GAIN:
            return f"Its best split gains less than the least gain, {settings.min_gain:g}."
        case Reason.PRE_PRUNED:
            return _not_significant(fitted, node)
        case Reason.NO_BETTER:
            return _judged(fitted, node, "Pre-pruned", "reduced-error")
        case Reason.COLLAPSED:
            return "Collapsed: the splits below it made no fewer training errors than it does as a leaf."
        case Reason.POST_PRUNED:
            return _judged(fitted, node, "Post-pruned", settings.prune_rule)
        case Reason.FORCED_LEAF:
            if tree.branch_numbers(node) in (wish.path for wish in settings.wishes):
                return "It was made a leaf by hand."
            return "The split above it was made by hand, and not grown further."
        case Reason.NOT_GROWN:
            return "It was not grown, since the split above it was not made."


def _costs(fitted: FittedTree, node: int) -> list[str]:
    """As a leaf, and with the split."""
    costs = fitted.tree.costs
    return [] if costs is None else summary_of(fitted).loss_texts(costs[:, node].tolist())


def _judged(fitted: FittedTree, node: int, verdict: str, rule: str) -> str:
    costs, name = _costs(fitted, node), _COST_NAMES[rule].format(summary_of(fitted).losses_name)
    if not costs:
        return f"{verdict}: its split did not lower the {name} enough."
    return f"{verdict}: {name} are {costs[1]} with the split and {costs[0]} as a leaf."


def _no_candidate(settings: Settings) -> str:
    if settings.criterion == "c4.5":
        return "No column gives a split that has enough rows in two branches and gains anything."
    if settings.category_splits == "merged":
        return "No column has two groups of values that differ in the target, with enough rows in each."
    if settings.min_leaf != 1 or settings.min_cases > 1 or settings.max_leaves is not None or settings.extra_rows:
        return "No column can divide these rows within the limits on leaves."
    return "No column is left: these rows have the same value or bin in every column."


def _too_few(settings: Settings, rows: float) -> str:
    if rows < 2 * settings.min_cases:
        needed = f": two branches need {settings.min_cases:,} each"
    else:
        needed = "" if settings.min_split is None else f", which needs {settings.min_split:,}"
    return f"It has {count(rows, 'row')}, too few for a split{needed}."


def _not_significant(fitted: FittedTree, node: int) -> str:
    significance = f"{fitted.settings.significance:g}"
    test = _split_test(fitted, node)
    if fitted.settings.chooses_by_test:
        return f"Pre-pruned: even the best column's adjusted p is above {significance}."
    if test is None:  # a saved model does not keep the refused split
        return f"Pre-pruned: its best split was not significant at {significance}."
    name = fitted.column_at(node).name
    return f"Pre-pruned: the best split, on {name}, has {_test_text(test)}, which is above {significance}."
