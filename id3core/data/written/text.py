"""What all cells share: tidying, gaps, and the names of their columns."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

GAPS = ("", "?")
_TYPOGRAPHY = str.maketrans("−–—’", "---'", "\u200b\ufeff")


def tidy(text: str) -> str:
    """Without padding, typography, or the apostrophe that keeps a spreadsheet from running the text as a formula."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    text = " ".join(text.split())
    return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text


def is_empty(cell: Any) -> bool:
    """None, NaN, and the gaps that NumPy and pandas have."""
    return cell is None or (not isinstance(cell, str) and str(cell) in ("nan", "NaN", "NaT", "<NA>"))


def name_key(name: object) -> str:
    """The same for `monthly_charge`, `Monthly Charge` and `MonthlyCharge`."""
    return re.sub("[ _]", "", tidy(str(name)).casefold())


def match_names(names: Sequence[str], labels: Sequence[Any]) -> dict[str, Any]:
    """The label that stands for each of the names that has one. An exact match wins over one by `name_key`."""
    found = {str(label): label for label in labels}
    lacking: dict[str, list[str]] = {}
    for name in names:
        if name not in found:
            lacking.setdefault(name_key(name), []).append(name)
    if lacking:
        taken = set(names)
        spare = {name_key(text): label for text, label in found.items() if text not in taken}
        found |= {alike[0]: spare[key] for key, alike in lacking.items() if key in spare and len(alike) == 1}
    return {name: found[name] for name in names if name in found}
