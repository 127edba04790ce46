"""The cards of a picture: which nodes are drawn, what they say, and where they stand. Lengths are in points."""

import textwrap
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import pairwise

from PIL import ImageFont

from id3core.draw.explorer.data import largest_branches
from id3core.draw.picture_fonts import BUNDLED_FONTS
from id3core.explain.conditions import branch_label
from id3core.tree.fitted import FittedTree
from id3core.wording import count

CARD_HEIGHT = 64
MAX_BRANCH_WIDTH = 30
LABEL_SIZE, FIGURES_SIZE = 12, 10
_GAP = 12
_ROOMY_CARDS = 12  # A picture this small can afford to stand a few siblings equally far apart.

Outline = list[tuple[float, float]]  # the left and right edge of a subtree, level by level


@dataclass
class Card:
    name: str
    title: str
    figures: str
    counts: list[int]  # of each class
    best: int | None  # None where the card stands for several branches
    asks: bool = False
    hidden: int = 0  # nodes under it that are not drawn
    label: list[str] = field(default_factory=list)  # the lines on the branch that leads here
    children: list["Card"] = field(default_factory=list)
    x: float = 0
    top: float = 0

    @property
    def title_lines(self) -> list[str]:
        return wrapped(self.title, max(24, min(len(self.title) // 2 + 8, 60)), 2)

    @property
    def title_size(self) -> int:
        return 14 if len(self.title) <= 24 else 10

    @property
    def width(self) -> int:
        title = max(text_width(line, self.title_size, bold=True) for line in self.title_lines)
        return round(max(title, text_width(self.figures, FIGURES_SIZE), CARD_HEIGHT - 10) + 26)

    @property
    def label_height(self) -> float:
        return len(self.label) * LABEL_SIZE * 1.25 + 8

    @property
    def breadth(self) -> float:
        return max([self.width, *(text_width(line, LABEL_SIZE) + 18 for line in self.label)])


@cache
def _font(bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(BUNDLED_FONTS / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"), 100)


@lru_cache(4096)
def _character_width(character: str, bold: bool) -> float:
    # Wide characters come from a system font, and fill at least a square.
    return 1.15 if unicodedata.east_asian_width(character) in "WF" else _font(bold).getlength(character) / 100


def text_width(text: str, size: float, bold: bool = False) -> float:
    return size * sum(_character_width(character, bold) for character in text)


def wrapped(text: str, width: int, max_lines: int) -> list[str]:
    """Lines without control characters, which neither Graphviz nor SVG accepts. Very long text is shortened."""
    limit = width * max_lines
    text = "".join(" " if unicodedata.category(char) in ("Cc", "Cs", "Cn") else char for char in text[: limit + 1])
    lines = [text] if len(text) <= width else textwrap.wrap(text, width)
    if len(lines) > max_lines or len(text) > limit:
        lines = [*lines[:max_lines][:-1], "".join(lines[:max_lines][-1:]) + "…"]
    return [line or " " for line in lines] or [" "]


def _share_text(part: int, whole: int) -> str:
    text = f"{part / whole:.0%}"
    return ">99%" if text == "100%" and part < whole else text


class Cards:
    """Makes a subtree's cards, a level at a time. A node with over `max_fan` branches keeps its `kept_fan` largest."""

    def __init__(self, fitted: FittedTree, max_fan: int, kept_fan: int) -> None:
        self.fitted, self.max_fan, self.kept_fan = fitted, max_fan, kept_fan

    def levels(self, root: int) -> Iterator[list[Card]]:
        level = [self._card(root)]
        while level:
            yield level
            for card in level:
                card.children = self._children(card) if card.asks else []
            level = [child for card in level for child in card.children]

    def _card(self, node: int) -> Card:
        fitted = self.fitted
        counts, best = fitted.tree.counts[node].tolist(), int(fitted.tree.answers[node])
        figures = f"{count(sum(counts), 'row')} · {_share_text(counts[best], sum(counts))}"
        if not fitted.tree.is_split[node]:
            return Card(str(node), str(fitted.classes[best]), figures, counts, best)
        figures += " " + wrapped(str(fitted.classes[best]), 20, 1)[0]
        title = f"{fitted.column_at(node).name}?"
        return Card(str(node), title, figures, counts, best, asks=True, hidden=int(fitted.subtree_sizes[node]) - 1)

    def _children(self, parent: Card) -> list[Card]:
        fitted, node = self.fitted, int(parent.name)
        branches = fitted.branches(node)
        shown = branches if len(branches) <= self.max_fan else largest_branches(fitted.tree, branches, self.kept_fan)
        empty = (str(fitted.class_at(node)), count(0, "row"), [0] * len(parent.counts), parent.best)
        cards = []
        for child, codes in shown:
            cards.append(Card(f"{node}_{codes[0]}", *empty) if child is None else self._card(child))
            cards[-1].label = wrapped(branch_label(fitted.column_at(node), codes), 26, 6)
        if more := len(branches) - len(shown):
            left = [whole - sum(parts) for whole, *parts in zip(parent.counts, *(c.counts for c in cards), strict=True)]
            cards.append(
                Card(f"{node}_more", f"{more:,} more branches", count(sum(left), "row"), left, None, label=["…"])
            )
        return cards


def place(levels: list[list[Card]]) -> tuple[float, float]:
    """Stand the cards as a tidy tree that grows downwards, and give its width and height."""
    outlines: dict[str, Outline] = {}
    roomy = sum(map(len, levels)) <= _ROOMY_CARDS
    for level in reversed(levels):
        for card in level:
            children = [] if level is levels[-1] else card.children
            outlines[card.name] = _pack(card, children, [outlines.pop(child.name) for child in children], roomy)
    root = levels[0][0]
    root.x = root.top = top = 0.0
    for parents, level in pairwise(levels):
        fan = max(abs(card.x) for card in level)
        top += CARD_HEIGHT + 42 + min(fan * 0.09, 140) + max(card.label_height for card in level)
        for parent in parents:
            for card in parent.children:
                card.x, card.top = parent.x + card.x, top
    lefts, rights = zip(*outlines[root.name], strict=True)
    return max(rights) - min(lefts), top + CARD_HEIGHT


def _pack(card: Card, children: list[Card], outlines: list[Outline], roomy: bool) -> Outline:
    """Set each child's `x` from its parent, and give the outline of the parent's subtree."""
    offsets, below = _side_by_side(outlines, 0)
    if roomy and len(children) <= 4:
        offsets, below = _side_by_side(outlines, max((b - a for a, b in pairwise(offsets)), default=0))
    middle = offsets[-1] / 2 if offsets else 0
    for child, offset in zip(children, offsets, strict=True):
        child.x = offset - middle
    half = card.breadth / 2
    return [(-half, half), *((left - middle, right - middle) for left, right in below)]


def _side_by_side(outlines: list[Outline], step: float) -> tuple[list[float], Outline]:
    """Offsets that stand subtrees as close as they go, but at least `step` apart, and their joint outline."""
    offsets: list[float] = []
    joint: Outline = []
    for outline in outlines:
        clearances = [taken + _GAP - left for (_, taken), (left, _) in zip(joint, outline, strict=False)]
        offsets.append(x := max([step * len(offsets), *clearances]))
        joint[: len(outline)] = [
            (joint[at][0] if at < len(joint) else left + x, right + x) for at, (left, right) in enumerate(outline)
        ]
    return offsets, joint
