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
from id3core.tree.tree import Tree

COLUMN_PARTS = ("style", "fill", "gaps", "cuts", "values", "span")
ARRAY_TYPES = {"parent": np.int32, "column": np.int32, "reason": np.uint8, "spans": np.int32}
OPTIONAL_ARRAYS = ("class_weights", "costs")
INFINITIES = {"inf": math.inf, "-inf": -math.inf}


def content_of(fitted: FittedTree) -> dict[str, Any]:
    fitted = fitted.compact()
    tree, columns = fitted.tree, fitted.columns
    arrays = {name: getattr(tree, name) for name in (*ARRAY_TYPES, *OPTIONAL_ARRAYS)}
    counts = {"n_classes": np.diff(tree.counts.starts), "classes": tree.counts.classes, "counts": tree.counts.amounts}
    content = {
        "schema": fitted.schema.record(),
        "classes": fitted.classes,
        "settings": vars(fitted.settings),
        "run": fitted.record,
        "columns": [{part: getattr(column, part) for part in ("name", *COLUMN_PARTS)} for column in columns],
        "tree": arrays | counts,
    }
    return _plain(content)


def fitted_from(content: dict[str, Any]) -> FittedTree:
    """It has yet to pass `check_model`."""
    schema = Schema.from_record(_restored(content["schema"]))
    classes, settings = _restored(content["classes"]), Settings(**_restored(content["settings"]))
    columns = tuple(_column(_restored(record), schema) for record in content["columns"])
    require(isinstance(content["run"], dict | None), "its run is not described properly")
    tree = _tree(content["tree"], len(classes)).answering(settings, classes)
    return FittedTree(schema, columns, classes, settings, tree, content["run"])


def _column(record: dict[str, Any], schema: Schema) -> Column:
    field: Any = schema[record["name"]]
    return Column(field.name, field.kind, field=field, **{part: record[part] for part in COLUMN_PARTS})


def _tree(record: dict[str, Any], n_classes: int) -> Tree:
    arrays: dict[str, Any] = {name: _array(record, name, dtype) for name, dtype in ARRAY_TYPES.items()}
    arrays |= {name: _array(record, name, np.float64) for name in OPTIONAL_ARRAYS if record[name] is not None}
    sizes, classes = _array(record, "n_classes", np.int32), _array(record, "classes", np.int16)
    amounts = _array(record, "counts", np.float64 if float in map(type, record["counts"]) else np.int64)
    require(classes.shape == amounts.shape == (sizes.sum(),), "the tree's counts has the wrong size")
    nodes = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    return Tree(stats=NodeCounts((len(sizes), n_classes), nodes, classes, amounts), **arrays)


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
