"""One column's gain and gain ratio, written out line by line."""

import numpy as np

from id3core.explain.working import Candidate
from id3core.export.worked.markup import MOST_TERMS, figure, fraction, remark, sums, table, terms
from id3core.export.worked.notation import entropy_formula
from id3core.export.worked.sheet import Sheet, Split, unlisted_branches
from id3core.wording import amount, sentences


def gain_html(sheet: Sheet, candidate: Candidate) -> str:
    parts = [branches_html(sheet, candidate)]
    if sheet.by_ratio:
        parts += [sums(*ratio_lines(sheet, candidate)), remark(_ratio_note(sheet, candidate))]
    if sheet.by_squared_error:
        parts.append(sums(_removed_line(sheet, candidate)))
    return "".join(parts)


def branches_html(sheet: Sheet, split: Split) -> str:
    """A table of the branches, and the sums from there to the gain."""
    notation = sheet.notation
    head = ["Branch", *notation.headings, "Share", notation.impurity_name]
    rows = []
    for label, branch in zip(sheet.labels(split), split.branches, strict=False):
        share = fraction(branch.known.size, split.known.size)
        rows.append([label, *notation.cells(branch.known), share, notation.figure(branch.impurity)])
    listing = table(head, rows) + unlisted_branches(split)
    return remark(known_rows_note(sheet, split)) + listing + sums(*gain_lines(sheet, split))


def has_shared_gaps(split: Split) -> bool:
    return split.known_share < 1 - 1e-9


def known_rows_note(sheet: Sheet, split: Split) -> str:
    if not has_shared_gaps(split):
        return ""
    known, n_rows = sheet.notation.counted(split.known), amount(sheet.working.rows.n_rows)
    return (
        f"{split.column} is known in {known}, of the node's {n_rows}. Only they are scored. "
        "A row with a gap goes down every branch, by its share."
    )


def gain_lines(sheet: Sheet, split: Split) -> list[str]:
    """From the branches' impurities to the gain."""
    notation, known = sheet.notation, split.known
    lines = notation.node_lines(known, " of the known rows") if has_shared_gaps(split) else []
    for label, branch in zip(sheet.labels(split)[:MOST_TERMS], split.branches, strict=False):
        lines += notation.branch_lines(branch.known, label)

    after = notation.figure(split.impurity_after)
    products = [
        f"({fraction(branch.known.size, known.size)}) × {notation.figure(branch.impurity)}"
        for branch in split.branches[: MOST_TERMS + 1]
    ]
    lines.append(f"{notation.impurity_name} after the split = {terms(products, ' + ')} = {after}")

    fall = f"{notation.figure(known.impurity)} − {after}"
    if has_shared_gaps(split):
        fall = f"({fraction(known.size, sheet.working.rows.size)}) × ({fall})"
    return [*lines, f"{notation.gain_name} = {fall} = {notation.figure(split.gain)}"]


def ratio_lines(sheet: Sheet, candidate: Candidate) -> list[str]:
    """From the gain to the gain ratio, or as far as the column gets before it is dropped."""
    lines, net_gain = [], figure(candidate.net_gain)
    if candidate.penalty:
        n_rows, penalty = amount(sheet.working.rows.n_rows, 4), figure(candidate.penalty)
        lines.append(f"Penalty for the cuts tried = log₂({candidate.n_tried}) / {n_rows} = {penalty}")
        lines.append(f"Net gain = {figure(candidate.gain)} − {penalty} = {net_gain}")
    if candidate.ratio is None or candidate.split_information is None:
        return lines
    gaps = sheet.working.rows.size - candidate.known.size
    sizes = np.array([*(branch.known.size for branch in candidate.branches), gaps])
    information = figure(candidate.split_information)
    lines.append(f"Split information = {entropy_formula(sizes)} = {information}")
    return [*lines, f"Gain ratio = {net_gain} / {information} = {figure(candidate.ratio)}"]


def average_line(sheet: Sheet) -> str:
    """The sum behind the average gain. Empty where there is nothing to average."""
    gains = [figure(each.net_gain) for each in sheet.working.candidates if each.in_average]
    if not gains or len(sheet.working.candidates) < 2:
        return ""
    average = figure(sheet.working.average_gain or 0)
    return f"Average {sheet.compared_gain} = ({terms(gains, ' + ')}) / {len(gains)} = {average}"


def _ratio_note(sheet: Sheet, candidate: Candidate) -> str:
    if candidate.ratio is None:
        return "That is not above zero, so the column is dropped."
    notes = []
    if has_shared_gaps(candidate):
        notes.append("The rows with a gap count as one more branch in the split information.")
    if candidate.below_average:
        own, average = figure(candidate.net_gain), figure(sheet.working.average_gain or 0)
        notes.append(f"Its {sheet.compared_gain}, {own}, is below the average of {average}, so it cannot be chosen.")
    return sentences(notes)


def _removed_line(sheet: Sheet, candidate: Candidate) -> str:
    notation, removed = sheet.notation, sheet.squared_error_removed(candidate)
    product = f"{amount(sheet.working.rows.size, 4)} × {notation.figure(candidate.gain)}"
    return f"Squared error removed = {product} = {notation.loss(removed)}"
