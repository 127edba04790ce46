"""A map of two columns: the leaves as regions, under the rows."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from id3core.data.columns import Column
from id3core.draw.colouring import colouring_of
from id3core.draw.faces import Record
from id3core.draw.plots.axes import Axis, axis_for
from id3core.draw.plots.marks import MOST_POINTS, rounded, sample_note, scatter
from id3core.explain.conditions import MISSING, Wording
from id3core.explain.intervals import Style, value_text
from id3core.explain.node_rows import NodeRows
from id3core.summary import summary_of
from id3core.tree.branches import Branches, Runs, absent, common, holds, joined
from id3core.tree.fitted import FittedTree
from id3core.wording import listed, sentences

MOST_REGIONS = 600
_TYPICAL_ROWS = 20_000
_MOST_HELD_NAMED = 12
_VALUES_IN_A_RULE = 6


class Region(NamedTuple):
    node: int
    across: Runs
    up: Runs
    is_fallback: bool = False  # whether no branch of the node takes these codes


class Held(NamedTuple):
    """The one value that a column has all over the map."""

    code: int
    text: str


class Slice:
    """The regions that a tree divides two columns into, with every other column held at a typical row's value."""

    def __init__(self, typical: NodeRows, across: Axis, up: Axis) -> None:
        self._typical, self._across, self._up = typical, across, up
        self._fitted, self._branches = typical.fitted, Branches.of(typical.fitted)
        self.held: dict[str, Held] = {}  # only the columns that the map depends on
        self.is_cut_short = False
        self.regions = list(self._regions())

    def _regions(self) -> Iterator[Region]:
        """The nodes with most rows are divided first, so that a very large tree loses only its finest detail."""
        rows = self._fitted.tree.stats.totals
        across, up = (((0, axis.column.missing_code),) for axis in (self._across, self._up))
        waiting, n_regions = [(0.0, Region(0, across, up))], 1
        while waiting:
            _, region = heapq.heappop(waiting)
            if region.is_fallback or not self._branches.is_split[region.node]:
                yield region
            elif n_regions >= MOST_REGIONS:
                self.is_cut_short = True
                yield region
            else:
                parts = self._divided(region)
                n_regions += len(parts) - 1
                for part in parts:
                    heapq.heappush(waiting, (-rows.item(part.node), part))

    def _divided(self, region: Region) -> list[Region]:
        """The parts that can be seen."""
        node, column = region.node, self._fitted.column_at(region.node)
        children = {child: self._branches.runs[child] for child in self._branches.children(node)}
        if column.name not in (self._across.column.name, self._up.column.name):
            code = self._held(column).code
            child = next((child for child, runs in children.items() if holds(runs, code)), None)
            return [region._replace(is_fallback=True) if child is None else region._replace(node=child)]
        taken = joined(run for runs in children.values() for run in runs)
        parts = []
        for child, runs in (children | {node: absent(taken, column.missing_code + 1)}).items():
            across = common(region.across, runs) if column.name == self._across.column.name else region.across
            up = common(region.up, runs) if column.name == self._up.column.name else region.up
            if self._across.spans(across) and self._up.spans(up):
                parts.append(Region(child, across, up, is_fallback=child == node))
        return parts

    def _held(self, column: Column) -> Held:
        if column.name not in self.held:
            self.held[column.name] = _typical(column, self._typical.cells(column))
        return self.held[column.name]


def _typical(column: Column, cells: np.ndarray) -> Held:
    """The commonest category, or the middle number."""
    if column.kind == "category":
        code = int(np.bincount(cells).argmax())
        return Held(code, str(column.values[code]) if code < column.missing_code else MISSING)
    known = cells[np.isfinite(cells)]
    if not len(known):
        return Held(column.gap_code, MISSING)
    middle = np.quantile(known, [0.5], method="lower")
    shown = float(column.fill_text) if column.kind == "number" and middle[0] == column.fill else middle.item(0)
    return Held(int(column.encode_numbers(middle)[0]), value_text(column, shown, Style.READABLE))


def map_plot(rows: NodeRows, across: Column, up: Column, anchor: int = 0) -> Record:
    """`rows` are the root's. Other columns are held at values that are typical of the rows at the `anchor` node."""
    fitted = rows.fitted
    some = rows.take(rows.sample(_TYPICAL_ROWS))
    anchored = rows.take(fitted.tree.below(anchor)[rows.stops]) if anchor else some
    typical = anchored.take(anchored.sample(_TYPICAL_ROWS)) if len(anchored) else some
    x_axis, y_axis = axis_for(across, some.cells(across)), axis_for(up, some.cells(up))
    found = Slice(typical, x_axis, y_axis)
    drawn, colouring = some.take(some.sample(MOST_POINTS)), colouring_of(fitted)
    colours, shades = colouring.row_colours(drawn.labels)
    x = x_axis.places(drawn.cells(across), scatter(len(drawn)))
    y = y_axis.places(drawn.cells(up), scatter(len(drawn), seed=1))
    points = np.column_stack([x, y, shades, _is_on_map(fitted, found)[drawn.stops]])
    short = "The smallest regions are not divided further." if found.is_cut_short else ""
    return {
        "x": x_axis.record(),
        "y": y_axis.record(),
        "title": fitted.target,
        "legend": colouring.row_legend(drawn.labels),
        "colours": colours,
        "shapes": bool(fitted.classes),
        "regions": _region_records(fitted, found.regions, x_axis, y_axis),
        "points": rounded(points[~np.isnan(x + y)]),
        "held": _held_text(found.held),
        "note": sentences([colouring.key, sample_note(len(drawn), len(rows)), x_axis.note, y_axis.note, short]),
    }


def _is_on_map(fitted: FittedTree, found: Slice) -> np.ndarray:
    """(nodes,) Whether the rows that stop there belong to one of the map's regions."""
    tree = fitted.tree
    is_on_map = np.zeros(len(tree), bool)
    is_on_map[[region.node for region in found.regions if not region.is_fallback]] = True
    for level in tree.levels[1:]:
        is_on_map[level] |= is_on_map[tree.parent[level]]
    return is_on_map


def _region_records(fitted: FittedTree, regions: list[Region], x_axis: Axis, y_axis: Axis) -> list[Record]:
    """From left to right."""
    summary, colouring = summary_of(fitted), colouring_of(fitted)
    rules = Wording(fitted, _VALUES_IN_A_RULE).rules([region.node for region in regions])
    records: list[Record] = []
    for node, across, up, is_fallback in regions:
        boxes = [(*x_span, *y_span) for x_span in x_axis.spans(across) for y_span in y_axis.spans(up)]
        rule = f"{rules[node]}, then no branch" if is_fallback else str(rules[node])
        records.append(
            {
                "node": node,
                "boxes": rounded(np.array(boxes)),
                "colour": colouring.colour(node),
                "answer": summary.answer_text(node),
                "words": f"{rule} → {summary.answer_text(node)} ({summary.figures(node)})",
                "fallback": is_fallback,
            }
        )
    return sorted(records, key=lambda record: record["boxes"][:1])


def _held_text(held: dict[str, Held]) -> str:
    if not held:
        return ""
    values = listed([f"{name} at {one.text}" for name, one in held.items()], most=_MOST_HELD_NAMED)
    return f"The map holds {values}. Faint rows differ in those, and reach leaves that it does not show."
