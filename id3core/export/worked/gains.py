"""One column's gain and gain ratio, written out."""

import numpy as np

from id3core.explain.working import BranchWorking, Candidate
from id3core.export.worked.markup import MOST_TERMS, figure, fraction, remark, sums, table, terms
from id3core.export.worked.sheet import Sheet, entropy_sum, unlisted_branches
from id3core.wording import amount, sentences

CLASSES_WRITTEN_OUT = 3  # with more, a branch's formula would not fit its line


def gain_html(sheet: Sheet, candidate: Candidate) -> str:
    known = float(sheet.weighted(candidate.known_counts).sum())
    has_gaps = candidate.known_share < 1 - 1e-9
    head = ["Branch", *sheet.classes, "Share", sheet.measure]
    rows = [
        [label, *sheet.amounts(branch.known_counts), fraction(branch.size, known), _impurity(sheet, branch)]
        for label, branch in zip(sheet.labels(candidate), candidate.branches, strict=False)
    ]
    products = [
        f"({fraction(branch.size, known)}) × {figure(branch.impurity)}"
        for branch in candidate.branches[: MOST_TERMS + 1]
    ]
    drop = f"{figure(candidate.known_impurity)} − {figure(candidate.impurity_after)}"
    if has_gaps:
        drop = f"({fraction(known, sheet.size)}) × ({drop})"
    return (
        (_known_rows(sheet, candidate) if has_gaps else "")
        + table(head, rows)
        + unlisted_branches(candidate)
        + sums(
            f"{sheet.measure} after the split = {terms(products, ' + ')} = {figure(candidate.impurity_after)}",
            f"Gain = {drop} = {figure(candidate.gain)}",
        )
        + (_ratio(sheet, candidate, known) if sheet.by_ratio else "")
    )


def _impurity(sheet: Sheet, branch: BranchWorking) -> str:
    if branch.impurity < 1e-12:
        return "0"
    if len(sheet.classes) > CLASSES_WRITTEN_OUT:
        return figure(branch.impurity)
    return f"{sheet.impurity_sum(sheet.weighted(branch.known_counts))} = {figure(branch.impurity)}"


def _known_rows(sheet: Sheet, candidate: Candidate) -> str:
    counts = candidate.known_counts
    formula = sheet.impurity_sum(sheet.weighted(counts))
    return remark(
        f"{candidate.column} is known in {amount(counts.sum())} of the {amount(sheet.working.counts.sum())} rows "
        f"({sheet.by_class(counts)}). Only they are scored. A row with a gap goes down every branch, by its share."
    ) + sums(f"{sheet.measure} of the known rows = {formula} = {figure(candidate.known_impurity)}")


def _ratio(sheet: Sheet, candidate: Candidate, known: float) -> str:
    lines = []
    if candidate.penalty:
        rows = amount(sheet.working.counts.sum(), 4)
        lines.append(f"Penalty for the cuts tried = log₂({candidate.n_tried}) / {rows} = {figure(candidate.penalty)}")
        lines.append(
            f"Net gain = {figure(candidate.gain)} − {figure(candidate.penalty)} = {figure(candidate.net_gain)}"
        )
    if candidate.ratio is None or candidate.split_information is None:
        return sums(*lines) + remark("That is not above zero, so the column is dropped.")
    gaps = sheet.size - known
    sizes, information = np.array([*(each.size for each in candidate.branches), gaps]), candidate.split_information
    lines.append(f"Split information = {entropy_sum(sizes)} = {figure(information)}")
    lines.append(f"Gain ratio = {figure(candidate.net_gain)} / {figure(information)} = {figure(candidate.ratio)}")
    notes = [
        "The rows with a gap count as one more branch in the split information." if gaps > 1e-9 else "",
        _below_average(sheet, candidate) if candidate.below_average else "",
    ]
    return sums(*lines) + remark(sentences(notes))


def _below_average(sheet: Sheet, candidate: Candidate) -> str:
    own, average = figure(candidate.net_gain), figure(sheet.working.average_gain or 0)
    return f"Its {sheet.compared_gain}, {own}, is below the average of {average}, so it cannot be chosen."


def average_line(sheet: Sheet) -> str:
    """The sum behind the average gain. Empty where there is nothing to average."""
    gains = [figure(each.net_gain) for each in sheet.working.candidates if each.in_average]
    if not gains or len(sheet.working.candidates) < 2:
        return ""
    average = figure(sheet.working.average_gain or 0)
    return f"Average {sheet.compared_gain} = ({terms(gains, ' + ')}) / {len(gains)} = {average}"
