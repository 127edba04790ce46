"""What a pipeline makes of a category, a gap or a new category. It is asked, so that none of its rules is copied."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from id3core.imported.source import Source


class Probes(NamedTuple):
    """Cells of one column to send through the pipeline. Those that it is known to refuse are left out."""

    known: Sequence[Any] = ()  # every category
    gap: Sequence[Any] = ()
    new: Sequence[Any] = ()  # a category that it has not seen


class Inputs(NamedTuple):
    """What the tree is given for those cells, by feature. A feature is absent where the pipeline refuses the cell."""

    known: dict[int, np.ndarray]
    gap: dict[int, np.ndarray]
    new: dict[int, np.ndarray]


def probed(source: Source, probes: Mapping[int, Probes]) -> Inputs:
    """`probes` are by the place of their column in the table."""
    of_each_kind = ({place: one[kind] for place, one in probes.items() if one[kind]} for kind in range(3))
    return Inputs(*(_inputs_for(source, cells) for cells in of_each_kind))


def _inputs_for(source: Source, cells: Mapping[int, Sequence[Any]]) -> dict[int, np.ndarray]:
    """Each feature depends on one column, so all columns are tried at once. If that fails, each half is."""
    if not cells:
        return {}
    try:
        transformed = source.transformed(_rows_with(source.table, cells))
    except (ValueError, TypeError):
        if len(cells) == 1:
            return {}
        items, half = list(cells.items()), len(cells) // 2
        return _inputs_for(source, dict(items[:half])) | _inputs_for(source, dict(items[half:]))
    features = [feature for feature in source.asked_features if source.features[feature].column in cells]
    asked = transformed[:, features]
    by_feature = (asked.toarray() if sparse.issparse(asked) else asked).T.astype(np.float64)
    return {
        feature: inputs[: len(cells[source.features[feature].column])]
        for feature, inputs in zip(features, by_feature, strict=True)
    }


def _rows_with(table: pd.DataFrame, cells: Mapping[int, Sequence[Any]]) -> pd.DataFrame:
    """Copies of the table's first row, with these cells in their columns. A short list repeats its first."""
    n_rows = max(map(len, cells.values()))
    copies = table.iloc[[0] * n_rows].reset_index(drop=True)
    columns = dict(copies.items())
    for place, own in cells.items():
        label = table.columns[place]
        is_numeric = columns[label].dtype.kind in "iuf" and not any(isinstance(cell, str) for cell in own)
        columns[label] = pd.Series([*own, *[own[0]] * (n_rows - len(own))], dtype=None if is_numeric else object)
    return pd.DataFrame(columns)
