"""Each of the user's columns as a `Column`, and the codes that scikit-learn's splits on it send each way."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from id3core.data.cells import as_integers, of_one_type, plain, to_numbers
from id3core.data.columns import Column
from id3core.data.schema import Field
from id3core.errors import DataError
from id3core.imported.probing import Inputs, Probes
from id3core.imported.source import Source
from id3core.tree.branches import Runs

NO_BRANCH, LEFT, RIGHT = -1, 0, 1


def last_number_that_goes_left(thresholds: np.ndarray) -> np.ndarray:
    """scikit-learn rounds a cell to 32 bits before it compares, so its true cut lies a little beside the threshold."""
    with np.errstate(over="ignore"):
        nearest = thresholds.astype(np.float32)
        last = np.where(nearest > thresholds, np.nextafter(nearest, np.float32(-np.inf)), nearest)
        halfway = (last.astype(np.float64) + np.nextafter(last, np.float32(np.inf))) / 2
        return np.where(halfway.astype(np.float32) == last, halfway, np.nextafter(halfway, -np.inf))


class Splits(ABC):
    """The splits on one column. `nodes` are scikit-learn's numbers for them."""

    column: Column
    probes: Probes

    def __init__(self, source: Source, place: int, nodes: np.ndarray) -> None:
        theirs = source.tree.tree_
        self._feature_at, self._threshold_at = theirs.feature, theirs.threshold
        self._gaps_go_left = theirs.missing_go_to_left
        self._cells = source.table.iloc[:, place]
        self._asked = {source.features[feature] for feature in self._feature_at[nodes].tolist()}

    @abstractmethod
    def branches(self, node: int, inputs: Inputs) -> tuple[Runs, Runs]:
        """The codes that go left, and those that go right."""

    def _sides(self, node: int, inputs: dict[int, np.ndarray]) -> np.ndarray:
        """Where a split sends each of the probed cells."""
        values = inputs.get(self._feature_at[node])
        if values is None:
            return np.array([NO_BRANCH])
        goes_left = np.where(np.isnan(values), self._gaps_go_left[node], values <= self._threshold_at[node])
        return np.where(goes_left, LEFT, RIGHT)

    def _empty_cell(self) -> Any:
        """As the table has it, since an encoder tells None from NaN."""
        gaps = self._cells[self._cells.isna()] if self._cells.dtype == object else []
        return next(iter(gaps), np.nan)


class NumberSplits(Splits):
    def __init__(self, source: Source, place: int, nodes: np.ndarray, field: Field) -> None:
        super().__init__(source, place, nodes)
        cutting = [node for node in nodes.tolist() if self._cuts_the_numbers(source, node)]
        cuts = last_number_that_goes_left(self._threshold_at[cutting]).tolist()
        self._cut_at = dict(zip(cutting, cuts, strict=True))
        marker = self._gap_marker(field.name)
        self.probes = Probes(gap=[self._empty_cell() if marker is None else marker])
        markers = field.markers if marker is None else (*field.markers, str(marker))
        field = replace(field, kind="number", markers=markers, values=(), ordered=False, cuts_in_32_bits=True)
        self.column = _number_column(self._cells, field, tuple(sorted(set(cuts))))

    def _cuts_the_numbers(self, source: Source, node: int) -> bool:
        """Any other split asks only whether the cell is empty."""
        return source.features[self._feature_at[node]].holds == "cell" and self._threshold_at[node] < np.inf

    def _gap_marker(self, name: str) -> Any:
        markers = {feature.gap_marker for feature in self._asked}
        if len(markers) > 1:
            raise DataError(f"The imputers of {name!r} take different values for a gap, which cannot be carried over.")
        return markers.pop() if markers else None

    def branches(self, node: int, inputs: Inputs) -> tuple[Runs, Runs]:
        cuts, gap_code = self.column.cuts, self.column.missing_code
        if node in self._cut_at:
            last = bisect_left(cuts, self._cut_at[node])
            runs = [[(0, last)], [(last + 1, len(cuts))]]
        else:
            runs = [[(0, len(cuts))], []]
        gap_side = self._sides(node, inputs.gap).item()
        if gap_side != NO_BRANCH:
            runs[gap_side].append((gap_code, gap_code))
        return tuple(runs[LEFT]), tuple(runs[RIGHT])


def _number_column(cells: pd.Series, field: Field, cuts: tuple[float, ...]) -> Column:
    numbers = to_numbers(cells, field)
    known = numbers[~np.isnan(numbers)]
    span = (float(known.min()), float(known.max())) if len(known) else None
    field = replace(field, is_whole=span is not None and not (known % 1).any())
    return Column(field.name, "number", "threshold", None, len(numbers) - len(known), cuts, span=span, field=field)


class CategorySplits(Splits):
    def __init__(self, source: Source, place: int, nodes: np.ndarray, field: Field) -> None:
        super().__init__(source, place, nodes)
        self._is_boolean = _holds_booleans(self._cells)
        if self._cells.dtype.kind in "mM":
            raise DataError(f"{field.name!r} holds encoded dates or times. Make them text or numbers, and fit again.")
        if not self._is_boolean and any(feature.holds == "cell" for feature in self._asked):
            raise DataError(
                f"The tree takes {field.name!r} both as a number and encoded, which cannot be carried over."
            )
        features = source.features_of[place]
        declared = [cell for feature in features for cell in feature.categories]
        cell_of = self._cells_by_value(declared, field.name)
        is_ordered = any(feature.holds == "ordinal" for feature in features) and list(cell_of) != sorted(cell_of)
        values = tuple(cell_of if is_ordered else sorted(cell_of))
        field = replace(field, kind="category", values=(), ordered=is_ordered)
        n_gaps = int(self._cells.isna().sum())
        self.column = Column(field.name, "category", "groups", None, n_gaps, values=values, field=field)

        known = [cell_of[value] for value in values]
        takes_gaps = all(feature.takes_gaps for feature in features)
        takes_new = all(feature.takes_new for feature in features) and not self._is_boolean
        self.probes = Probes(known, [self._empty_cell()] if takes_gaps else [], _new_cell(known) if takes_new else [])

    def _cells_by_value(self, declared: list[Any], name: str) -> dict[Any, Any]:
        """Each category as the model keeps it, with the cell that the pipeline knows it as. In the encoder's order."""
        flags = [False, True] if self._is_boolean and not declared else []
        cells = [cell for cell in dict.fromkeys([*declared, *flags, *self._cells.unique()]) if not pd.isna(cell)]
        values = as_integers(tuple(of_one_type(list(map(plain, cells)))))
        if len(set(values)) < len(values):
            raise DataError(f"The categories of {name!r} cannot be carried over. Give them all one type.")
        return dict(zip(values, cells, strict=True))

    def branches(self, node: int, inputs: Inputs) -> tuple[Runs, Runs]:
        new_side = self._sides(node, inputs.new)
        is_one_hot = all(feature.holds == "one-hot" for feature in self._asked)
        if new_side == NO_BRANCH and is_one_hot and not self._is_boolean:
            new_side = np.array([LEFT])  # the encoder raises an error, but a new city is plainly "not Paris"
        known_sides = np.broadcast_to(self._sides(node, inputs.known), len(self.column.values))
        sides = np.concatenate([known_sides, self._sides(node, inputs.gap), new_side])
        return _runs_where(sides == LEFT), _runs_where(sides == RIGHT)


def _new_cell(known: list[Any]) -> list[Any]:
    """One that is of their type and is none of them, if there can be one."""
    if all(isinstance(cell, str) for cell in known):
        return [max(known, key=len, default="") + "?"]
    if all(isinstance(cell, int | float | np.number) for cell in known):
        return [2 * max(abs(float(cell)) for cell in known) + 1]
    return []


def _runs_where(holds: np.ndarray) -> Runs:
    edges = np.flatnonzero(np.diff(holds, prepend=False, append=False))
    return tuple(zip(edges[::2].tolist(), (edges[1::2] - 1).tolist(), strict=True))


def _holds_booleans(cells: pd.Series) -> bool:
    return pd.api.types.infer_dtype(cells) == "boolean"


def splits_on(source: Source, place: int, nodes: np.ndarray, field: Field) -> Splits:
    is_encoded = any(feature.is_encoded for feature in source.features_of[place])
    is_category = is_encoded or _holds_booleans(source.table.iloc[:, place])
    return (CategorySplits if is_category else NumberSplits)(source, place, nodes, field)
