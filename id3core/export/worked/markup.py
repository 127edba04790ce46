"""The few pieces of HTML that a working is made of. All text is escaped here."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

from id3core.wording import amount

MOST_TERMS = 12
PLACES = 5


def _styles(*names: str) -> str:
    return "".join(files(__package__).joinpath(name).read_text(encoding="utf-8") for name in names)


STYLE = _styles("working.css", "drawing.css")
PAGE_STYLE = STYLE + _styles("page.css")


def figure(number: float, places: int = PLACES) -> str:
    return f"{round(number, places) + 0.0:,.{places}f}".replace("-", "−")


def fraction(part: float, whole: float) -> str:
    """Shared rows keep enough places for a calculator to give the result that follows."""
    return f"{amount(part, 4)}/{amount(whole, 4)}"


def terms(items: Sequence[str], between: str = " ") -> str:
    """A long sum trails off."""
    shown = list(items[:MOST_TERMS])
    if len(items) > MOST_TERMS:
        shown.append("…")
    return between.join(shown)


def heading(text: str) -> str:
    return f"<h4>{escape(text)}</h4>"


def paragraph(text: str, style: str = "") -> str:
    return f'<p class="{style}">{escape(text)}</p>' if text else ""


def remark(text: str) -> str:
    return paragraph(text, "quiet")


def sums(*lines: str) -> str:
    return "".join(paragraph(line, "sum") for line in lines)


def bullets(texts: Iterable[str], tag: str = "ul", style: str = "") -> str:
    items = "".join(f"<li>{escape(text)}</li>" for text in texts)
    return f'<{tag} class="{style}">{items}</{tag}>'


def table(head: Sequence[object], rows: Iterable[Sequence[object]], n_words: int = 1, marked: int | None = None) -> str:
    """The first `n_words` columns hold words, and the rest figures. The row at `marked` stands out."""

    def cells(tag: str, texts: Sequence[object]) -> str:
        starts = [f'<{tag} class="words">' if place < n_words else f"<{tag}>" for place in range(len(texts))]
        return "".join(f"{start}{escape(str(text))}</{tag}>" for start, text in zip(starts, texts, strict=True))

    body = "".join(f'<tr class="{"marked" * (at == marked)}">{cells("td", row)}</tr>' for at, row in enumerate(rows))
    return f'<div class="scroll"><table><thead><tr>{cells("th", head)}</tr></thead><tbody>{body}</tbody></table></div>'


def page(title: str, body: str) -> str:
    """A whole document that needs no other file."""
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(title)}</title>'
        f'<meta name="viewport" content="width=device-width"><style>{PAGE_STYLE}</style>'
        f'<main class="working">{body}</main></html>'
    )
