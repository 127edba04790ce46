"""The few pieces of HTML that a working is made of. All text is escaped here."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

from id3core.wording import amount

STYLE = files(__package__).joinpath("working.css").read_text(encoding="utf-8")
MOST_TERMS = 12


def figure(number: float) -> str:
    return f"{round(number, 5) + 0.0:.5f}".replace("-", "−")


def fraction(part: float, whole: float) -> str:
    """Shared rows keep enough places for a calculator to give the result that follows."""
    return f"{amount(part, 4)}/{amount(whole, 4)}"


def terms(items: Sequence[str], between: str = " ") -> str:
    """A long sum trails off."""
    return between.join([*items[:MOST_TERMS], *["…"] * (len(items) > MOST_TERMS)])


def heading(text: str) -> str:
    return f"<h4>{escape(text)}</h4>"


def paragraph(text: str, style: str = "") -> str:
    return f'<p class="{style}">{escape(text)}</p>' if text else ""


def remark(text: str) -> str:
    return paragraph(text, "quiet")


def sums(*lines: str) -> str:
    return "".join(paragraph(line, "sum") for line in lines if line)


def table(head: Sequence[object], rows: Iterable[Sequence[object]], n_words: int = 1, marked: int | None = None) -> str:
    """The first `n_words` columns hold words, and the rest figures. The row at `marked` stands out."""

    def cells(tag: str, texts: Sequence[object]) -> str:
        starts = [f'<{tag} class="words">' if place < n_words else f"<{tag}>" for place in range(len(texts))]
        return "".join(f"{start}{escape(str(text))}</{tag}>" for start, text in zip(starts, texts, strict=True))

    body = "".join(f'<tr class="{"marked" * (at == marked)}">{cells("td", row)}</tr>' for at, row in enumerate(rows))
    return f'<div class="scroll"><table><thead><tr>{cells("th", head)}</tr></thead><tbody>{body}</tbody></table></div>'
