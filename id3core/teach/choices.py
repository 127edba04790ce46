"""Which splits are right at a node: the method's own, those that tie with it, and those within rounding of it."""

from collections.abc import Mapping
from math import inf

from id3core.export.worked.sheet import Sheet
from id3core.learn.split.merits import AVERAGE_SLACK
from id3core.teach.figures import Figure, Way
from id3core.teach.rounding import Span

WaysByColumn = Mapping[str, list[Way]]  # each column's best ways, with its own first


def right_ways(sheet: Sheet, by_column: WaysByColumn, margin: float) -> list[Way]:
    """No rounding excuses a miss by the whole `margin`, so an exercise that wins by it has one right split."""
    ways = [way for own in by_column.values() for way in own]
    if sheet.by_ratio:
        return _right_by_ratio(sheet, by_column, margin)
    best_for_sure = max((_capped(way.gain, margin).low for way in ways), default=inf)
    return [way for way in ways if _capped(way.gain, margin).high >= best_for_sure]


def may_be_a_leaf(sheet: Sheet, by_column: WaysByColumn, margin: float) -> bool:
    """Whether rounding can leave C4.5 with no gain at a node that it splits."""
    return sheet.by_ratio and all(_capped(ways[0].net_gain, margin).low <= 0 for ways in by_column.values())


def _right_by_ratio(sheet: Sheet, by_column: WaysByColumn, margin: float) -> list[Way]:
    """A way is right if it may have average gain, and may beat every column that surely has it."""
    averaged = [ways[0].net_gain.exact for ways in by_column.values() if ways[0].candidate.in_average]
    if not averaged:
        return []
    average = sheet.working.average_gain or 0
    possible, best_for_sure = [], -inf
    for ways in by_column.values():
        gain = ways[0].net_gain
        span = _capped(gain, margin)
        if gain.exact < 1e-6 or span.high < average - AVERAGE_SLACK:
            continue
        possible += ways
        if span.low >= average or gain.exact >= max(averaged):
            best_for_sure = max(best_for_sure, min(_capped(way.ratio, margin).low for way in ways))
    return [way for way in possible if _capped(way.ratio, margin).high >= best_for_sure]


def _capped(figure: Figure, margin: float) -> Span:
    return figure.span.widened(1e-9).within(Span.around(figure.exact, 0.499 * margin))
