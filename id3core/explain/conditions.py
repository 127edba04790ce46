"""Conditions in words. Every view and export that words a branch or a rule does it here."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from id3core.data.columns import Column
from id3core.tree.fitted import FittedTree

MISSING = "(missing)"

# The codes that each column may have on the way to a node, by column index, in the order first asked.
Conditions = dict[int, tuple[int, ...]]


def runs(codes: Iterable[int]) -> list[tuple[int, int]]:
    """The first and last of each run of consecutive codes."""
    found: list[tuple[int, int]] = []
    for code in codes:
        if found and found[-1][1] == code - 1:
            found[-1] = (found[-1][0], code)
        else:
            found.append((code, code))
    return found


def _intervals(column: Column, codes: Sequence[int]) -> list[tuple[str | None, str | None]]:
    """The open lower and closed upper end of each run of bins, with None where there is no end."""
    return [
        (
            column.text(column.cuts[first - 1]) if first else None,
            column.text(column.cuts[last]) if last < len(column.cuts) else None,
        )
        for first, last in runs(code for code in codes if code < column.missing_code)
    ]


def branch_label(column: Column, codes: Sequence[int]) -> str:
    """What a branch says under its column's name: `Sunny`, `≤ 2.5`, `> 2.5, ≤ 7` or `red, blue`."""
    gap = [MISSING] if codes[-1] == column.missing_code else []
    if column.kind == "category":
        return ", ".join([*(str(column.values[code]) for code in codes if code < column.missing_code), *gap])
    parts = [
        ", ".join([*([f"> {low}"] if low else []), *([f"≤ {high}"] if high else [])]) or "any value"
        for low, high in _intervals(column, codes)
    ]
    return " or ".join(parts + gap)


def condition_text(column: Column, codes: Sequence[int]) -> str:
    """A condition that stands alone: `Outlook = Sunny`, `2.5 < age ≤ 7` or `colour is red or blue`."""
    name, has_gap = column.name, codes[-1] == column.missing_code
    if len(codes) == 1 and has_gap:
        return f"{name} is missing"
    if column.kind == "category":
        values = [str(column.values[code]) if code < column.missing_code else MISSING for code in codes]
        return f"{name} = {values[0]}" if len(values) == 1 else f"{name} is {', '.join(values[:-1])} or {values[-1]}"
    parts = [_interval_text(name, low, high) for low, high in _intervals(column, codes)]
    parts += [f"{name} is missing"] * has_gap
    return parts[0] if len(parts) == 1 else f"({' or '.join(parts)})"


def _interval_text(name: str, low: str | None, high: str | None) -> str:
    if low and high:
        return f"{low} < {name} ≤ {high}"
    if low or high:
        return f"{name} > {low}" if low else f"{name} ≤ {high}"
    return f"{name} is known"


def narrowed(conditions: Conditions, column: int, codes: Sequence[int]) -> Conditions:
    """The conditions after one more branch, with those on one column merged."""
    if column in conditions:
        codes = sorted(set(conditions[column]).intersection(codes))
    return conditions | {column: tuple(codes)}


def conditions_at(fitted: FittedTree, node: int) -> Conditions:
    conditions: Conditions = {}
    for parent, child in pairwise(fitted.tree.path(node)):
        codes = next(branch.codes for branch in fitted.branches(parent) if branch.child == child)
        conditions = narrowed(conditions, int(fitted.tree.column[parent]), codes)
    return conditions


def condition_texts(fitted: FittedTree, conditions: Conditions) -> list[str]:
    return [condition_text(fitted.columns[column], codes) for column, codes in conditions.items()]


def rule_text(fitted: FittedTree, node: int) -> str:
    """The conditions that lead to a node."""
    return " and ".join(condition_texts(fitted, conditions_at(fitted, node))) or "all rows"
