"""From a fitted scikit-learn estimator to a `FittedTree` that sends every row the same way."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier

from id3core.data.amounts import amount_field, amounts_in
from id3core.data.columns import Column
from id3core.data.frames import schema_of
from id3core.data.labels import label_codes
from id3core.data.schema import Field, Schema
from id3core.errors import DataError
from id3core.imported.outcomes import classes_of, with_amounts, with_classes
from id3core.imported.probing import Inputs, probed
from id3core.imported.source import NO_CHILD, Source
from id3core.imported.splits import Splits, splits_on
from id3core.settings import Settings
from id3core.settings.targets import settings_for
from id3core.tree.fitted import FittedTree
from id3core.tree.moments import NodeMoments
from id3core.tree.tree import Reason, Tree


def converted(estimator: Any, X: Any, y: Any) -> FittedTree:
    source = Source(estimator, X)
    leaves, target = source.leaves(), _target_of(y, source.table)
    schema = schema_of(source.table)
    splits = _splits_by_place(source, schema)
    order = _breadth_first(source.tree.tree_)
    columns = tuple(one.column for one in splits.values())
    field = schema_of(target.to_frame()).fields[0]
    bare = FittedTree(
        _with_target(schema, columns, field),
        columns,
        (),
        _settings_for(source.tree),
        _structure(source, splits, order),
        origin=f"scikit-learn's {type(source.tree).__name__}",
    )
    stops = bare.route(source.table)
    _check_routes(bare, stops, order.argsort()[leaves])
    if is_classifier(source.tree):
        classes = classes_of(source.tree, target)
        tree = with_classes(bare.tree, source.tree, order, stops, label_codes(target, field, classes))
        return replace(bare, classes=classes, tree=tree)
    field = amount_field(field)
    tree = with_amounts(bare.tree, source.tree, order, stops, amounts_in(target, field))
    return replace(bare, schema=bare.schema.with_fields(field), tree=tree)


def _target_of(y: Any, table: pd.DataFrame) -> pd.Series:
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    if np.shape(y) not in ((len(table),), (len(table), 1)):
        raise DataError(f"y must have one value for each of the {len(table):,} rows of X.")
    target = y if isinstance(y, pd.Series) else pd.Series(np.ravel(y), name=getattr(y, "name", None))
    if target.isna().any():
        raise DataError("y has empty cells. Give the X and y that the estimator was fitted on.")
    name = "target" if target.name in (None, "") else str(target.name)
    while name in map(str, table.columns):
        name += "_"
    return target.rename(name)


def _with_target(schema: Schema, columns: tuple[Column, ...], target: Field) -> Schema:
    # A column's field knows its range, which is never saved with the schema.
    schema = schema.with_fields(*(replace(column.field, span=None) for column in columns))
    features = tuple(column.name for column in columns)
    return replace(schema, fields=(*schema.fields, target), target=target.name, features=features)


def _settings_for(estimator: Any) -> Settings:
    """The nearest of ours. They say how its splits are measured, and nothing was grown with them."""
    if not is_classifier(estimator):
        return settings_for("amount", Settings(method="cart", target_kind="amount"))
    return Settings(method="cart", target_kind="class", criterion="gini" if estimator.criterion == "gini" else "gain")


def _splits_by_place(source: Source, schema: Schema) -> dict[int, Splits]:
    """For each column of the table that reaches the tree."""
    nodes = source.split_nodes
    place_of_feature = np.array([feature.column for feature in source.features])
    asked = place_of_feature[source.tree.tree_.feature[nodes]]
    return {
        place: splits_on(source, place, nodes[asked == place], schema.fields[place])
        for place in sorted(source.features_of)
    }


def _breadth_first(theirs: Any) -> np.ndarray:
    """scikit-learn's number for each of our nodes."""
    children = np.column_stack([theirs.children_left, theirs.children_right])
    levels = [np.array([0])]
    while len(levels[-1]):
        below = children[levels[-1]].ravel()
        levels.append(below[below != NO_CHILD])
    return np.concatenate(levels)


def _structure(source: Source, splits: dict[int, Splits], order: np.ndarray) -> Tree:
    """The nodes and their branches, with nothing in them yet."""
    theirs, n_nodes = source.tree.tree_, len(order)
    is_split = theirs.children_left[order] != NO_CHILD
    parents = np.flatnonzero(is_split)
    nodes = order[parents].tolist()
    places = [source.features[feature].column for feature in theirs.feature[nodes].tolist()]
    inputs = probed(source, {place: splits[place].probes for place in set(places)})
    spans = []
    for rank, (node, place) in enumerate(zip(nodes, places, strict=True)):
        spans += _spans(splits[place], node, inputs, first_child=2 * rank + 1)
    column = np.full(n_nodes, -1, np.int32)
    column[parents] = np.searchsorted(list(splits), places)
    return Tree(
        parent=np.append(-1, parents.repeat(2)).astype(np.int32),
        column=column,
        stats=NodeMoments(*np.zeros((3, n_nodes))),
        reason=np.where(is_split, Reason.SPLIT, Reason.NO_CANDIDATE).astype(np.uint8),
        spans=np.array(spans, np.int32).reshape(-1, 3).T.copy(),
    )


def _spans(splits: Splits, node: int, inputs: Inputs, first_child: int) -> list[tuple[int, int, int]]:
    """A child, and the first and last of a run of codes that lead to it. In the order of the codes."""
    left, right = splits.branches(node, inputs)
    if not (left and right):
        name = splits.column.name
        raise DataError(f"A split on {name!r} tells apart cells that are the same here, such as None and NaN.")
    spans = [(first_child, *run) for run in left] + [(first_child + 1, *run) for run in right]
    return sorted(spans, key=lambda span: span[1])


def _check_routes(fitted: FittedTree, ours: np.ndarray, theirs: np.ndarray) -> None:
    differing = np.flatnonzero(ours != theirs)
    if not len(differing):
        return
    row = differing[0]
    shared = set(fitted.tree.path(ours[row])) & set(fitted.tree.path(theirs[row]))
    name = fitted.column_at(max(shared)).name
    raise DataError(
        f"The tree cannot be carried over exactly: scikit-learn reads the cell of {name!r} in row {row + 1:,} of X in "
        "another way. Write that column's gaps in one way, such as NaN, and fit again."
    )
