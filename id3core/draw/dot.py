"""A tree as Graphviz source. It carries its own positions, which `dot` ignores and `neato -n2` follows."""

import html
from bisect import bisect_left
from itertools import accumulate, pairwise
from numbers import Integral, Real
from typing import Any

import graphviz

from id3core.draw.palette import class_colours, tint
from id3core.draw.picture_layout import (
    CARD_HEIGHT,
    FIGURES_SIZE,
    LABEL_SIZE,
    MAX_BRANCH_WIDTH,
    Card,
    Cards,
    place,
    text_width,
    wrapped,
)
from id3core.errors import DataError
from id3core.explain.conditions import rule_text
from id3core.learn.extra.rows import extra_rows_note
from id3core.tree.fitted import FittedTree

MIN_NODE_SIZE, MAX_NODE_SIZE = 10, 1_000
MAX_DOT_NODES = 20_000
MAX_PICTURE_NODES = 1_000
MAX_PICTURE_SIDE = 32_000  # Graphviz silently shrinks a larger PNG.
MAX_PICTURE_PIXELS = 48_000_000
_OVERVIEW_WIDTH, _OVERVIEW_CARDS = 8_000, 20  # the widest overview, in points, unless a narrower has fewer cards
_FANS = ((64, 20), (8, 6), (2, 1))  # (most branches drawn in full, how many of more), tried in turn
_PAD, _FOOT = 18, 20
_FONT = "DejaVu Sans,Verdana,sans-serif"
_INK, _MUTED, _LINE = "#262b36", "#5b6372", "#b4b9c3"

Levels = list[list[Card]]


def to_dot(fitted: FittedTree, *, root: int = 0, max_depth: int | None = None, node_size: float = 80) -> str:
    """The subtree under `root`, down to `max_depth` levels below it. `node_size` is a node's height in pixels."""
    _check(fitted, root, max_depth, node_size)
    levels = _levels(Cards(fitted, MAX_DOT_NODES - 1, _FANS[0][1]), root, max_depth, MAX_DOT_NODES)
    return _source(fitted, levels, node_size)


def picture_dot(fitted: FittedTree, *, root: int = 0, max_depth: int | None = None, node_size: float = 80) -> str:
    """As `to_dot`, but only as many levels and branches as fit in a picture."""
    _check(fitted, root, max_depth, node_size)
    for fans in _FANS:
        levels = _levels(Cards(fitted, *fans), root, max_depth, MAX_PICTURE_NODES)
        if fitting := _fitting(fitted, levels, node_size / CARD_HEIGHT):
            return _source(fitted, _overview(fitting) if max_depth is None else fitting, node_size)
    raise DataError(f"The picture would be too large with nodes of {node_size:g} pixels. Use a smaller node size.")


def _check(fitted: FittedTree, root: Any, max_depth: Any, node_size: Any) -> None:
    if not (isinstance(root, Integral) and 0 <= int(root) < len(fitted.tree) and fitted.tree.live[int(root)]):
        raise DataError(f"The tree has no node {root!r}. Use 0 for the whole tree.")
    if max_depth is not None and not (isinstance(max_depth, Integral) and int(max_depth) >= 0):
        raise DataError(f"max_depth cannot be {max_depth!r}. Use a whole number of 0 or more.")
    if not (isinstance(node_size, Real) and MIN_NODE_SIZE <= float(node_size) <= MAX_NODE_SIZE):
        raise DataError(f"node_size cannot be {node_size!r}. Use {MIN_NODE_SIZE} to {MAX_NODE_SIZE:,} pixels.")


def _levels(cards: Cards, root: int, max_depth: int | None, max_nodes: int) -> Levels:
    levels: Levels = []
    for level in cards.levels(int(root)):
        if (max_nodes := max_nodes - len(level)) < 0:
            break
        levels.append(level)
        if len(levels) - 1 == max_depth:
            break
    return levels


def _fitting(fitted: FittedTree, levels: Levels, scale: float) -> Levels:
    """The most levels that fit in a picture, or none if not even the first branches do."""

    def too_large(count: int) -> bool:
        width, height = place(levels[:count])
        _, heading_width, heading_height = _heading(fitted, levels[:count], width)
        width = (max(width, heading_width) + 2 * _PAD) * scale
        height = (height + heading_height + _FOOT + 2 * _PAD) * scale
        return max(width, height) > MAX_PICTURE_SIDE or width * height > MAX_PICTURE_PIXELS

    count = bisect_left(range(1, len(levels) + 1), True, key=too_large)
    return levels[:count] if count >= min(2, len(levels)) else []


def _overview(levels: Levels) -> Levels:
    """A tree that must be cut short anyway is cut where it is still easy to read."""
    if any(card.hidden for card in levels[-1]):
        while len(levels) > 2 and sum(map(len, levels[:-1])) >= _OVERVIEW_CARDS and place(levels)[0] > _OVERVIEW_WIDTH:
            levels = levels[:-1]
    return levels


def _source(fitted: FittedTree, levels: Levels, node_size: float) -> str:
    width, _ = place(levels)
    colours = class_colours(len(fitted.classes))
    font = {"fontname": _FONT, "fontcolor": _INK}
    graph = graphviz.Digraph(
        "tree",
        graph_attr=font | {"dpi": f"{72 * node_size / CARD_HEIGHT:g}", "pad": f"{_PAD / 72:g}", "ordering": "out"},
        node_attr=font | {"shape": "box", "fixedsize": "true", "height": f"{CARD_HEIGHT / 72:.4f}", "margin": "0"},
        edge_attr=font | {"dir": "none", "fontsize": str(LABEL_SIZE)},
    )
    graph.attr(label=_heading(fitted, levels, width)[0], labelloc="t", outputorder="edgesfirst")
    for level in levels:
        for card in level:
            graph.node(card.name, **_node(card, colours, collapsed=level is levels[-1]))
    for parents, level in pairwise(levels):
        curve_end = level[0].top - max(card.label_height for card in level) - 6
        for parent in parents:
            _add_branches(graph, parent, colours, curve_end, all_rows=sum(levels[0][0].counts))
    return str(graph.source)


def _text(lines: list[str], size: float, colour: str = _INK, bold: bool = False) -> str:
    """Users' text inside an HTML-like label, where Graphviz reads both entities and backslashes."""
    text = "<br/>".join(html.escape(line, quote=False).replace("\\", "\\\\") for line in lines)
    return f'<font point-size="{size}" color="{colour}">{f"<b>{text}</b>" if bold else text}</font>'


def _table(*rows: str, style: str = 'border="0" cellpadding="0"') -> str:
    return f'<table {style} cellborder="0" cellspacing="0">{"".join(f"<tr>{row}</tr>" for row in rows)}</table>'


def _block(colour: str, width: int, height: int) -> str:
    return f'<td bgcolor="{colour}" fixedsize="true" width="{width}" height="{height}"></td>'


def _bar(card: Card, colours: list[str]) -> str:
    width, rows = card.width - 22, sum(card.counts)
    ends = [0, *(round(width * count / max(rows, 1)) for count in accumulate(card.counts))]
    parts = [_block(colours[at], end - start, 6) for at, (start, end) in enumerate(pairwise(ends)) if end > start]
    return _table("".join(parts) or _block(tint(_LINE, 0.4), width, 6))


def _node(card: Card, colours: list[str], collapsed: bool) -> dict[str, str]:
    is_real = card.best is not None and any(card.counts)
    colour = _LINE if card.best is None or card.asks else colours[card.best]
    label = _table(
        f'<td height="26">{_text(card.title_lines, card.title_size, bold=True)}</td>',
        f'<td height="17" valign="top">{_text([card.figures], FIGURES_SIZE, _MUTED)}</td>',
        f'<td height="9" valign="top">{_bar(card, colours)}</td>',
    )
    attributes = {
        "label": f"<{label}>",
        "pos": f"{card.x:.1f},{-card.top - CARD_HEIGHT / 2:.1f}",
        "width": f"{card.width / 72:.3f}",
        "style": "rounded,filled" if is_real else "rounded,filled,dashed",
        "color": colour,
        "fillcolor": tint(colour, 0.17 if is_real and not card.asks else 0),
    }
    if collapsed and card.hidden:
        attributes["xlabel"] = f"<{_text([f'+{card.hidden:,} nodes'], FIGURES_SIZE, _MUTED)}>"
        attributes["xlp"] = f"{card.x:.1f},{-card.top - CARD_HEIGHT - _FOOT / 2:.1f}"
    return attributes


def _add_branches(graph: graphviz.Digraph, parent: Card, colours: list[str], curve_end: float, all_rows: int) -> None:
    """Branches leave their parent side by side, each as wide as its share of all rows."""
    widths = [MAX_BRANCH_WIDTH * sum(card.counts) / all_rows for card in parent.children]
    start = parent.top + CARD_HEIGHT
    middle = (start + curve_end) / 2
    pill = f'border="1" cellpadding="3" style="rounded" color="{tint(_LINE, 0.6)}" bgcolor="white"'
    for card, width, end in zip(parent.children, widths, accumulate(widths), strict=True):
        x = parent.x - sum(widths) / 2 + end - width / 2
        points = [(x, start), (x, middle), (card.x, middle), *[(card.x, curve_end)] * 2, *[(card.x, card.top)] * 2]
        text = _text([f" {line} " for line in card.label], LABEL_SIZE)
        graph.edge(
            parent.name,
            card.name,
            label=f"<{_table(f'<td>{text}</td>', style=pill)}>",
            pos=" ".join(f"{x:.1f},{-y:.1f}" for x, y in points),
            lp=f"{card.x:.1f},{6 + card.label_height / 2 - card.top:.1f}",
            penwidth=f"{max(width, 1.5):.1f}",
            color=_LINE if card.best is None else tint(colours[card.best], 0.55),
        )


def _notes(fitted: FittedTree, levels: Levels) -> list[str]:
    """What the picture leaves out."""
    root, cards = levels[0][0], [card for level in levels for card in level]
    drawn = sum(card.best is not None for card in cards)
    notes = [] if root.name == "0" else [f"The subtree where {rule_text(fitted, int(root.name))}."]
    if drawn < len(cards):
        notes.append("Where a node has very many branches, only the largest are drawn.")
    if drawn <= root.hidden:
        notes.append(f"Drawn to depth {len(levels) - 1}: {drawn:,} of {root.hidden + 1:,} nodes.")
    return list(filter(None, [*notes, extra_rows_note(fitted.settings)]))


def _heading(fitted: FittedTree, levels: Levels, tree_width: float) -> tuple[str, float, float]:
    """The target, the legend and the notes as one label, with at least its width and height."""
    room = min(max(tree_width, 420), 1_400)
    names = [wrapped(str(name), 40, 3) for name in fitted.classes]
    entry_width = max(text_width(line, 12) for lines in names for line in lines) + 36
    per_row = max(1, int(room // entry_width))
    side = "left" if len(names) > per_row else "center"
    entries = [
        f'<td align="{side}">{_text(["■ "], 12, colour)}{_text([f"{line}  " for line in lines], 12)}</td>'
        for lines, colour in zip(names, class_colours(len(names)), strict=True)
    ]
    rows = ["".join(entries[at : at + per_row]) for at in range(0, len(entries), per_row)]
    title = wrapped(fitted.target, 60, 2)
    notes = [line for note in _notes(fitted, levels) for line in wrapped(note, int(room / 7), 8)]
    parts = [_text(title, 15, bold=True), _table(*rows, style='border="0" cellpadding="2"')]
    parts += [_text(notes, 12, _MUTED)] * bool(notes)
    label = _table(*(f"<td>{part}</td>" for part in parts), '<td height="6"></td>', style='border="0" cellpadding="2"')
    width = max(entry_width * min(per_row, len(names)), *(text_width(line, 15, bold=True) for line in title + notes))
    return f"<{label}>", width, 40 + 22 * (len(title) + len(notes) + len(rows) * max(map(len, names)))
