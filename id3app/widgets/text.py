"""Showing users' text, and errors that quote it, without Markdown taking hold of it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from id3core.errors import DataError

# Letters and digits, joined by single harmless marks. Streamlit gives meaning to nearly everything else.
_PLAIN_WORD = re.compile(r"""(?!.*www\.)[('"]{0,2}[^\W_]+(?:[-_'/,.][^\W_]+)*%?[)'"]{0,2}[.,;:?!]?|[=≤≥×]""", re.I)


def code_span(text: object) -> str:
    text = " ".join(str(text).splitlines())
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}"


def literal(text: object) -> str:
    """Markdown that shows exactly this text. Backslashes do not stop links and emoji, so odd words become code."""
    words = [word if _PLAIN_WORD.fullmatch(word) else code_span(word) for word in str(text).split()]
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", " ".join(words))


def duration(seconds: float) -> str:
    return f"{max(seconds * 1000, 1):.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def show_error(error: Exception) -> None:
    ran_out = "There is not enough memory for this. Use fewer rows or columns."
    st.error(ran_out if isinstance(error, MemoryError) else literal(error), icon=":material/error:")


@contextmanager
def errors_shown() -> Iterator[None]:
    """What the user can put right ends the block with a message, and the page goes on."""
    try:
        yield
    except (DataError, MemoryError) as error:
        show_error(error)
