"""What the generated Python reads a column with, if training had only bare numbers there."""

import re
from typing import Any

from id3core.data.written.quantities import MARKERS
from id3core.data.written.text import GAPS, is_empty


def plain_number(cell: Any) -> float | None:
    """None for a gap. Text that is not a bare number raises a ValueError."""
    if isinstance(cell, (int, float)):
        return float(cell)
    text = str(cell).strip()  # by way of its text, a float32 0.3 is 0.3 and not 0.30000001
    if is_empty(cell) or text in GAPS or text.lower() in MARKERS:
        return None
    if not re.fullmatch(r"(?i)[-+]?(([1-9]\d{0,2}(,\d{3})+|\d+)(\.\d*)?|\.\d+)(e[-+]?\d+)?|[-+]?inf(inity)?", text):
        raise ValueError(f"{text!r} is not a number")
    return float(text.replace(",", ""))
