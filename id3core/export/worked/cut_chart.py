"""A small chart of the gain at each cut of a number. It is an image, since the dashboard strips SVG from HTML."""

from base64 import b64encode
from html import escape

import numpy as np

from id3core.explain.conditions import value_text
from id3core.explain.working import Candidate

WIDTH, HEIGHT = 440, 150
LEFT, RIGHT, TOP, FLOOR = 66, WIDTH - 14, 20, HEIGHT - 22  # the edges of the plot
MOST_DOTS = 60
ACCENT, GREY = "#1a8a7a", "#80858f"  # a picture cannot follow the theme, and these suit light and dark


def cut_chart_html(candidate: Candidate, gain_name: str) -> str:
    """Empty where there are too few cuts to make a curve."""
    tries = candidate.tried
    if tries.cuts is None:
        return ""
    is_cut = np.isfinite(tries.cuts)
    cuts, gains = tries.cuts[is_cut], tries.gains[is_cut]
    if len(np.unique(cuts)) < 3:
        return ""
    heights = gains / (gains.max() or 1)
    best = int(heights.round(9).argmax())
    low, high = cuts.min(), cuts.max()
    across = (cuts / 2 - low / 2) / (high / 2 - low / 2)  # halved, so that the difference cannot overflow
    xs = np.rint(LEFT + across * (RIGHT - LEFT)).astype(int)
    ys = FLOOR - heights * (FLOOR - TOP)

    first, last, peak = (value_text(candidate.described, cut) for cut in (low, high, cuts[best]))
    shapes = [
        f'<path d="M{LEFT - 6} {TOP}V{FLOOR}H{RIGHT}" fill="none" stroke="{GREY}" opacity=".5"/>',
        _curve(xs, ys),
        f'<circle cx="{xs[best]}" cy="{ys[best]:.1f}" r="4.5" fill="{ACCENT}"/>',
        _text(xs[best], TOP - 8, "end" if xs[best] > WIDTH / 2 else "start", f"best: {peak}"),
        _text(LEFT - 10, TOP + 4, "end", f"{gains[best]:.3g}"),
        _text(LEFT - 10, HEIGHT / 2, "end", gain_name),
        _text(LEFT - 10, FLOOR + 4, "end", "0"),
        _text(LEFT - 6, HEIGHT - 6, "start", first),
        _text(WIDTH / 2, HEIGHT - 6, "middle", "cut"),
        _text(RIGHT, HEIGHT - 6, "end", last),
    ]
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}" '
        f'font-family="sans-serif" font-size="11" fill="{GREY}">{"".join(shapes)}</svg>'
    )
    alt = escape(f"The {gain_name} of each cut of {candidate.column}, highest at {peak}")
    return f'<img alt="{alt}" src="data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}">'


def _curve(xs: np.ndarray, ys: np.ndarray) -> str:
    """Of the cuts that fall on one pixel, the best stands for all."""
    tops = np.full(WIDTH, np.inf)
    np.minimum.at(tops, xs, ys)
    points = [(x, round(y, 1)) for x, y in enumerate(tops.tolist()) if y < np.inf]
    path = " ".join(f"{x},{y}" for x, y in points)
    dots = [f'<circle cx="{x}" cy="{y}" r="2.5"/>' for x, y in points] if len(points) <= MOST_DOTS else []
    return f'<polyline points="{path}" fill="none" stroke="{GREY}"/>{"".join(dots)}'


def _text(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'
