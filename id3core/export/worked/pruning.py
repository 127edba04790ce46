"""The arithmetic of each pruning that is switched on."""

from itertools import pairwise

from id3core.explain.conditions import Wording
from id3core.explain.pruning_sums import LeafCost
from id3core.explain.working import Workings
from id3core.export.worked.markup import heading, paragraph, remark, sums, table, terms
from id3core.export.worked.notation import root_notation
from id3core.export.worked.pruning_rules import LIMIT_RULES, RULE_NAMES, rule_html, upper_limit_line
from id3core.export.worked.sheet import MOST_BRANCHES, MOST_VALUES, Sheet
from id3core.export.worked.significance import adjusted_log_p, split_test_html, split_test_name
from id3core.learn.grow.edits import protected_nodes
from id3core.tree.branches import Branch
from id3core.tree.fitted import FittedTree
from id3core.tree.tree import Reason
from id3core.wording import amount, count, log_p_text, sentences

BY_HAND = "The split stays, as no pruning undoes an edit by hand."


def pre_pruning_html(sheet: Sheet) -> str:
    working, settings = sheet.working, sheet.settings
    if not (settings.pre_prune and working.chosen and working.test):
        return ""
    is_refused = sheet.model.tree.reason[working.node] in (Reason.PRE_PRUNED, Reason.NO_BETTER)
    verdict = _verdict(sheet, "The split is refused." if is_refused else "The split is made.")
    if settings.pre_prune_rule == "reduced-error":
        figures = _on_validation(sheet)
        return _section("Pre-pruning on the validation rows", figures + verdict) if figures else ""
    if sheet.by_test:
        name, log_p, test = "The adjusted p", adjusted_log_p(working.chosen), ""
    else:
        name, log_p = "p", working.test.log_p[0]
        test = split_test_html(sheet, working.chosen, working.children, working.test)
    level = f"{name} is {log_p_text(log_p)}, and a split needs at most {settings.significance:g}."
    return _section(f"Pre-pruning by the {split_test_name(working.test)}", test + sums(level) + verdict)


def post_pruning_html(sheet: Sheet) -> str:
    working, settings, pruning = sheet.working, sheet.settings, sheet.working.pruning
    reason = sheet.model.tree.reason[working.node]
    if not (settings.post_prune and pruning and working.costs) or reason == Reason.NO_BETTER:
        return ""
    as_leaf, with_split = working.costs
    own, leaves = pruning.as_leaf(working.node), pruning.leaves_below(working.node)
    parts = [_costs_table(sheet, own, leaves)] if own else []
    total = _total(sheet, leaves, with_split)
    parts.append(sums(f"As a leaf: {sheet.notation.loss(as_leaf)}. With the split: {total}."))
    if settings.prune_rule == "reduced-error":
        parts.append(_on_validation(sheet))
    if reason == Reason.COLLAPSED and own:
        below = amount(sum(leaf.errors for leaf in pruning.leaves_below(working.node, unpruned=True)))
        line = f"Training errors: {amount(own.errors)} as a leaf, and no fewer, {below}, with all that grew below it."
        parts.append(sums(line))
    return "".join(parts) + _verdict(sheet, "The split stays." if reason == Reason.SPLIT else "The split is cut.")


def post_pruning_rule(model: FittedTree) -> str:
    name = RULE_NAMES[model.settings.prune_rule].format(loss=root_notation(model).loss_name.lower())
    return heading(f"Post-pruning by {name}") + rule_html(model)


def validation_totals(workings: Workings) -> str:
    """How the whole tree does on the validation rows, as a sentence."""
    totals, settings = workings.validation_totals, workings.model.settings
    if totals is None or not totals.rows:
        return ""
    notation = root_notation(workings.model)
    figures = notation.on_validation(totals.after, totals.rows)
    if not (settings.pre_prune and settings.pre_prune_rule == "reduced-error"):  # or the unpruned tree never grew
        figures = f"{notation.on_validation(totals.before, totals.rows)} before post-pruning, and {figures} after it"
    return f"On the validation rows, the whole tree {notation.validation_verb} {figures}."


def _section(title: str, html: str) -> str:
    return f'<div class="together">{heading(title)}{html}</div>'


def _verdict(sheet: Sheet, by_figures: str) -> str:
    is_protected = sheet.working.node in protected_nodes(sheet.model.tree, sheet.settings)
    return paragraph(BY_HAND if is_protected else by_figures, "verdict")


def _on_validation(sheet: Sheet) -> str:
    losses = sheet.working.validation
    if losses is None:
        return ""
    if not losses.rows:
        return sums("No validation row gets this far, so the split cannot do better on them.")
    return sums(sheet.notation.split_on_validation(losses))


def _total(sheet: Sheet, leaves: list[LeafCost], with_split: float) -> str:
    written = sheet.notation.loss
    added = [written(leaf.cost) for leaf in leaves[:MOST_BRANCHES]]
    rest = with_split - sum(leaf.cost for leaf in leaves)
    if leaves and rest > 1e-6 * with_split:
        added.append(f"{written(rest)} for rows that find no branch")
    return f"{terms(added, ' + ')} = {written(with_split)}" if len(added) > 1 else written(with_split)


def _costs_table(sheet: Sheet, own: LeafCost, leaves: list[LeafCost]) -> str:
    notation, by_limit = sheet.notation, sheet.settings.prune_rule in LIMIT_RULES
    wording = Wording(sheet.model, MOST_VALUES, exact=True)
    head = ["Leaf", "Rows", notation.loss_name, *(["Upper limit"] if by_limit else []), "Cost"]
    rows = []
    for leaf in [own, *leaves[:MOST_BRANCHES]]:
        name = "This node as one leaf" if leaf is own else _way_down(sheet, wording, leaf.node)
        limit = [f"{leaf.cost / leaf.rows:.3f}"] if by_limit else []
        rows.append([name, amount(leaf.rows), notation.loss(leaf.errors), *limit, notation.loss(leaf.cost)])
    notes = []
    if sheet.model.tree.class_weights is not None:
        notes.append("Rows and errors go by the classes' weights.")
    if len(leaves) > MOST_BRANCHES:
        notes.append(f"The sum includes {count(len(leaves) - MOST_BRANCHES, 'leaf')} more.")
    return table(head, rows) + remark(sentences(notes)) + sums(upper_limit_line(sheet.settings, own))


def _way_down(sheet: Sheet, wording: Wording, leaf: int) -> str:
    path = sheet.model.tree.path(leaf)
    steps = pairwise(path[path.index(sheet.working.node) :])
    return " and ".join(wording.condition(node, Branch(child, wording.branches.runs[child])) for node, child in steps)
