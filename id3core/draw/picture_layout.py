"""The cards of a picture: which nodes are drawn, what they say, and where they stand. Lengths are in points."""

import textwrap
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import pairwise

from PIL import ImageFont

from id3core.draw.faces import faces_of
from id3core.draw.nodes import largest_branches, leaves_per_empty_branch, question
from id3core.draw.picture_fonts import BUNDLED_FONTS
from id3core.explain.conditions import Wording
from id3core.tree.branches import Branch
from id3core.tree.fitted import FittedTree
from id3core.wording import count

CARD_HEIGHT, REMARK_HEIGHT = 64, 13
EDITED = "✎"
MOST_VALUES = 12  # named on one branch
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
    rows: float
    height: int
    colour: str | None = None  # None where it has no rows, or stands for several branches
    bar: list[tuple[str, float]] = field(default_factory=list)  # as in a Face
    remark: str = ""
    asks: bool = False
    n_nodes: int = 1  # how many of the tree's nodes it is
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
        small = max(text_width(line, FIGURES_SIZE) for line in (self.figures, self.remark))
        return round(max(title, small, CARD_HEIGHT - 10) + 26)

    @property
    def label_height(self) -> float:
        return len(self.label) * LABEL_SIZE * 1.25 + 8

    @property
    def breadth(self) -> float:
        return max([self.width, *(text_width(line, LABEL_SIZE) + 18 for line in self.label)])


Levels = list[list[Card]]


@cache
def _font(bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(BUNDLED_FONTS / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"), 100)


@lru_cache(4096)
def _character_width(character: str, bold: bool) -> float:
    # Wide characters come from a system font, and fill at least a square.
    return 1.15 if unicodedata.east_asian_width(character) in "WF" else _font(bold).getlength(character) / 100


def text_width(text: str, size: float, bold: bool = False) -> float:
    return size * sum(_character_width(character, bold) for character in text)


def _printable(text: str) -> str:
    """Without control characters, which neither Graphviz nor SVG accepts."""
    return "".join(" " if unicodedata.category(char) in ("Cc", "Cs", "Cn") else char for char in text)


def wrapped(text: str, width: int, max_lines: int) -> list[str]:
    """Very long text is shortened."""
    limit = width * max_lines
    text = _printable(text[: limit + 1])
    breaks = ", " not in text  # In a list, a break at a hyphen would make one value look like two.
    lines = [text] if len(text) <= width else textwrap.wrap(text, width, break_on_hyphens=breaks)
    if len(lines) > max_lines or len(text) > limit:
        lines = [*lines[:max_lines][:-1], "".join(lines[:max_lines][-1:]) + "…"]
    return [line or " " for line in lines] or [" "]


class Cards:
    """Makes a subtree's cards, a level at a time. A node with over `max_fan` branches keeps its `kept_fan` largest."""

    def __init__(self, fitted: FittedTree, max_fan: int, kept_fan: int) -> None:
        self.fitted, self.max_fan, self.kept_fan = fitted, max_fan, kept_fan
        self.faces, self.wording = faces_of(fitted), Wording(fitted, MOST_VALUES)
        self.height = CARD_HEIGHT + REMARK_HEIGHT * self.faces.has_remarks

    def levels(self, root: int) -> Iterator[list[Card]]:
        level = [self._card(root)]
        while level:
            yield level
            for card in level:
                card.children = self._children(card) if card.asks else []
            level = [child for card in level for child in card.children]

    def _card(self, node: int) -> Card:
        fitted, faces = self.fitted, self.faces
        face = faces.face(node)
        card = Card(str(node), face.title, _printable(face.figures), faces.rows.item(node), self.height)
        card.colour, card.bar = faces.colouring.colour(node), face.bar
        card.remark, card.asks = _printable(face.remark), bool(fitted.tree.is_split[node])
        if card.asks:
            card.title, card.hidden = question(fitted.column_at(node).name), int(fitted.subtree_sizes[node]) - 1
        if node in faces.edited:
            card.title = f"{EDITED} {card.title}"
        return card

    def _children(self, parent: Card) -> list[Card]:
        fitted, node = self.fitted, int(parent.name)
        branches = self.wording.branches.at(node)
        shown = branches if len(branches) <= self.max_fan else largest_branches(fitted.tree, branches, self.kept_fan)
        cards = []
        for branch in shown:
            cards.append(self._empty_card(node, branch) if branch.child is None else self._card(branch.child))
            cards[-1].label = wrapped(self.wording.label(node, branch), 26, 10)
        if len(shown) < len(branches):
            rows = max(0, parent.rows - sum(card.rows for card in cards))
            title = f"{len(branches) - len(shown):,} more branches"
            cards.append(Card(f"{node}_more", title, count(rows, "row"), rows, self.height, n_nodes=0, label=["…"]))
        return cards

    def _empty_card(self, parent: int, branch: Branch) -> Card:
        name, title = f"{parent}_{branch.runs[0][0]}", self.faces.summary.answer_text(parent)
        return Card(name, title, "0 rows", 0, self.height, n_nodes=leaves_per_empty_branch(self.fitted, parent))


def place(levels: Levels) -> tuple[float, float]:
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
        top += root.height + 42 + min(fan * 0.09, 140) + max(card.label_height for card in level)
        for parent in parents:
            for card in parent.children:
                card.x, card.top = parent.x + card.x, top
    lefts, rights = zip(*outlines[root.name], strict=True)
    return max(rights) - min(lefts), top + root.height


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
