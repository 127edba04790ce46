"""Finding a column's distinct values, quickly. It is much of the time that training or predicting takes."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

WORTH_TRYING = 10_000  # rows
BLOCK = 65_536  # rows whose scratch arrays stay in the cache
SAMPLE, MOST_VALUES, LONGEST = 256, 100, 16  # rows, values among them, and bytes
SLOT_BITS = 12
ODD = np.uint64(0x9E3779B97F4A7C15)  # a product with it has well mixed high bits
NO_TEXT = 2**64 - 1  # these bytes are not UTF-8
FIRST_BYTES = np.array([2 ** (8 * n) - 1 for n in range(9)], np.uint64)


def factorize(series: pd.Series) -> tuple[np.ndarray, Any]:
    """Each row's index into an array of values, with -1 for a gap. The array may hold unused or repeated values."""
    array = series.array
    if isinstance(array, pd.Categorical):
        return array.codes, array.categories
    if series.dtype == object:
        return _by_address(np.asarray(array))
    if not (isinstance(array.dtype, pd.StringDtype) and array.dtype.storage == "pyarrow"):
        return array.factorize()
    chunks = array.__arrow_array__()
    texts = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
    return (len(texts) >= WORTH_TRYING and _short_texts(texts)) or _by_arrow(texts)


def _by_arrow(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """What pandas does, without the wrapping that takes most of the time on a short column."""
    encoded = texts.dictionary_encode()
    codes = encoded.indices.fill_null(-1) if texts.null_count else encoded.indices
    return codes.to_numpy().astype(np.intp), encoded.dictionary.to_numpy(zero_copy_only=False)


def _by_address(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Text that pandas has parsed repeats a few objects, and their addresses hash several times faster than they do."""
    if len(cells) < WORTH_TRYING or len(set(map(id, cells[:1000]))) > 500:
        return pd.factorize(cells)
    by_address, addresses = pd.factorize(np.frombuffer(cells.tobytes(), np.intp))
    some_row = np.empty(len(addresses), np.intp)
    some_row[by_address] = np.arange(len(cells))
    codes, values = pd.factorize(cells[some_row])
    return codes.take(by_address), values


def _short_texts(texts: pa.Array) -> tuple[np.ndarray, np.ndarray] | None:
    """For a few short values, which are compared as one or two 8-byte words. None if there are many, or long ones.

    A sample's values are put in a small hash table. The rows that are not found there go the usual way.
    """
    sample = texts.take(np.arange(0, len(texts), len(texts) // SAMPLE)).unique().drop_null()
    values = sorted(sample.to_pylist())
    encoded = [value.encode() for value in values]
    longest = max(map(len, encoded), default=0)
    if not 0 < len(values) <= MOST_VALUES or longest > LONGEST or b"\0" in b"".join(encoded):
        return None
    ends = np.frombuffer(texts.buffers()[1], np.int64, len(texts) + 1, 8 * texts.offset)
    letters = np.frombuffer(texts.buffers()[2] or b"", np.uint8)
    n_words = 1 if longest <= 8 else 2

    known = np.array(encoded, f"S{8 * n_words}").view("<u8").reshape(-1, n_words).T
    code_in = np.zeros(2**SLOT_BITS, np.int8)
    code_in[_slots(known)] = np.arange(len(values))
    words_in = np.full((n_words, 2**SLOT_BITS), NO_TEXT, np.uint64)
    words_in[:, _slots(known)] = known[:, code_in[_slots(known)]]

    codes, found = np.empty(len(texts), np.int8), np.empty(len(texts), bool)
    for start in range(0, len(texts), BLOCK):
        rows = slice(start, start + BLOCK)
        words, found[rows] = _words(letters, ends[start : start + BLOCK + 1], n_words)
        slots = _slots(words)
        code_in.take(slots, out=codes[rows], mode="clip")
        for own, expected in zip(words, words_in, strict=True):
            found[rows] &= own == expected.take(slots, mode="clip")
    if texts.null_count:
        gaps = np.flatnonzero(np.asarray(texts.is_null()))
        codes[gaps], found[gaps] = -1, True
    return (codes, np.array(values, object)) if found.all() else _with_others(codes, values, texts, ~found)


def _words(letters: np.ndarray, ends: np.ndarray, n_words: int) -> tuple[list[np.ndarray], Any]:
    """Each text's first bytes, padded with zeros, and whether they say all about it."""
    own, lengths = letters[ends[0] : ends[-1]], ends[1:] - ends[:-1]
    padded = np.concatenate([own, np.zeros(LONGEST, np.uint8)])
    shortest, longest = lengths.min(), lengths.max()
    words = []
    for skip in range(0, 8 * n_words, 8):
        if shortest == longest:  # evenly spaced, so nothing has to be gathered
            word = (
                np.ndarray(len(lengths), "<u8", padded, skip, (longest,)) & FIRST_BYTES[min(max(longest - skip, 0), 8)]
            )
        else:
            at_every_byte: np.ndarray = np.ndarray(len(own) + 1, "<u8", padded, skip, (1,))
            word = at_every_byte[ends[:-1] - ends[0]]
            word &= FIRST_BYTES.take(lengths - skip if skip else lengths, mode="clip")
        words.append(word)
    return words, own.min(initial=1) > 0 and (longest <= 8 * n_words or lengths <= 8 * n_words)


def _slots(words: Any) -> np.ndarray:
    mixed = words[0] * ODD
    for word in words[1:]:
        mixed += word
        mixed *= ODD
    mixed >>= np.uint64(64 - SLOT_BITS)
    return mixed.view(np.int64)


def _with_others(
    codes: np.ndarray, values: list[str], texts: pa.Array, are_others: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    others = texts.filter(are_others).dictionary_encode()
    values = values + others.dictionary.to_pylist()
    codes = codes.astype(np.min_scalar_type(-len(values)))
    codes[are_others] = others.indices.to_numpy() + (len(values) - len(others.dictionary))
    return codes, np.array(values, object)
