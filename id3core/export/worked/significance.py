"""Chi-squared tests, written out: the test of a split, and CHAID's merges and adjusted p."""

from math import exp, log

import numpy as np

from id3core.explain.conditions import branch_label
from id3core.explain.working import Candidate
from id3core.export.worked.markup import MOST_TERMS, remark, sums, table, terms
from id3core.export.worked.sheet import MOST_BRANCHES, MOST_VALUES, Sheet, unlisted_branches
from id3core.learn.split.significance import ChiSquared
from id3core.tree.branches import Runs, holds
from id3core.wording import amount, count, log_p_text, p_text


def chi_squared_html(sheet: Sheet, candidate: Candidate, observed: np.ndarray, test: ChiSquared) -> str:
    """`observed` is (branches, classes)."""
    expected, freedom = test.expected.T, int(test.freedom[0])
    rows = [
        [label, *(f"{amount(seen[code])} ({due[code]:,.2f})" for code in sheet.present)]
        for label, seen, due in zip(sheet.labels(candidate), observed, expected, strict=False)
    ]
    cells = zip(*(part[expected > 0][: MOST_TERMS + 1] for part in (observed, expected)), strict=True)
    squares = terms([f"({amount(seen)} − {due:,.2f})²/{due:,.2f}" for seen, due in cells], " + ")
    n_branches, n_classes = (np.count_nonzero(observed.sum(axis=axis)) for axis in (1, 0))
    return (
        remark("Rows seen, and in brackets the rows expected if the split told nothing.")
        + table([candidate.column, *sheet.classes], rows)
        + unlisted_branches(candidate)
        + sums(
            f"χ² = {squares} = {test.statistic[0]:,.3f}",
            f"Degrees of freedom = ({n_branches} − 1) × ({n_classes} − 1) = {freedom}, "
            f"so p = {log_p_text(test.log_p[0])}",
        )
    )


def adjusted_log_p(candidate: Candidate) -> float:
    """A product above 1 is no probability."""
    return min((candidate.log_p or 0) + (candidate.log_adjustment or 0), 0)


def ways_text(candidate: Candidate) -> str:
    logarithm = candidate.log_adjustment or 0
    if logarithm < log(1e12):
        return f"{round(exp(logarithm)):,}"
    exponent, fraction = divmod(logarithm / log(10), 1)
    return f"{10**fraction:.1f}e+{exponent:.0f}"


def chaid_html(sheet: Sheet, candidate: Candidate) -> str:
    observed = np.array([branch.known_counts for branch in candidate.branches])
    product = (candidate.log_p or 0) + (candidate.log_adjustment or 0)
    result = f"= {log_p_text(product)}" if product <= 0 else "is over 1, and is shown as 1"
    return (
        _merges(sheet, candidate)
        + chi_squared_html(sheet, candidate, observed, candidate.chi_squared)
        + sums(_ways(candidate), f"Adjusted p = {log_p_text(candidate.log_p or 0)} × {ways_text(candidate)} {result}")
    )


def _merges(sheet: Sheet, candidate: Candidate) -> str:
    def label(runs: Runs) -> str:
        return branch_label(candidate.described, runs, MOST_VALUES)

    level, merges = sheet.settings.significance, candidate.merges
    rows = [
        [label(first), label(second), p_text(p) + (", but one has too few rows" if p <= level else "")]
        for first, second, p in merges[:MOST_BRANCHES]
    ]
    start = f"The two most alike groups are merged while their p is above {level:g}."
    more = f"{count(len(merges) - len(rows), 'merge')} more followed. " if len(merges) > len(rows) else ""
    left = (
        ""
        if candidate.unmerged_p is None
        else f"The most alike groups that are left have {p_text(candidate.unmerged_p)}."
    )
    return (remark(start) + table(["Merged", "With", "Their test"], rows, 3) if rows else "") + remark(more + left)


def _ways(candidate: Candidate) -> str:
    """Bonferroni's multiplier."""
    if not candidate.log_adjustment:
        return "Nothing was merged, so the multiplier is 1."
    column, values, groups = candidate.described, candidate.n_values, len(candidate.branches)
    if column.kind == "category" and not column.ordered:
        formula = f"the Stirling number S({values}, {groups})"
    elif any(holds(branch.runs, column.missing_code) for branch in candidate.branches) and column.gaps:
        formula = f"C({values - 2}, {groups - 2}) + {groups} × C({values - 2}, {groups - 1})"
    else:
        formula = f"C({values - 1}, {groups - 1})"
    return f"Ways to make {groups} groups from {values} values = {formula} = {ways_text(candidate)}"
