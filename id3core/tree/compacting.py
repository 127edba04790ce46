"""A tree's columns and schema with only what its live splits need."""

from dataclasses import replace

import numpy as np

from id3core.data.columns import Column
from id3core.data.schema import Schema
from id3core.tree.tree import Tree


def without_unused_values(
    schema: Schema, columns: tuple[Column, ...], used: set[str]
) -> tuple[Schema, tuple[Column, ...]]:
    """Only the name, kind and reading rule stay of a column that is not `used`, so that it gives no row away."""
    unused = (field for field in schema.fields if field.name not in used and field.name != schema.target)
    schema = schema.with_fields(*(replace(one, markers=(), values=(), spellings=()) for one in unused))
    return schema, tuple(
        one if one.name in used else Column(one.name, one.kind, one.style, None, one.gaps, field=schema[one.name])
        for one in columns
    )


def without_unused_cuts(tree: Tree, columns: tuple[Column, ...]) -> tuple[Tree, tuple[Column, ...]]:
    """For exact thresholds, whose columns also hold the cuts of pruned splits. The tree must have no ghosts."""
    spans, thinned = tree.spans.copy(), list(columns)
    asked = tree.column[tree.span_parents]
    for index in np.unique(asked).tolist():
        column, own = columns[index], np.flatnonzero(asked == index)
        if column.kind == "category" or column.style != "threshold":
            continue
        ends = np.unique(np.concatenate([spans[1, own] - 1, spans[2, own]]))
        kept = ends[(ends >= 0) & (ends < len(column.cuts))]
        spans[1:, own] = kept.searchsorted(spans[1:, own]) + (spans[1:, own] == column.missing_code)
        thinned[index] = replace(column, cuts=tuple(np.take(column.cuts, kept).tolist()))
    return replace(tree, spans=spans), tuple(thinned)
