"""A column as its distinct texts, so that each is looked at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from id3core.data.read.grid import Column, as_text, flags, trimmed
from id3core.data.read.questions import Question
from id3core.data.schema import Field

MOST_CATEGORIES = 50_000
_SAMPLE = 500


@dataclass
class Distinct:
    texts: pa.Array
    codes: np.ndarray  # for each row an index into `texts`
    absent: np.ndarray  # for each text, whether it means missing

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.texts))

    @cached_property
    def sample(self) -> list[str]:
        """The texts that a rule is inferred from: all of them, or some hundreds from all over the column."""
        step = len(self.texts) // _SAMPLE + 1
        return [
            text for text, gone in zip(self.texts[::step].to_pylist(), self.absent[::step], strict=True) if not gone
        ]

    def is_varied(self, chosen: np.ndarray) -> bool:
        """Whether these texts differ as measurements do, where labels would repeat."""
        return bool(chosen.sum() > np.clip(self.counts[chosen].sum() / 2, 1, 10))


@dataclass
class Guess:
    """A column's rule, with the value of each distinct text unless they are categories. NaN is a text with none."""

    field: Field
    values: np.ndarray | None = None
    question: Question | None = None


def distinct_texts(column: Column, missing: frozenset[str]) -> Distinct:
    if _is_all_different(column):
        texts, codes = trimmed(column).combine_chunks(), np.arange(len(column), dtype=np.int32)
    else:
        texts, codes = _encoded(column if pa.types.is_dictionary(column.type) else as_text(column).dictionary_encode())
    return Distinct(texts, codes, flags(pc.is_in(texts, pa.array(list(missing)))))


def _is_all_different(column: Column) -> bool:
    """Whether a long column of text is, by a sample, not worth hashing."""
    if len(column) <= MOST_CATEGORIES or column.type != pa.string() or pc.count_distinct(column[:100]).as_py() < 100:
        return False
    sample = column.filter(np.random.default_rng(0).integers(250, size=len(column), dtype=np.uint8) == 0)
    return bool(pc.count_distinct(sample).as_py() == len(sample))


def _encoded(column: Column) -> tuple[pa.Array, np.ndarray]:
    """The distinct texts without padding, and each row's index into them. Chunks may have their own dictionaries."""
    chunks = column.chunks
    shared = all(chunk.dictionary.equals(chunks[0].dictionary) for chunk in chunks[1:])
    dictionaries = [as_text(chunk.dictionary) for chunk in (chunks[:1] if shared else chunks)]
    every = trimmed(
        pa.concat_arrays([*dictionaries, pa.array([""])] if column.null_count else dictionaries)
    ).dictionary_encode()
    places = every.indices.to_numpy().astype(np.min_scalar_type(len(every.dictionary)))
    codes, start = [], 0
    for chunk in chunks:
        indices = chunk.indices
        if indices.null_count:
            indices = indices.cast(pa.int32()).fill_null(len(places) - start - 1)
        codes.append(places[start:].take(indices.to_numpy()))
        start += 0 if shared else len(chunk.dictionary)
    return every.dictionary, np.concatenate(codes)
