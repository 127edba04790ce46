"""What must hold of a model from a file before any row is sent through it."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import Any, get_args

import numpy as np

from id3core import limits
from id3core.data.amounts import LARGEST_AMOUNT
from id3core.data.columns import Column, SplitStyle
from id3core.data.schema import PARSERS, Field, Schema
from id3core.errors import DataError
from id3core.tree.fitted import FittedTree
from id3core.tree.tree import Reason, Tree

# The most microseconds from 1970 that NumPy can show as a date.
LATEST_DATE = 9e18


def require(holds: Any, problem: str) -> None:
    if not holds:
        raise DataError(problem)


def check_model(fitted: FittedTree) -> None:
    """Each step may rely on those before it."""
    _check_schema(fitted.schema)
    names = [fitted.target, *(column.name for column in fitted.columns)]
    require(len(set(names)) == len(names) and set(names) <= set(fitted.schema.layout), "its columns do not add up")
    for column in fitted.columns:
        require(_is_sound(column), f"the column {column.name!r} is not described properly")
    _check_shapes(fitted.tree, len(fitted.classes))
    _check_nodes(fitted.tree, len(fitted.columns))
    if fitted.target_kind == "amount":
        require(fitted.schema[fitted.target].kind in ("number", "time"), "its target does not hold amounts")
        _check_moments(fitted.tree)
    else:
        _check_classes(fitted.classes)
        _check_counts(fitted.tree)
    _check_spans(fitted.tree, fitted.columns)


def _all_of(kinds: tuple[type, ...], items: Iterable[Any]) -> bool:
    return isinstance(items, tuple) and all(type(item) in kinds and item == item for item in items)


def _are_values(values: tuple[Any, ...]) -> bool:
    return _all_of((str, int, float, bool), values) and len(set(values)) == len(values)


def _is_count(value: Any) -> bool:
    return type(value) is int and value >= 0


def _check_classes(classes: tuple[Any, ...]) -> None:
    require(_are_values(classes) and 0 < len(classes) <= limits.MAX_CLASSES, "its classes are not valid")
    require(len({isinstance(label, str) for label in classes}) == 1, "its classes are of mixed types")


def _check_schema(schema: Schema) -> None:
    require(
        _all_of((str,), schema.layout)
        and len(set(schema.layout)) == len(schema.layout) <= limits.MAX_COLUMNS
        and schema.target in schema.layout
        and _all_of((str,), schema.features)
        and all(isinstance(name, str) for name in dict(schema.options))
        and all(map(_is_rule, schema.fields)),
        "the training table is not described properly",
    )


def _is_rule(field: Field) -> bool:
    return (
        field.kind in (None, "category", *PARSERS)
        and _all_of((str,), (*field.markers, *field.forms, field.left_out, field.unit or "", field.date_format or ""))
        and _all_of((bool,), (field.ordered, field.cuts_in_32_bits, field.is_whole, field.minutes_first))
        and _all_of((bool,), (field.day_first or False, field.has_remarks))
        and field.span is None
        and field.decimal in (".", ",")
        and type(field.last_year) is int
        and _all_of((str, int, float, bool), field.values)
        and all(_all_of((str,), pair) and len(pair) == 2 for pair in field.spellings)
        and (field.cuts == () or _are_cuts(field.cuts, field.kind))
    )


def _are_quantities(numbers: tuple[Any, ...], kind: str | None) -> bool:
    limit = math.inf if kind == "number" else LATEST_DATE
    return kind in PARSERS and _all_of((float, int), numbers) and all(abs(float(one)) < limit for one in numbers)


def _are_cuts(cuts: tuple[Any, ...], kind: str | None) -> bool:
    return _are_quantities(cuts, kind) and all(low < high for low, high in pairwise(cuts))


def _is_sound(column: Column) -> bool:
    if not (column.style in get_args(SplitStyle) and _is_count(column.gaps) and column.gaps < 2**31):
        return False
    if column.kind == "category":
        has_fill = column.fill is None or column.fill in column.values
        return _are_values(column.values) and has_fill and column.cuts == () and column.span is None
    return (
        column.values == ()
        and _are_cuts(column.cuts, column.kind)
        and _are_quantities((*(column.span or ()), *(() if column.fill is None else (column.fill,))), column.kind)
        and (column.span is None or len(column.span) == 2)
    )


def _check_shapes(tree: Tree, n_classes: int) -> None:
    n = len(tree)
    shapes = {
        "parent": (n,),
        "column": (n,),
        "reason": (n,),
        "spans": (3, tree.spans.size // 3),
        "class_weights": (n_classes,),
        "costs": (2, n),
        "given_answers": (n,),
    }
    require(len(tree.stats) == n, "the tree's counts has the wrong size")
    for name, shape in shapes.items():
        array = getattr(tree, name)
        require(array is None or array.shape == shape, f"the tree's {name} has the wrong size")


def _check_nodes(tree: Tree, n_columns: int) -> None:
    parents = tree.parent[1:]
    in_order = (parents >= 0).all() and (parents <= np.arange(len(parents))).all() and (np.diff(parents) >= 0).all()
    require(tree.parent[0] == -1 and in_order, "its nodes do not form a tree")
    require(len(tree.levels) <= limits.MAX_DEPTH + 1, f"its tree is deeper than the limit of {limits.MAX_DEPTH}")
    require(np.isin(tree.reason, list(Reason)).all(), "a leaf has an unknown reason")
    is_split = tree.reason == Reason.SPLIT
    require((is_split == (np.diff(tree.first_child) > 0)).all(), "a split has no branches, or a leaf has some")
    asks = (tree.column >= 0) & (tree.column < n_columns)
    require(np.where(is_split, asks, tree.column == -1).all(), "a node asks about an unknown column")


def _check_counts(tree: Tree) -> None:
    counts, problem = tree.counts, "its row counts do not add up"
    are_classes = (counts.classes >= 0) & (counts.classes < counts.shape[1])
    require(are_classes.all() and (counts.amounts > 0).all() and counts.totals.all(), problem)
    at_leaves = tree.is_leaf[counts.nodes]
    summed = tree.counted(counts.nodes[at_leaves], counts.classes[at_leaves], counts.amounts[at_leaves])
    require(np.array_equal(summed.nodes, counts.nodes) and np.array_equal(summed.classes, counts.classes), problem)
    require(np.allclose(summed.amounts, counts.amounts, rtol=1e-7, atol=0), problem)
    if (weights := tree.class_weights) is not None:
        require((weights >= 0).all() and tree.weighted_counts.totals.all(), "its class weights are not valid")
    if (given := tree.given_answers) is not None:
        require(((given >= 0) & (given < counts.shape[1])).all(), "a node answers an unknown class")


def _check_moments(tree: Tree) -> None:
    moments, problem = tree.moments, "its rows, means and spreads do not add up"
    require(moments.totals.shape == moments.means.shape == moments.squared_errors.shape == (len(tree),), problem)
    require((moments.totals > 0).all() and (moments.squared_errors >= 0).all(), problem)
    require(np.abs(moments.means).max() <= LARGEST_AMOUNT and tree.class_weights is None, problem)
    of_leaves = replace(moments, totals=moments.totals * tree.is_leaf, squared_errors=np.zeros(len(tree)))
    pooled = tree.pooled_upwards(of_leaves)
    rounding = 1e-6 * np.abs(moments.means).max()
    require(np.allclose(pooled.totals, moments.totals, rtol=1e-7, atol=0), problem)
    require(np.allclose(pooled.means, moments.means, rtol=0, atol=rounding), problem)


def _check_spans(tree: Tree, columns: tuple[Column, ...]) -> None:
    children, low, high = tree.spans
    require(np.array_equal(np.unique(children), np.arange(1, len(tree))), "a node has no branch that leads to it")
    parents = tree.span_parents
    last_codes = [column.unseen_code if column.kind == "category" else column.missing_code for column in columns]
    last_code = np.array(last_codes, np.int64)[tree.column[parents]]
    require(((low >= 0) & (low <= high) & (high <= last_code)).all(), "a branch has a value that its column lacks")
    in_order = np.where(parents[1:] == parents[:-1], low[1:] > high[:-1], parents[1:] > parents[:-1])
    require(in_order.all(), "two branches share a value")
