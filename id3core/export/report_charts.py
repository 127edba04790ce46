"""The report's charts, as SVG and HTML that need no script. Their colours are in page.css."""

from html import escape

import pandas as pd

from id3core.evaluate.ranking import TOP_SHARE
from id3core.export.handover import MOST_BARS

_LEFT, _TOP, _WIDTH, _HEIGHT = 56, 10, 380, 230  # of the plot, within the picture
_TICKS = (0, 0.2, 0.4, 0.6, 0.8, 1)


def gains_chart(curves: pd.DataFrame) -> str:
    """The last curve is drawn boldest, and its top fifth is marked."""
    parts = [_line([(0, tick), (1, tick)], "grid") for tick in _TICKS]
    parts += [_text(_x(0) - 6, _y(tick) + 4, f"{tick:.0%}", "end") for tick in _TICKS]
    parts += [_text(_x(tick), _y(0) + 17, f"{tick:.0%}", "middle") for tick in _TICKS]
    parts.append(_text(_x(0.5), _y(0) + 36, "Rows picked, best segments first", "middle"))
    parts.append(f'<g transform="translate(12 {_y(0.5)}) rotate(-90)">{_text(0, 0, "Cases found", "middle")}</g>')
    *others, main = curves.columns
    lines = [("At random", "chance", [(0, 0), (1, 1)])]
    lines += [(name, "main" if name == main else "other", list(curves[name].items())) for name in (*others, main)]
    for place, (name, style_class, points) in enumerate(lines):
        height = 0.06 + 0.08 * place
        parts += [_line(points, style_class), _line([(0.66, height), (0.73, height)], style_class)]
        parts.append(_text(_x(0.75), _y(height) + 4, name, "start"))
    found = curves[main].iloc[round(TOP_SHARE * (len(curves) - 1))]
    parts.append(f'<circle cx="{_x(TOP_SHARE)}" cy="{_y(found)}" r="4"/>')
    described = f"Gains chart. The top fifth of the {main.lower()} holds {found:.0%} of the cases."
    return f'<svg class="gains" viewBox="0 0 460 285" role="img" aria-label="{described}">{"".join(parts)}</svg>'


def _x(share: float) -> float:
    return round(_LEFT + _WIDTH * share, 1)


def _y(share: float) -> float:
    return round(_TOP + _HEIGHT * (1 - share), 1)


def _line(points: list, style_class: str) -> str:
    return f'<polyline class="{style_class}" points="{" ".join(f"{_x(x)},{_y(y)}" for x, y in points)}"/>'


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{text}</text>'


def importance_chart(shares: pd.Series) -> str:
    bars = [
        f'<span>{escape(str(name))}</span><span><i style="width:{78 * share / shares.max():.1f}%"></i>'
        f"{share:.1%}</span>"
        for name, share in shares.head(MOST_BARS).items()
    ]
    return f'<div class="bars">{"".join(bars)}</div>'
