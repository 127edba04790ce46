"""The report's charts, as SVG and HTML that need no script. Their colours are in page.css."""

from collections.abc import Sequence
from html import escape

import pandas as pd

from id3core.export.handover.parts import MOST_BARS, Chart, Series

_PICTURE_WIDTH, _PICTURE_HEIGHT = 460, 285
_TOP, _HEIGHT = 10, 230  # of the plot, within the picture
_LETTER_WIDTH = 7


def scatter_chart(chart: Chart) -> str:
    plot = _Plot(chart)
    parts = [*plot.axes(), *plot.legend()]
    for series in chart.series:
        parts += plot.marks(series)
    if chart.mark:
        parts.append(plot.dot(*chart.mark))
    box = f"0 0 {_PICTURE_WIDTH} {_PICTURE_HEIGHT}"
    label = escape(chart.description)
    return f'<svg class="plot" viewBox="{box}" role="img" aria-label="{label}">{"".join(parts)}</svg>'


class _Plot:
    def __init__(self, chart: Chart) -> None:
        self.chart, self.low, self.high = chart, chart.ticks[0], chart.ticks[-1]
        self.labels = list(map(chart.tick_text, chart.ticks))
        self.label_width = min(_LETTER_WIDTH * max(map(len, self.labels)), 120)
        self.left = 28 + self.label_width
        self.width = _PICTURE_WIDTH - self.left - self.label_width / 2 - 4

    def x(self, value: float) -> float:
        return round(self.left + self.width * (value - self.low) / (self.high - self.low), 1)

    def y(self, value: float) -> float:
        return round(_TOP + _HEIGHT * (self.high - value) / (self.high - self.low), 1)

    def axes(self) -> list[str]:
        bottom, parts = _TOP + _HEIGHT, []
        is_crowded = self.label_width + 6 > self.width / (len(self.labels) - 1)
        for at, (tick, label) in enumerate(zip(self.chart.ticks, self.labels, strict=True)):
            parts.append(self.line([self.low, self.high], [tick, tick], "grid"))
            parts.append(_text(self.left - 6, self.y(tick) + 4, label, "end"))
            if not (is_crowded and at % 2):
                parts.append(_text(self.x(tick), bottom + 17, label, "middle"))
        parts.append(_text(self.left + self.width / 2, bottom + 36, self.chart.x_title, "middle"))
        upright = f"translate(12 {_TOP + _HEIGHT / 2}) rotate(-90)"
        return [*parts, f'<g transform="{upright}">{_text(0, 0, self.chart.y_title, "middle")}</g>']

    def legend(self) -> list[str]:
        """At the bottom right, which lies far from the diagonal."""
        left, parts = self.left + self.width - 130, []
        for place, series in enumerate(self.chart.series):
            level = _TOP + _HEIGHT - 14 - 18 * place
            if series.look == "dots":
                parts.append(f'<circle cx="{left + 13}" cy="{level}" r="4"/>')
            else:
                parts.append(f'<polyline class="{series.look}" points="{left},{level} {left + 26},{level}"/>')
            parts.append(_text(left + 34, level + 4, series.name, "start"))
        return parts

    def marks(self, series: Series) -> list[str]:
        if series.look != "dots":
            return [self.line(series.x, series.y, series.look)]
        parts = []
        for x, y, spread in zip(series.x, series.y, series.spread, strict=True):
            parts += [self.line([x, x], [y - spread, y + spread], "whisker"), self.dot(x, y)]
        return parts

    def line(self, xs: Sequence[float], ys: Sequence[float], style_class: str) -> str:
        points = " ".join(f"{self.x(x)},{self.y(y)}" for x, y in zip(xs, ys, strict=True))
        return f'<polyline class="{style_class}" points="{points}"/>'

    def dot(self, x: float, y: float) -> str:
        return f'<circle cx="{self.x(x)}" cy="{self.y(y)}" r="4"/>'


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'


def importance_chart(shares: pd.Series) -> str:
    bars = [
        f'<span>{escape(str(name))}</span><span><i style="width:{78 * share / shares.max():.1f}%"></i>'
        f"{share:.1%}</span>"
        for name, share in shares.head(MOST_BARS).items()
    ]
    return f'<div class="bars">{"".join(bars)}</div>'
