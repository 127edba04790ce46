"""Text columns: one spelling for each word, and whether a marker such as NA is one of the values."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

_SHORT_WORDS = {"yes", "no", "ok", "on", "up", "ja", "si", "sí", "да"}
_SPACES = str.maketrans("\xa0\u2007\u2009\u202f", "    ", "\u200b\ufeff")


def normalized(text: str) -> str:
    """Without the differences that nobody can see: no-break spaces, and accents stored as separate characters."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_SPACES)


def _key(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().removesuffix(".").split())


def _is_word(text: str) -> bool:
    """In short codes, ratings and genotypes (M, Aa, hId, BBB, AaBb, x7Kq), letter case carries meaning."""
    key = _key(text)
    if key in _SHORT_WORDS:
        return True
    if len(key) <= 4 and not (text.islower() or text.isupper() or text.istitle()):
        return False
    code = re.fullmatch(r"((.)\2+)+[-+\d]?|[a-z]*\d+[a-z][a-z\d]*", key)
    return not code and bool(re.search(r"[^\W\d_]{3}", key))


def merged(counts: dict[str, int]) -> dict[str, str]:
    """The commonest spelling for each other spelling of the same word."""
    groups = defaultdict(list)
    for text in counts:
        groups[_key(text)].append(text)
    changes: dict[str, str] = {}
    for group in groups.values():
        if len(group) > 1 and all(map(_is_word, group)):
            best = min(group, key=lambda text: (-counts[text], text.isupper(), text))
            changes |= {text: best for text in group if text != best}
    return changes


def is_like_codes(marker: str, others: Sequence[str]) -> bool:
    """Whether a marker could be one of the values, as NA is beside EU and APAC, and - is beside +."""
    if marker == "-":
        return "+" in others
    codes = [text for text in others if _key(text) not in _SHORT_WORDS]
    return len(codes) > 1 and all(
        text.isalpha() and text.isupper() and 2 <= len(text) <= 5 for text in [marker, *codes]
    )
