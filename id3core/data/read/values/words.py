"""Text columns: one spelling for each value, and the spelling that the training table knows."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from id3core.data.matching import match_values

_SHORT_WORDS = {"yes", "no", "ok", "on", "up", "ja", "si", "sí", "да"}
_SPACES = str.maketrans("\xa0\u2007\u2009\u202f", "    ", "\u200b\ufeff")
_compatible = partial(unicodedata.normalize, "NFKC")


def normalized(text: str) -> str:
    """Without the differences that nobody can see: no-break spaces, and accents stored as separate characters."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_SPACES)


def _key(text: str) -> str:
    return " ".join(_compatible(text).casefold().removesuffix(".").split())


def _is_word(text: str) -> bool:
    """In short codes, ratings and genotypes (M, Aa, hId, BBB, AaBb, x7Kq), letter case carries meaning."""
    key = _key(text)
    if key in _SHORT_WORDS:
        return True
    if len(key) <= 4 and not (text.islower() or text.isupper() or text.istitle()):
        return False
    code = re.fullmatch(r"((.)\2+)+[-+\d]?|[a-z]*\d+[a-z][a-z\d]*", key)
    return not code and bool(re.search(r"[^\W\d_]{3}", key))


def merged(
    values: Sequence[str], counts: Callable[[], np.ndarray], fixed: set[str], absent: np.ndarray
) -> dict[str, str]:
    """The commonest spelling for each other spelling of the same word. `fixed` values are never respelled."""
    keys = [_key(value) for value in values]
    if len(set(keys)) == len(keys):
        return {}
    groups = defaultdict(list)
    for at, n in enumerate(counts().tolist()):
        if not absent[at]:
            groups[keys[at]].append((values[at] not in fixed, -n, values[at].isupper(), values[at]))
    changes: dict[str, str] = {}
    for group in groups.values():
        if len(group) > 1 and all(_is_word(spelling[-1]) for spelling in group):
            best = min(group)[-1]
            changes |= {value: best for free, *_, value in group if free and value != best}
    return changes


def respelled(values: Sequence[str], known: Sequence[str], is_target: bool) -> dict[str, str]:
    """The known spelling of each value that has another."""
    matches = match_values([normalized(value) for value in known], map(_compatible, values), loosely=True)
    present = set(known)
    changes = {value: known[at] for value, at in zip(values, matches, strict=True) if at >= 0 and value not in present}
    changes |= _with_lost_zeros(values, known)
    if is_target or present.isdisjoint(values):
        return changes
    # Other codes are spelled as in training, so a code in another case is a new code.
    return {
        old: new for old, new in changes.items() if (_is_word(old) and _is_word(new)) or not _differ_in_case(old, new)
    }


def _with_lost_zeros(values: Sequence[str], known: Sequence[str]) -> dict[str, str]:
    """A spreadsheet that opens and saves a file turns every code such as 007 into 7."""
    if any(len(value) > 1 and value[0] == "0" for value in values):
        return {}
    codes = defaultdict(list)
    for code in filter(str.isdecimal, known):
        codes[code.lstrip("0") or "0"].append(code)
    return {value: codes[value][0] for value in values if len(codes[value]) == 1 and codes[value] != [value]}


def _differ_in_case(one: str, other: str) -> bool:
    one, other = one.removesuffix("."), other.removesuffix(".")
    return one != other and one.casefold() == other.casefold()
