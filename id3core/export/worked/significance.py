"""Tests of significance, written out: a split's chi-squared or F test, and CHAID's merges and adjusted p."""

from math import exp, log

import numpy as np

from id3core.explain.conditions import branch_label
from id3core.explain.row_groups import RowGroup, amounts_of, classes_of
from id3core.explain.working import Candidate
from id3core.export.worked.markup import MOST_TERMS, remark, sums, table, terms
from id3core.export.worked.notation import ClassNotation
from id3core.export.worked.sheet import MOST_BRANCHES, MOST_VALUES, Sheet, unlisted_branches
from id3core.learn.split.significance import ChiSquared, FTest, SignificanceTest
from id3core.tree.branches import Runs, holds
from id3core.wording import amount, count, log_p_text, p_text


def split_test_name(test: SignificanceTest) -> str:
    return "chi-squared test" if isinstance(test, ChiSquared) else "F test"


def statistic_name(test: SignificanceTest) -> str:
    return "χ²" if isinstance(test, ChiSquared) else "F"


def statistic_text(test: SignificanceTest) -> str:
    is_unbounded = isinstance(test, FTest) and test.statistic[0] and not test.within[0]
    return "∞" if is_unbounded else f"{test.statistic[0]:,.3f}"


def split_test_html(sheet: Sheet, candidate: Candidate, branches: list[RowGroup], test: SignificanceTest) -> str:
    """`branches` are the rows that were tested."""
    if isinstance(test, ChiSquared):
        return _chi_squared_html(sheet, candidate, branches, test)
    return _f_test_html(sheet, candidate, branches, test)


def _f_test_html(sheet: Sheet, candidate: Candidate, branches: list[RowGroup], test: FTest) -> str:
    notation = sheet.notation
    rows = [[label, *notation.cells(branch)] for label, branch in zip(sheet.labels(candidate), branches, strict=False)]
    listing = table([candidate.column, *notation.headings], rows) + unlisted_branches(candidate)

    left, removed = notation.loss(test.within[0]), notation.loss(test.between[0])
    before = notation.loss(test.within[0] + test.between[0])
    errors = [notation.loss(amounts_of(branch).squared_error) for branch in branches[: MOST_TERMS + 1]]
    n_rows, n_branches = amount(sum(branch.n_rows for branch in branches), 4), len(branches)
    freedom, within_freedom = amount(test.freedom[0]), amount(test.within_freedom[0], 4)
    lines = [
        f"Squared error left = {terms(errors, ' + ')} = {left}",
        f"Squared error removed = {before} − {left} = {removed}",
        f"Degrees of freedom: {n_branches} − 1 = {freedom}, and {n_rows} − {n_branches} = {within_freedom}",
    ]
    if test.within_freedom[0] <= 0:
        lines.append("With no more rows than branches, nothing can be told from chance, so p = 1")
    elif not test.within[0]:
        lines.append("No squared error is left, so F has no limit, and p is as good as 0")
    else:
        lines.append(f"F = ({removed} / {freedom}) / ({left} / {within_freedom}) = {statistic_text(test)}")
        lines.append(f"The chance of so large an F is p = {log_p_text(test.log_p[0])}")
    return listing + sums(*lines)


def _chi_squared_html(sheet: Sheet, candidate: Candidate, branches: list[RowGroup], test: ChiSquared) -> str:
    notation = sheet.notation
    assert isinstance(notation, ClassNotation)
    observed = np.array([classes_of(branch).counts for branch in branches])
    expected = test.expected.T
    rows = [
        [label, *(f"{amount(seen[code])} ({due[code]:,.2f})" for code in notation.present)]
        for label, seen, due in zip(sheet.labels(candidate), observed, expected, strict=False)
    ]
    is_due = expected > 0
    cells = zip(observed[is_due][: MOST_TERMS + 1], expected[is_due], strict=False)
    squares = terms([f"({amount(seen)} − {due:,.2f})²/{due:,.2f}" for seen, due in cells], " + ")
    n_branches = np.count_nonzero(observed.sum(axis=1))
    n_classes = np.count_nonzero(observed.sum(axis=0))
    freedom = f"({n_branches} − 1) × ({n_classes} − 1) = {int(test.freedom[0])}"
    return (
        remark("Rows seen, and in brackets the rows expected if the split told nothing.")
        + table([candidate.column, *notation.headings], rows)
        + unlisted_branches(candidate)
        + sums(f"χ² = {squares} = {statistic_text(test)}")
        + sums(f"Degrees of freedom = {freedom}, so p = {log_p_text(test.log_p[0])}")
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
    branches = [branch.known for branch in candidate.branches]
    product = (candidate.log_p or 0) + (candidate.log_adjustment or 0)
    result = f"= {log_p_text(product)}" if product <= 0 else "is over 1, and is shown as 1"
    return (
        _merges(sheet, candidate)
        + split_test_html(sheet, candidate, branches, candidate.test)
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
