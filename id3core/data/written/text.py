"""What all cells share: tidying, gaps, and the names of their columns."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any

GAPS = ("", "?")
_TYPOGRAPHY = str.maketrans("−–—’٫٬", "---'.,", "\u200b\ufeff")


def tidy(text: str) -> str:
    """Without padding, typography, or the apostrophe that keeps a spreadsheet from running the text as a formula."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
        text = re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), text)  # of any script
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
    given = {str(label): label for label in labels}
    found = {name: given.pop(name) for name in names if name in given}
    if given and len(found) < len(names):
        lacking = [name for name in names if name not in found]
        keys, spare = Counter(map(name_key, lacking)), {name_key(text): label for text, label in given.items()}
        found |= {name: spare[key] for name in lacking if (key := name_key(name)) in spare and keys[key] == 1}
    return found
