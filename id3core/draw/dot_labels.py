"""Graphviz's HTML-like labels: the inside of a card, and the heading of a picture with its legend and notes."""

import html
from itertools import accumulate, pairwise

from id3core.draw.palette import INK, LINE, MUTED, TRACK, tint
from id3core.draw.picture_layout import (
    CARD_HEIGHT,
    EDITED,
    FIGURES_SIZE,
    LABEL_SIZE,
    MOST_VALUES,
    REMARK_HEIGHT,
    Card,
    Cards,
    Levels,
    text_width,
    wrapped,
)
from id3core.explain.conditions import rule_text
from id3core.learn.extra.rows import extra_rows_note


def _text(lines: list[str], size: float, colour: str = INK, bold: bool = False) -> str:
    """Users' text inside an HTML-like label, where Graphviz reads both entities and backslashes."""
    text = "<br/>".join(html.escape(line, quote=False).replace("\\", "\\\\") for line in lines)
    return f'<font point-size="{size}" color="{colour}">{f"<b>{text}</b>" if bold else text}</font>'


def _table(*rows: str, style: str = 'border="0" cellpadding="0"') -> str:
    return f'<table {style} cellborder="0" cellspacing="0">{"".join(f"<tr>{row}</tr>" for row in rows)}</table>'


def _block(colour: str, width: int, height: int) -> str:
    return f'<td bgcolor="{colour}" fixedsize="true" width="{width}" height="{height}"></td>'


def _bar(card: Card) -> str:
    width = card.width - 22
    colours = [colour for colour, _ in card.bar] + [TRACK]
    ends = [0, *(round(width * end) for end in accumulate(share for _, share in card.bar)), width]
    parts = zip(colours, pairwise(ends), strict=True)
    return _table("".join(_block(colour, end - start, 6) for colour, (start, end) in parts if end > start))


def card_label(card: Card) -> str:
    remark = _text([card.remark or " "], FIGURES_SIZE, MUTED)
    has_remark = card.height > CARD_HEIGHT
    table = _table(
        f'<td height="26">{_text(card.title_lines, card.title_size, bold=True)}</td>',
        f'<td height="{14 if has_remark else 17}" valign="top">{_text([card.figures], FIGURES_SIZE, MUTED)}</td>',
        *[f'<td height="{REMARK_HEIGHT}" valign="top">{remark}</td>'] * has_remark,
        f'<td height="9" valign="{"middle" if has_remark else "top"}">{_bar(card)}</td>',
    )
    return f"<{table}>"


def hidden_label(card: Card) -> str:
    return f"<{_text([f'+{card.hidden:,} nodes'], FIGURES_SIZE, MUTED)}>"


def branch_label(card: Card) -> str:
    pill = f'border="1" cellpadding="3" style="rounded" color="{tint(LINE, 0.6)}" bgcolor="white"'
    text = _text([f" {line} " for line in card.label], LABEL_SIZE)
    return f"<{_table(f'<td>{text}</td>', style=pill)}>"


def _notes(cards: Cards, levels: Levels) -> list[str]:
    """What the picture leaves out, and what its marks mean."""
    fitted, root, drawn = cards.fitted, levels[0][0], [card for level in levels for card in level]
    n_drawn = sum(card.n_nodes for card in drawn)
    notes = [] if root.name == "0" else [f"The subtree where {rule_text(fitted, int(root.name), MOST_VALUES)}."]
    if not all(card.n_nodes for card in drawn):
        notes.append("Where a node has very many branches, only the largest are drawn.")
    if n_drawn <= root.hidden:
        notes.append(f"Drawn to depth {len(levels) - 1}: {n_drawn:,} of {root.hidden + 1:,} nodes.")
    notes.append(cards.faces.key)
    if {str(node) for node in cards.faces.edited}.intersection(card.name for card in drawn):
        notes.append(f"{EDITED} marks a node that was set by hand.")
    return list(filter(None, [*notes, cards.faces.summary.tree_note(), extra_rows_note(fitted.settings)]))


def heading(cards: Cards, levels: Levels, tree_width: float) -> tuple[str, float, float]:
    """The target, the legend and the notes as one label, with at least its width and height."""
    colouring = cards.faces.colouring
    room = min(max(tree_width, 420), 1_400)
    legend = colouring.legend([int(card.name) for level in levels for card in level if card.colour])
    names = [wrapped(name, 40, 3) for _, name in legend]
    entry_width = max(text_width(line, 12) for lines in names for line in lines) + 40
    per_row = max(1, int(room // entry_width))
    entries = [
        _text(["■ "], 12, colour) + _text([f"{line}    " for line in lines], 12)
        for lines, (colour, _) in zip(names, legend, strict=True)
    ]
    if len(names) <= per_row and max(map(len, names)) == 1:  # Cells would spread out to the width of the notes.
        rows = [f"<td>{''.join(entries)}</td>"]
    else:
        cells = [f'<td align="left">{entry}</td>' for entry in entries]
        rows = ["".join(cells[at : at + per_row]) for at in range(0, len(cells), per_row)]
    title = wrapped(colouring.title, 60, 2)
    notes = [line for note in _notes(cards, levels) for line in wrapped(note, int(room / 7), 8)]
    parts = [_text(title, 15, bold=True), _table(*rows, style='border="0" cellpadding="2"')]
    parts += [_text(notes, 12, MUTED)] * bool(notes)
    label = _table(*(f"<td>{part}</td>" for part in parts), '<td height="6"></td>', style='border="0" cellpadding="2"')
    width = max(entry_width * min(per_row, len(names)), *(text_width(line, 15, bold=True) for line in title + notes))
    return f"<{label}>", width, 40 + 22 * (len(title) + len(notes) + len(rows) * max(map(len, names)))
