"""A node's rows along one column, with the cuts on it and what moving one would gain."""

from collections.abc import Sequence

import numpy as np

from id3core.data.bins import cuts_at
from id3core.data.columns import Column
from id3core.draw.faces import Record
from id3core.draw.plots.axes import Axis, CategoryAxis, NumberAxis
from id3core.draw.plots.marks import Marks, marks_of, rounded
from id3core.explain.conditions import fill_text
from id3core.explain.cut_gains import GAIN_NAMES, USUAL_GAIN_NAME, CutGains, Moves
from id3core.explain.intervals import cut_text, style_of
from id3core.explain.node_rows import NodeRows
from id3core.tree.branches import Branch, Branches
from id3core.tree.counts import first_of_each
from id3core.wording import amount, sentences

MOST_PLACES = 300  # to which a cut can be dragged
MOST_HANDLES = 12
_SORTED_ROWS = 20_000


def split_plot(rows: NodeRows, node: int, column: Column) -> Record:
    """`rows` are the node's. On a column that it does not ask about, the best single cut is offered."""
    fitted, cells, marks = rows.fitted, rows.cells(column), marks_of(rows)
    asks = fitted.tree.is_split[node] and fitted.column_at(node).name == column.name
    branches = [branch for branch in Branches.of(fitted).at(node) if branch.child is not None] if asks else []
    axis: Axis
    if column.kind == "category":
        axis = CategoryAxis(column, cells, _branch_of_code(column, branches))
        ends = {end for branch in branches for span in axis.spans(branch.runs) for end in span}
        movable: Record = {"lines": sorted(ends - {0.0, 1.0})}
    else:
        cuts = _cuts_of(column, branches)
        axis = NumberAxis(column, cells, cuts)
        movable = _movable(rows, axis, cells, cuts, marks) or {"lines": rounded(axis.cut_places(cuts))}
    return _plot(marks, axis, cells) | {"levels": _levels(marks, axis, branches)} | movable


def column_plot(rows: NodeRows, column: Column, cuts: Sequence[float]) -> Record:
    """Rows along a column of numbers, with cuts that stay where they are."""
    cells = rows.cells(column)
    axis = NumberAxis(column, cells, cuts, n_bars=50)
    return _plot(marks_of(rows), axis, cells) | {"lines": rounded(axis.cut_places(cuts))}


def _plot(marks: Marks, axis: Axis, cells: np.ndarray) -> Record:
    record, column = marks.record(axis, cells), axis.column
    filled = f"Empty cells are drawn as {fill_text(column)}." if column.gaps and column.fill is not None else ""
    note = sentences([filled, axis.note, record["note"]])
    return record | {"x": axis.record(), "note": note, "lines": [], "levels": [], "handles": []}


def _branch_of_code(column: Column, branches: list[Branch]) -> np.ndarray:
    numbers = np.zeros(column.unseen_code + 1, int)
    for number, branch in enumerate(branches):
        for first, last in branch.runs:
            numbers[first : last + 1] = number
    return numbers


def _cuts_of(column: Column, branches: list[Branch]) -> list[float]:
    """One between each two neighbouring stretches. A bin without rows at this node goes with the one above it."""
    runs = sorted(run for branch in branches for run in branch.runs if run[0] < column.missing_code)
    return [column.cuts[last] for _, last in runs[:-1]]


def _levels(marks: Marks, axis: Axis, branches: list[Branch]) -> list[tuple[float, float, float]]:
    """Each branch's mean, across its stretch of the axis."""
    children = np.array([branch.child for branch in branches], int)
    heights = marks.levels(marks.rows.fitted.tree.stats.take(children)) or []
    levels = []
    for branch, height in zip(branches, heights, strict=False):
        levels += [(start, stop, height) for start, stop in axis.spans(branch.runs)]
    return levels


def _movable(rows: NodeRows, axis: NumberAxis, numbers: np.ndarray, cuts: list[float], marks: Marks) -> Record | None:
    """The `places` that a cut can take, and a handle for each cut. None where there is nothing to move."""
    fitted, column = rows.fitted, axis.column
    places = _places(axis, numbers[rows.sample(_SORTED_ROWS)], cuts, fitted.settings.cut_at)
    if not len(places) or len(cuts) > MOST_HANDLES or (rows.labels == rows.labels[0]).all():
        return None
    gains, own = CutGains(rows, column, numbers, places), places.searchsorted(cuts).tolist()
    handles = [_handle(gains.moves(own, moved), marks, at) for moved, at in enumerate(own)]
    style = style_of(fitted)
    return {
        "measure": GAIN_NAMES.get(fitted.settings.criterion, USUAL_GAIN_NAME),
        "cuts": places.tolist(),
        "places": rounded(axis.cut_places(places)),
        "words": [cut_text(column, cut, style) for cut in places.tolist()],
        "handles": handles or [_handle(gains.moves([], None), marks, None)],
        "length": axis.length,
    }


def _places(axis: NumberAxis, numbers: np.ndarray, cuts: list[float], cut_at: str) -> np.ndarray:
    """Between every two neighbouring numbers, or of very many, evenly along the axis. The `cuts` are among them."""
    ordered = np.sort(numbers[np.isfinite(numbers)])
    positions = np.flatnonzero(first_of_each(ordered))[1:]
    if len(positions) > MOST_PLACES:
        even = ordered.searchsorted(np.linspace(axis.low, axis.high, MOST_PLACES), "right")
        positions = np.intersect1d(positions, even)
    positions = np.setdiff1d(positions, ordered.searchsorted(cuts, "right"))
    others = cuts_at(ordered, positions, axis.column.kind, cut_at) if len(positions) else np.empty(0)
    return np.union1d(others[(axis.low < others) & (others < axis.high)], cuts)


def _handle(moves: Moves, marks: Marks, own: int | None) -> Record:
    """`own` is the place of the tree's cut, if it has one, and `start` is where the handle stands at first."""
    return {
        "first": moves.first,
        "own": own,
        "start": moves.first + int(moves.gains.argmax()) if own is None else own,
        "gains": [marks.gain_text(gain, moves.impurity) for gain in moves.gains.tolist()],
        "curve": rounded(moves.gains / (moves.gains.max() or 1)),
        "rows": [list(map(amount, side.totals.round(6).tolist())) for side in (moves.below, moves.above)],
        "levels": [marks.levels(side) for side in (moves.below, moves.above)],
    }
