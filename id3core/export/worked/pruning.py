"""The arithmetic of each pruning that is switched on."""

from itertools import pairwise

from id3core.explain.conditions import Wording
from id3core.explain.reasons import COST_NAMES, COST_PLACES
from id3core.explain.working import Workings
from id3core.export.worked.markup import heading, paragraph, remark, sums, table, terms
from id3core.export.worked.sheet import MOST_BRANCHES, MOST_VALUES, Sheet
from id3core.export.worked.significance import adjusted_log_p, chi_squared_html
from id3core.learn.grow.edits import protected_nodes
from id3core.learn.prune.leaf_costs import C45_MARGIN
from id3core.settings import Settings
from id3core.tree.branches import Branch
from id3core.tree.tree import Reason
from id3core.wording import amount, count, log_p_text, sentences

BY_HAND = "The split stays, as no pruning undoes an edit by hand."


def pre_pruning_html(sheet: Sheet) -> str:
    working, settings, tree = sheet.working, sheet.settings, sheet.model.tree
    if not settings.pre_prune or working.chosen is None or working.chi_squared is None:
        return ""
    refused = tree.reason[working.node] in (Reason.PRE_PRUNED, Reason.NO_BETTER)
    verdict = paragraph(_verdict(sheet, "The split is refused." if refused else "The split is made."), "verdict")
    if settings.pre_prune_rule == "reduced-error":
        return (
            _section("Pre-pruning on the validation rows", _accuracies(sheet) + verdict) if working.validation else ""
        )
    if sheet.by_test:
        name, log_p, test = "The adjusted p", adjusted_log_p(working.chosen), ""
    else:
        children = tree.children(working.node)
        name, log_p = "p", working.chi_squared.log_p[0]
        test = chi_squared_html(sheet, working.chosen, tree.counts[children.start : children.stop], working.chi_squared)
    level = f"{name} is {log_p_text(log_p)}, and a split needs at most {settings.significance:g}."
    return _section("Pre-pruning by the chi-squared test", test + sums(level) + verdict)


def post_pruning_html(sheet: Sheet) -> str:
    working, settings = sheet.working, sheet.settings
    reason = sheet.model.tree.reason[working.node]
    if not settings.post_prune or working.costs is None or reason == Reason.NO_BETTER:
        return ""
    parts = [_costs(sheet, *working.costs)]
    if settings.prune_rule == "reduced-error":
        parts.append(_accuracies(sheet))
    if reason == Reason.COLLAPSED and working.leaf_errors:
        as_leaf, below = amount(working.leaf_errors[1]), amount(working.subtree_errors)
        parts.append(sums(f"Training errors: {as_leaf} as a leaf, and no fewer, {below}, with all that grew below it."))
    verdict = "The split stays." if reason == Reason.SPLIT else "The split is cut."
    return "".join(parts) + paragraph(_verdict(sheet, verdict), "verdict")


def post_pruning_rule(settings: Settings) -> str:
    return heading(f"Post-pruning by {COST_NAMES[settings.prune_rule]}") + remark(_how_it_judges(settings))


def validation_totals(workings: Workings) -> str:
    """How the whole tree does on the validation rows, as a sentence."""
    if (totals := workings.validation_totals) is None or not totals[0]:
        return ""
    rows, before, after = totals
    settings = workings.model.settings
    if not (settings.pre_prune and settings.pre_prune_rule == "reduced-error"):
        figures = f"{_right(before, rows)} before post-pruning, and {_right(after, rows)} after it"
    else:  # the tree without pre-pruning was never grown
        figures = _right(after, rows)
    return f"On the validation rows, the whole tree is right on {figures}."


def _section(title: str, html: str) -> str:
    return f'<div class="together">{heading(title)}{html}</div>'


def _verdict(sheet: Sheet, by_figures: str) -> str:
    return BY_HAND if sheet.working.node in protected_nodes(sheet.model.tree, sheet.settings) else by_figures


def _right(right: float, rows: float) -> str:
    return f"{amount(right)} of {amount(rows)} ({right / rows:.1%})"


def _accuracies(sheet: Sheet) -> str:
    if sheet.working.validation is None:
        return ""
    rows, as_leaf, with_split = sheet.working.validation
    if not rows:
        return sums("No validation row gets this far, so the split cannot get more of them right.")
    return sums(f"Right answers: {_right(as_leaf, rows)} as a leaf, and {_right(with_split, rows)} with the split.")


def _how_it_judges(settings: Settings) -> str:
    unless_less = "The split is cut unless its leaves cost less in all."
    limit = f"A leaf costs its rows times the upper limit of its error rate, at confidence {settings.confidence:g}."
    return {
        "pessimistic": "A leaf costs its training errors plus 0.5. The split is cut if its leaves cost more in all.",
        "error-based": f"{limit} {unless_less}",
        "reduced-error": f"A leaf costs its errors on the validation rows. {unless_less}",
        "cost-complexity": f"A leaf costs its training errors plus a price of {settings.leaf_price:g}. {unless_less}",
        "c4.5": f"{limit} The split is cut unless its leaves save over {C45_MARGIN} and make fewer training errors.",
    }[settings.prune_rule]


def _costs(sheet: Sheet, as_leaf: float, with_split: float) -> str:
    working, leaves = sheet.working, sheet.working.subtree_leaves
    added = [amount(leaf.cost, COST_PLACES) for leaf in leaves[:MOST_BRANCHES]]
    if leaves and (rest := with_split - sum(leaf.cost for leaf in leaves)) > 1e-6:
        added.append(f"{amount(rest, COST_PLACES)} for rows that find no branch")
    total = " = ".join([*[terms(added, " + ")] * (len(added) > 1), amount(with_split, COST_PLACES)])
    result = sums(f"As a leaf: {amount(as_leaf, COST_PLACES)}. With the split: {total}.")
    if working.leaf_errors is None:
        return result
    wording, by_rate = Wording(sheet.model, MOST_VALUES), sheet.settings.prune_rule in ("error-based", "c4.5")
    named = [("This node as one leaf", *working.leaf_errors, as_leaf)]
    named += [(_way_down(sheet, wording, leaf.node), *leaf[1:]) for leaf in leaves[:MOST_BRANCHES]]
    rows = [
        [name, amount(size), amount(errors), *([f"{cost / size:.3f}"] if by_rate else []), amount(cost, COST_PLACES)]
        for name, size, errors, cost in named
    ]
    head = ["Leaf", "Rows", "Errors", *["Upper limit"] * by_rate, "Cost"]
    more = f"The sum includes {count(len(leaves) - MOST_BRANCHES, 'leaf')} more." if len(leaves) > MOST_BRANCHES else ""
    weighted = "" if sheet.model.tree.class_weights is None else "Rows and errors go by the classes' weights."
    return table(head, rows) + remark(sentences([weighted, more])) + result


def _way_down(sheet: Sheet, wording: Wording, leaf: int) -> str:
    path = sheet.model.tree.path(leaf)
    steps = pairwise(path[path.index(sheet.working.node) :])
    return " and ".join(wording.condition(node, Branch(child, wording.branches.runs[child])) for node, child in steps)
