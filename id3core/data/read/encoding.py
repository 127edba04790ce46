"""From bytes to UTF-8 text. chardet names the encoding, and where it is unsure the user is asked."""

import codecs
import io
import re
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from id3core.data.read.grid import shown
from id3core.data.read.questions import Choice, Question
from id3core.data.read.source import SAVE_AS
from id3core.errors import DataError

# What Excel, Notepad and Unix tools write, the commonest first. Rarer encodings mostly attract wrong guesses.
ENCODINGS = {
    **dict.fromkeys(("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"), "Unicode"),
    **{"cp1252": "Western European", "cp1250": "Central European", "cp1251": "Cyrillic", "cp1253": "Greek"},
    **{"cp1254": "Turkish", "cp1255": "Hebrew", "cp1256": "Arabic", "cp1257": "Baltic", "cp874": "Thai"},
    **{"cp932": "Japanese", "cp949": "Korean", "gb18030": "Simplified Chinese", "big5hkscs": "Traditional Chinese"},
    **{"mac-roman": "Western European, old Mac", "cp850": "Western European, DOS"},
}
# In the Asian encodings, a letter's later bytes can be those of digits and signs.
_ACCENTED_WORD = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][0-9@-\xff]*")
_BLOCK = 1 << 16
_SURE = 0.05  # chardet's confidence in a few words is low even when it is right
_RARITY = {"mac-roman": 0.6, "cp850": 0.6}  # they go first only where they fit clearly better
_MOST_CHOICES = 5
UNREADABLE = "\ufffd"


@dataclass
class Text:
    data: bytes  # UTF-8, without a byte order mark
    encoding: str
    questions: list[Question]
    losses: list[str]


def decode(data: bytes, asked: str | None = None, known: str | None = None) -> Text:
    """`known` is the training file's encoding, which settles a doubt if it is among the choices."""
    encoding, questions = (asked.lower(), []) if asked else _guess(data, known)
    if encoding == "utf-8" and _is_utf8(data):
        return Text(data.removeprefix(codecs.BOM_UTF8), encoding, questions, [])
    try:
        # In blocks, because Python's text can take four times the bytes of the file.
        text = io.TextIOWrapper(io.BytesIO(data), encoding, "replace", newline="")
        data = b"".join(map(str.encode, iter(partial(text.read, _BLOCK), ""))).removeprefix(codecs.BOM_UTF8)
    except (LookupError, UnicodeError):
        raise DataError(f"The file cannot be read as {encoding!r}. Try utf-8, cp1252 or utf-16.") from None
    if (at := data.find(UNREADABLE.encode())) < 0:
        return Text(data, encoding, questions, [])
    line = data.count(b"\n", 0, at) + 1
    if asked and not _mostly_readable(b" ".join(_accented_words(data)).decode(errors="replace")):
        raise DataError(f"Line {line:,} is not {encoding} text. Choose another encoding.")
    return Text(data, encoding, questions, [unreadable_note(line, encoding)])


def unreadable_note(line: int, encoding: str) -> str:
    return f"Line {line:,} is not {encoding} text. Each byte that is no letter became {UNREADABLE}."


def _guess(data: bytes, known: str | None) -> tuple[str, list[Question]]:
    import chardet

    words = _accented_words(data)
    # Digits and repeats mislead chardet. Zero bytes do not: they show UTF-16, or that the file is not text.
    sample = data[:_BLOCK] if b"\0" in data[:1000] else b" ".join([*words, b""])
    ranking = chardet.detect_all(sample, ignore_threshold=True, compat_names=False, include_encodings=ENCODINGS)
    if ranking[0]["encoding"] is None:
        raise DataError(f"The file is not a table: it holds binary data. {SAVE_AS} If it is text, set its encoding.")
    confidence = {guess["encoding"]: guess["confidence"] for guess in ranking}
    odds = {name: round(confidence[name] * _RARITY.get(name, 1), 2) for name in ENCODINGS if name in confidence}
    names = sorted(odds, key=lambda name: -odds[name])
    if len(names) > 1 and _mostly_readable(sample.decode(errors="replace")):
        names.insert(0, "utf-8")  # but for a stray byte, which rules it out for chardet
    best, *rivals = _differing(names, sample)
    if not rivals or confidence.get(best, 0) > max(_SURE, 2 * confidence[rivals[0]]):
        return best, []
    if known and known in names:
        return known, []
    offered = [best, *rivals][:_MOST_CHOICES]
    telling = b" ".join(sorted(words[:100], key=lambda word: -len(_differing(offered, word)))[:2])
    choices = tuple(Choice(ENCODINGS[name], name, shown(telling.decode(name, "replace"))) for name in offered)
    return best, [
        Question(
            "The file does not name its encoding, and its letters can be read in several ways.", "encoding", choices
        )
    ]


def _accented_words(data: bytes) -> list[bytes]:
    """The first different words that hold more than ASCII, however far down they start."""
    starts = np.arange(0, len(data), _BLOCK)
    accented = starts[np.maximum.reduceat(np.frombuffer(data, np.uint8), starts) > 127]
    lines = (data[data.rfind(b"\n", 0, at) + 1 : data.find(b"\n", at + _BLOCK) + 1 or None] for at in accented[:2])
    return list(dict.fromkeys(_ACCENTED_WORD.findall(b"".join(lines))))


def _differing(encodings: list[str], sample: bytes) -> list[str]:
    """The first encoding for each way to read the sample."""
    first: dict[str, str] = {}
    for name in encodings:
        first.setdefault(sample.decode(name, "replace"), name)
    return list(first.values())


def _mostly_readable(text: str) -> bool:
    n_accents = len(text) - len(text.encode("ascii", "ignore"))
    return text.count(UNREADABLE) <= n_accents / 2


def _is_utf8(data: bytes) -> bool:
    """Arrow checks in place, where decoding would copy the whole file twice."""
    buffers = [None, pa.py_buffer(np.array([0, len(data)])), pa.py_buffer(data)]
    try:
        pa.Array.from_buffers(pa.large_string(), 1, buffers).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True
