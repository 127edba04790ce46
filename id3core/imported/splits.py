"""Each of the user's columns as a `Column`, and the codes that scikit-learn's splits on it send each way.

What a pipeline makes of a category, a gap or a new category is not worked out again here. The pipeline is asked.
"""

from abc import ABC, abstractmethod
from bisect import bisect_left
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from id3core.data.cells import as_integers, kind_of, of_one_type, plain, to_numbers
from id3core.data.columns import Column
from id3core.data.schema import Field
from id3core.errors import DataError
from id3core.imported.source import Source
from id3core.tree.branches import Runs

NO_BRANCH, LEFT, RIGHT = -1, 0, 1


def last_cut_at_or_below(thresholds: np.ndarray) -> np.ndarray:
    """scikit-learn rounds a cell to 32 bits before it compares. This is the largest number that then goes left."""
    with np.errstate(over="ignore"):
        nearest = thresholds.astype(np.float32)
        last = np.where(nearest > thresholds, np.nextafter(nearest, np.float32(-np.inf)), nearest)
        halfway = (last.astype(np.float64) + np.nextafter(last, np.float32(np.inf))) / 2
        return np.where(halfway.astype(np.float32) == last, halfway, np.nextafter(halfway, -np.inf))


class Splits(ABC):
    """The splits on one column. `nodes` are scikit-learn's numbers for them."""

    column: Column

    def __init__(self, source: Source, place: int, nodes: np.ndarray) -> None:
        self._source, self._place, self._nodes = source, place, nodes
        self._cells = source.table.iloc[:, place]
        tree = source.tree.tree_
        self._feature_at, self._threshold_at, self._gaps_go_left = tree.feature, tree.threshold, tree.missing_go_to_left
        self._asked = np.unique(self._feature_at[nodes]).tolist()

    @abstractmethod
    def branches(self, node: int) -> tuple[Runs, Runs]:
        """The codes that go left, and those that go right."""

    def _sides(self, node: int, inputs: np.ndarray) -> np.ndarray:
        """Where a split sends some values of its feature."""
        goes_left = np.where(np.isnan(inputs), self._gaps_go_left[node], inputs <= self._threshold_at[node])
        return np.where(goes_left, LEFT, RIGHT)

    def _inputs_for(self, cells: list[Any]) -> dict[int, np.ndarray] | None:
        """What the tree is given for these cells, by feature. None if the pipeline refuses one of them."""
        if not self._asked or not self._source.has_steps:
            return dict.fromkeys(self._asked, np.array(cells, np.float64)) if self._asked else {}
        rows = self._source.table.iloc[[0] * len(cells)].copy()
        is_numeric = self._cells.dtype.kind in "iuf" and not any(isinstance(cell, str) for cell in cells)
        rows.isetitem(self._place, pd.Series(cells, rows.index, dtype=None if is_numeric else object))
        try:
            inputs = self._source.transformed(rows)[:, self._asked]
        except (ValueError, TypeError):
            return None
        dense = inputs.toarray() if sparse.issparse(inputs) else inputs
        return dict(zip(self._asked, dense.T.astype(np.float64), strict=True))

    def _empty_cell(self) -> Any:
        """As the table has it, since an encoder tells None from NaN."""
        gaps = self._cells[self._cells.isna()]
        return gaps.iloc[0] if len(gaps) and self._cells.dtype == object else np.nan


class NumberSplits(Splits):
    def __init__(self, source: Source, place: int, nodes: np.ndarray, field: Field) -> None:
        super().__init__(source, place, nodes)
        marker = self._gap_marker(field.name)
        self._gap_inputs = self._inputs_for([self._empty_cell() if marker is None else marker])
        asks_value = np.array([source.features[feature].holds == "cell" for feature in self._feature_at[nodes]], bool)
        cutting = nodes[asks_value & np.isfinite(self._threshold_at[nodes])]
        cuts = last_cut_at_or_below(self._threshold_at[cutting]).tolist()
        self._cut_at = dict(zip(cutting.tolist(), cuts, strict=True))
        markers = field.markers if marker is None else (*field.markers, str(marker))
        field = replace(field, kind="number", markers=markers, values=(), ordered=False, cuts_in_32_bits=True)
        numbers = to_numbers(self._cells, field)
        known = numbers[~np.isnan(numbers)]
        span = (float(known.min()), float(known.max())) if len(known) else None
        field = replace(field, is_whole=bool(len(known)) and not (known % 1).any())
        n_gaps, distinct_cuts = len(numbers) - len(known), tuple(sorted(set(cuts)))
        self.column = Column(field.name, "number", "threshold", None, n_gaps, distinct_cuts, span=span, field=field)

    def _gap_marker(self, name: str) -> Any:
        markers = {self._source.features[feature].gap_marker for feature in self._asked}
        if len(markers) > 1:
            raise DataError(f"The imputers of {name!r} take different values for a gap, which cannot be carried over.")
        return markers.pop() if markers else None

    def branches(self, node: int) -> tuple[Runs, Runs]:
        cuts, gap_code = self.column.cuts, self.column.missing_code
        if node in self._cut_at:
            last = bisect_left(cuts, self._cut_at[node])
            sides = [[(0, last)], [(last + 1, len(cuts))]]
        else:  # it asks only whether the cell is empty
            sides = [[(0, len(cuts))], []]
        if self._gap_inputs is not None:
            side = self._sides(node, self._gap_inputs[self._feature_at[node]]).item()
            sides[side].append((gap_code, gap_code))
        return tuple(sides[LEFT]), tuple(sides[RIGHT])


class CategorySplits(Splits):
    def __init__(self, source: Source, place: int, nodes: np.ndarray, field: Field) -> None:
        super().__init__(source, place, nodes)
        own = [feature for feature in source.features if feature.column == place]
        declared = [cell for feature in {id(one): one for one in own}.values() for cell in feature.categories]
        is_boolean = pd.api.types.infer_dtype(self._cells) == "boolean"
        flags = [False, True] if is_boolean and not declared else []
        cells = [cell for cell in dict.fromkeys([*declared, *flags, *self._cells.unique()]) if not pd.isna(cell)]
        values = as_integers(tuple(of_one_type(list(map(plain, cells)))))
        self._known_inputs = self._inputs_for(cells)
        self._gap_inputs = self._inputs_for([self._empty_cell()])
        self._new_inputs = None if is_boolean else self._inputs_for_new_cell(cells)
        if self._known_inputs is None or len(set(values)) < len(values):
            raise DataError(f"The categories of {field.name!r} cannot be carried over. Give them all one type.")
        is_ordered = any(feature.holds == "ordinal" for feature in own) and list(values) != sorted(values)
        self._order = list(range(len(values))) if is_ordered else sorted(range(len(values)), key=values.__getitem__)
        values = tuple(values[at] for at in self._order)
        field = replace(field, kind="category", values=(), ordered=is_ordered)
        n_gaps = int(self._cells.isna().sum())
        self.column = Column(field.name, "category", "groups", None, n_gaps, values=values, field=field)

    def _inputs_for_new_cell(self, cells: list[Any]) -> dict[int, np.ndarray] | None:
        features = {feature: self._source.features[feature] for feature in self._asked}
        if any(feature.holds == "cell" for feature in features.values()):
            name = self._cells.name
            raise DataError(f"The tree takes {name!r} both as a number and encoded, which cannot be carried over.")
        new = max(cells, key=len) + "?" if all(isinstance(cell, str) for cell in cells) and cells else None
        if all(isinstance(cell, int | float | np.number) for cell in cells):
            new = max(cells, default=0) * 2 + abs(min(cells, default=0)) * 2 + 1
        inputs = None if new is None else self._inputs_for([new])
        if inputs is None and all(feature.holds != "ordinal" for feature in features.values()):
            # The encoder raises an error, but a new city is plainly "not Paris".
            return dict.fromkeys(self._asked, np.zeros(1))
        return inputs

    def branches(self, node: int) -> tuple[Runs, Runs]:
        assert self._known_inputs is not None
        feature = self._feature_at[node]
        parts = [self._sides(node, self._known_inputs[feature][self._order])]
        for inputs in (self._gap_inputs, self._new_inputs):
            parts.append(np.array([NO_BRANCH]) if inputs is None else self._sides(node, inputs[feature]))
        sides = np.concatenate(parts)
        return _runs_where(sides == LEFT), _runs_where(sides == RIGHT)


def _runs_where(holds: np.ndarray) -> Runs:
    edges = np.flatnonzero(np.diff(holds, prepend=False, append=False))
    return tuple(zip(edges[::2].tolist(), (edges[1::2] - 1).tolist(), strict=True))


def splits_on(source: Source, place: int, nodes: np.ndarray, field: Field) -> Splits:
    cells = source.table.iloc[:, place]
    is_encoded = any(feature.is_encoded for feature in source.features if feature.column == place)
    is_boolean = kind_of(cells) == "category" and pd.api.types.infer_dtype(cells) == "boolean"
    return (CategorySplits if is_encoded or is_boolean else NumberSplits)(source, place, nodes, field)
