"""Wording that messages, exports and the dashboard share."""

import math
from collections.abc import Iterable, Sequence

PLURALS = {"leaf": "leaves", "class": "classes", "branch": "branches", "category": "categories"}
SMALLEST_P = 1e-300


def amount(number: float, places: int = 2) -> str:
    """A number of rows, which weights can make a fraction: "2,000", "15.27", and "0.004" rather than "0"."""
    if number == int(number):
        return f"{int(number):,}"
    if 1e-9 < abs(number) < 10.0**-places:
        return f"{number:.1g}"
    rounded = round(number * (1 + 1e-15), places)  # a half goes up, as it does by hand and in the explorer
    return f"{rounded + 0.0:,.{places}f}".rstrip("0").rstrip(".")


def count(number: float, noun: str) -> str:
    """As in "1 row", "15.27 rows" and "2,000 rows"."""
    shown = amount(number)
    return f"{shown} {noun if shown == '1' else PLURALS.get(noun, f'{noun}s')}"


def listed(items: Sequence[object], last: str = "and", most: int | None = None) -> str:
    """As in "a, b and c", or past `most` items, "a, b and 7 more"."""
    texts = [str(item) for item in items[:most]]
    if len(items) > len(texts):
        texts.append(f"{len(items) - len(texts):,} more")
    return f"{', '.join(texts[:-1])} {last} {texts[-1]}" if len(texts) > 1 else "".join(texts)


def class_name(label: object) -> str:
    """For a class that stands beside figures, where one such as 1 would read as another figure: "class 1"."""
    return f"class {label}" if str(label).lstrip("-+.")[:1].isdigit() else str(label)


def sentences(texts: Iterable[str]) -> str:
    """Those that are not empty, as a paragraph."""
    return " ".join(filter(None, texts))


def p_text(p: float) -> str:
    """As in "p = 0.170" and "p = 2.1e-07". A p that is too small for a float is not called zero."""
    return f"p = {log_p_text(math.log(p))}" if p >= SMALLEST_P else f"p < {SMALLEST_P:g}"


def log_p_text(log_p: float) -> str:
    """A probability from its natural logarithm, however small: "0.170" or "3.5e-812"."""
    if log_p >= math.log(0.001):
        return f"{math.exp(log_p):#.3g}"
    if log_p == -math.inf:
        return f"under {SMALLEST_P:g}"
    exponent, fraction = divmod(log_p / math.log(10), 1)
    digits, _, carry = f"{10**fraction:.1e}".partition("e")
    return f"{digits}e{int(exponent) + int(carry):03d}"
