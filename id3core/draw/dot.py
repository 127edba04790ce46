"""A tree as Graphviz source. It carries its own positions, which `dot` ignores and `neato -n2` follows."""

from bisect import bisect_left
from itertools import accumulate, pairwise
from numbers import Integral, Real
from typing import Any

import graphviz

from id3core.draw.dot_labels import branch_label, card_label, heading, hidden_label
from id3core.draw.palette import INK, LINE, tint
from id3core.draw.picture_layout import LABEL_SIZE, MAX_BRANCH_WIDTH, Card, Cards, Levels, place
from id3core.errors import DataError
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


def to_dot(fitted: FittedTree, *, root: int = 0, max_depth: int | None = None, node_size: float = 80) -> str:
    """The subtree under `root`, down to `max_depth` levels below it. `node_size` is a node's height in pixels."""
    _check(fitted, root, max_depth, node_size)
    cards = Cards(fitted, MAX_DOT_NODES - 1, _FANS[0][1])
    return _source(cards, _levels(cards, root, max_depth, MAX_DOT_NODES), node_size)


def picture_dot(fitted: FittedTree, *, root: int = 0, max_depth: int | None = None, node_size: float = 80) -> str:
    """As `to_dot`, but only as many levels and branches as fit in a picture."""
    _check(fitted, root, max_depth, node_size)
    for fans in _FANS:
        cards = Cards(fitted, *fans)
        levels = _levels(cards, root, max_depth, MAX_PICTURE_NODES)
        if fitting := _fitting(cards, levels, node_size / cards.height):
            return _source(cards, _overview(fitting) if max_depth is None else fitting, node_size)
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


def _fitting(cards: Cards, levels: Levels, scale: float) -> Levels:
    """The most levels that fit in a picture, or none if not even the first branches do."""

    def too_large(count: int) -> bool:
        width, height = place(levels[:count])
        _, heading_width, heading_height = heading(cards, levels[:count], width)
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


def _source(cards: Cards, levels: Levels, node_size: float) -> str:
    width, _ = place(levels)
    font = {"fontname": _FONT, "fontcolor": INK}
    graph = graphviz.Digraph(
        "tree",
        graph_attr=font | {"dpi": f"{72 * node_size / cards.height:g}", "pad": f"{_PAD / 72:g}", "ordering": "out"},
        node_attr=font | {"shape": "box", "fixedsize": "true", "height": f"{cards.height / 72:.4f}", "margin": "0"},
        edge_attr=font | {"dir": "none", "fontsize": str(LABEL_SIZE)},
    )
    graph.attr(label=heading(cards, levels, width)[0], labelloc="t", outputorder="edgesfirst")
    for level in levels:
        for card in level:
            graph.node(card.name, **_node(card, on_scale=cards.faces.colouring.is_scale, collapsed=level is levels[-1]))
    for parents, level in pairwise(levels):
        curve_end = level[0].top - max(card.label_height for card in level) - 6
        for parent in parents:
            _add_branches(graph, parent, curve_end, all_rows=levels[0][0].rows or 1)
    return str(graph.source)


def _node(card: Card, on_scale: bool, collapsed: bool) -> dict[str, str]:
    """Leaves are filled with their colour. The shades of a scale are stronger, so that they can be told apart."""
    colour = LINE if card.asks or card.colour is None else card.colour
    strength = 0 if colour == LINE else 0.34 if on_scale else 0.17
    attributes = {
        "label": card_label(card),
        "pos": f"{card.x:.1f},{-card.top - card.height / 2:.1f}",
        "width": f"{card.width / 72:.3f}",
        "style": "rounded,filled" if card.colour else "rounded,filled,dashed",
        "color": colour,
        "fillcolor": tint(colour, strength),
    }
    if collapsed and card.hidden:
        attributes["xlabel"] = hidden_label(card)
        attributes["xlp"] = f"{card.x:.1f},{-card.top - card.height - _FOOT / 2:.1f}"
    return attributes


def _add_branches(graph: graphviz.Digraph, parent: Card, curve_end: float, all_rows: float) -> None:
    """Branches leave their parent side by side, each as wide as its share of all rows."""
    widths = [MAX_BRANCH_WIDTH * card.rows / all_rows for card in parent.children]
    start = parent.top + parent.height
    middle, left = (start + curve_end) / 2, parent.x - sum(widths) / 2
    for card, width, end in zip(parent.children, widths, accumulate(widths), strict=True):
        x = left + end - width / 2
        points = [(x, start), (x, middle), (card.x, middle), *[(card.x, curve_end)] * 2, *[(card.x, card.top)] * 2]
        graph.edge(
            parent.name,
            card.name,
            label=branch_label(card),
            pos=" ".join(f"{x:.1f},{-y:.1f}" for x, y in points),
            lp=f"{card.x:.1f},{6 + card.label_height / 2 - card.top:.1f}",
            penwidth=f"{max(width, 1.5):.1f}",
            color=tint(card.colour, 0.55) if card.colour else LINE,
        )
