"""Every cut or grouping that was tried on a column, as a table and, for a number, a small chart."""

from base64 import b64encode
from html import escape

import numpy as np

from id3core.explain.conditions import branch_label, value_text
from id3core.explain.tried import Tried, Tries
from id3core.explain.working import Candidate
from id3core.export.worked.markup import figure, remark, table
from id3core.export.worked.sheet import MOST_VALUES, Sheet
from id3core.tree.branches import holds
from id3core.wording import count, sentences

MOST_TRIED, BEST_OF_MANY = 100, 15
CLASSES_COUNTED = 4
WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 440, 150, 46, 14, 20, 22
MOST_DOTS = 60
ACCENT, GREY = "#1a8a7a", "#80858f"  # a picture cannot follow the theme, and these suit light and dark


def tried_html(sheet: Sheet, candidate: Candidate) -> str:
    tries = candidate.tried
    if len(tries) < 2:
        return ""
    shown = np.sort(
        np.argsort(-tries.gains, kind="stable")[: None if len(tries) <= MOST_TRIED else BEST_OF_MANY]
    ).tolist()
    is_cut = tries.cuts is not None
    counted = len(sheet.classes) <= CLASSES_COUNTED
    sides = (["At or below", "Above"] if is_cut else ["First group", "Second group"]) * counted
    head = ["Cut" if is_cut else "Groups", *sides, f"{sheet.measure} after", "Gain"]
    rows = [
        [
            _name(each),
            *(map(sheet.by_class, each.counts) if counted else ()),
            *map(figure, (each.impurity_after, each.gain)),
        ]
        for each in map(tries.__getitem__, shown)
    ]
    notes = [
        f"{count(len(tries), 'cut' if is_cut else 'grouping')} were tried.",
        f"These are the best {len(shown)}." if len(shown) < len(tries) else "",
        "The best then moves down to the nearest value in the table." if is_cut and _moves_down(sheet) else "",
    ]
    marked = shown.index(tries.chosen) if tries.chosen in shown else None
    listing = table(head, rows, 1 + len(sides), marked)
    parts = [remark(sentences(notes)), _chart(candidate, tries), listing, remark("The best of them:")]
    return f'<div class="tried">{"".join(parts)}</div>'


def _moves_down(sheet: Sheet) -> bool:
    return sheet.settings.binning == "exact" and sheet.settings.cut_at == "observed"


def _name(tried: Tried) -> str:
    column = tried.column
    if tried.cut is None:
        return " | ".join(branch_label(column, runs, MOST_VALUES) for runs in tried.runs)
    sides = [
        side for side, runs in zip(("below", "above"), tried.runs, strict=True) if holds(runs, column.missing_code)
    ]
    return value_text(column, tried.cut) + "".join(f", gaps {side}" for side in sides)


def _chart(candidate: Candidate, tries: Tries) -> str:
    """Gain against the cut. It is an image, since the dashboard strips SVG from HTML."""
    if tries.cuts is None or len(np.unique(cuts := tries.cuts[np.isfinite(tries.cuts)])) < 3:
        return ""
    gains, low, high = tries.gains[np.isfinite(tries.cuts)], cuts.min(), cuts.max()
    best, floor = int(gains.round(9).argmax()), HEIGHT - BOTTOM
    xs = np.rint(LEFT + (cuts / 2 - low / 2) / (high / 2 - low / 2) * (WIDTH - LEFT - RIGHT)).astype(int)
    ys = floor - gains / max(gains[best], 1e-12) * (floor - TOP)
    # Of the cuts that fall on one pixel, the best stands for all.
    tops = np.full(WIDTH, np.inf)
    np.minimum.at(tops, xs, ys)
    points = [(x, round(y, 1)) for x, y in enumerate(tops.tolist()) if y < np.inf]

    def text(x: float, y: float, anchor: str, words: str) -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'

    first, last, peak = (value_text(candidate.described, cut) for cut in (low, high, cuts[best]))
    shapes = [
        f'<path d="M{LEFT - 6} {TOP}V{floor}H{WIDTH - RIGHT}" fill="none" stroke="{GREY}" opacity=".5"/>',
        f'<polyline points="{" ".join(f"{x},{y}" for x, y in points)}" fill="none" stroke="{GREY}"/>',
        *(f'<circle cx="{x}" cy="{y}" r="2.5"/>' for x, y in points if len(points) <= MOST_DOTS),
        f'<circle cx="{xs[best]}" cy="{ys[best]:.1f}" r="4.5" fill="{ACCENT}"/>',
        text(xs[best], TOP - 8, "end" if xs[best] > WIDTH / 2 else "start", f"best: {peak}"),
        text(LEFT - 10, TOP + 4, "end", f"{gains[best]:.3f}"),
        text(LEFT - 10, HEIGHT / 2, "end", "gain"),
        text(LEFT - 10, floor + 4, "end", "0"),
        text(LEFT - 6, HEIGHT - 6, "start", first),
        text(WIDTH / 2, HEIGHT - 6, "middle", "cut"),
        text(WIDTH - RIGHT, HEIGHT - 6, "end", last),
    ]
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}" '
        f'font-family="sans-serif" font-size="11" fill="{GREY}">{"".join(shapes)}</svg>'
    )
    alt = escape(f"The gain of each cut of {candidate.column}, highest at {peak}")
    return f'<img alt="{alt}" src="data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}">'
