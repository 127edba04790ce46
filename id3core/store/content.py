"""A model as JSON's own lists, objects and values, and back. docs/model-format.md describes them."""

import math
from typing import Any

import numpy as np

from id3core.data.columns import Column
from id3core.data.schema import Schema
from id3core.settings import Settings
from id3core.store.checks import require
from id3core.tree.counts import NodeCounts
from id3core.tree.fitted import FittedTree
from id3core.tree.moments import NodeMoments
from id3core.tree.tree import NodeStats, Tree

COLUMN_PARTS = ("style", "fill", "gaps", "cuts", "values", "span")
ARRAY_TYPES = {"parent": np.int32, "column": np.int32, "reason": np.uint8, "spans": np.int32}
OPTIONAL_ARRAYS = ("class_weights", "costs")
INFINITIES = {"inf": math.inf, "-inf": -math.inf}


def content_of(fitted: FittedTree) -> dict[str, Any]:
    fitted = fitted.compact()
    tree = fitted.tree
    arrays = {name: getattr(tree, name) for name in (*ARRAY_TYPES, *OPTIONAL_ARRAYS, "given_answers")}
    content = {
        "schema": fitted.schema.record(),
        "classes": fitted.classes or None,
        "settings": vars(fitted.settings),
        "origin": fitted.origin,
        "run": fitted.record,
        "columns": [{part: getattr(column, part) for part in ("name", *COLUMN_PARTS)} for column in fitted.columns],
        "tree": arrays | _stats_record(tree.stats),
    }
    return _plain(content)


def _stats_record(stats: NodeStats) -> dict[str, np.ndarray]:
    if isinstance(stats, NodeMoments):
        return {"rows": stats.totals, "means": stats.means, "squared_errors": stats.squared_errors}
    return {"n_classes": np.diff(stats.starts), "classes": stats.classes, "counts": stats.amounts}


def fitted_from(content: dict[str, Any]) -> FittedTree:
    """It has yet to pass `check_model`."""
    schema = Schema.from_record(_restored(content["schema"]))
    settings = Settings(**_restored(content["settings"]))
    columns = tuple(_column(_restored(record), schema) for record in content["columns"])
    require(isinstance(content["run"], dict | None), "its run is not described properly")
    require(isinstance(content["origin"], str), "its origin is not described properly")
    record, is_amount = content["tree"], content["classes"] is None
    classes = () if is_amount else _restored(content["classes"])
    stats = _moments(record) if is_amount else _counts(record, len(classes))
    tree = _tree(record, stats, answer_type=np.float64 if is_amount else np.int64).answering(settings, classes)
    return FittedTree(schema, columns, classes, settings, tree, content["run"], content["origin"])


def _column(record: dict[str, Any], schema: Schema) -> Column:
    field: Any = schema[record["name"]]
    return Column(field.name, field.kind, field=field, **{part: record[part] for part in COLUMN_PARTS})


def _tree(record: dict[str, Any], stats: NodeStats, answer_type: type) -> Tree:
    optional = dict.fromkeys(OPTIONAL_ARRAYS, np.float64) | {"given_answers": answer_type}
    types = ARRAY_TYPES | {name: dtype for name, dtype in optional.items() if record[name] is not None}
    arrays: dict[str, Any] = {name: _array(record, name, dtype) for name, dtype in types.items()}
    return Tree(stats=stats, **arrays)


def _counts(record: dict[str, Any], n_classes: int) -> NodeCounts:
    sizes, classes = _array(record, "n_classes", np.int32), _array(record, "classes", np.int16)
    amounts = _rows(record, "counts")
    require(classes.shape == amounts.shape == (sizes.sum(),), "the tree's counts has the wrong size")
    nodes = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    return NodeCounts((len(sizes), n_classes), nodes, classes, amounts)


def _moments(record: dict[str, Any]) -> NodeMoments:
    means, squared_errors = _array(record, "means", np.float64), _array(record, "squared_errors", np.float64)
    return NodeMoments(_rows(record, "rows"), means, squared_errors)


def _rows(record: dict[str, Any], name: str) -> np.ndarray:
    """Whole numbers stay whole."""
    return _array(record, name, np.float64 if float in map(type, record[name]) else np.int64)


def _array(record: dict[str, Any], name: str, dtype: type) -> np.ndarray:
    array: np.ndarray = np.array(record[name], dtype)
    is_exact = np.isfinite(array).all() and array.tolist() == record[name]
    require(is_exact, f"the tree's {name} holds something other than numbers")
    return array


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    return {"number": str(value)} if isinstance(value, float) and math.isinf(value) else value


def _restored(value: Any) -> Any:
    """With tuples for lists, and with the infinities that JSON cannot write."""
    if isinstance(value, list):
        return tuple(map(_restored, value))
    if not isinstance(value, dict):
        return value
    return INFINITIES[value["number"]] if "number" in value else {name: _restored(item) for name, item in value.items()}
