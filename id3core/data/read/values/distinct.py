"""A column as its distinct texts, so that each is looked at once."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress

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
        texts = self.texts[::step] if step > 1 else self.texts
        return list(compress(texts.to_pylist(), ~self.absent[::step]))

    def unread(self, values: np.ndarray | None) -> dict[int, str]:
        """The texts that these values leave out, by their place. Categories leave none out."""
        places = [] if values is None else np.flatnonzero(np.isnan(values) & ~self.absent).tolist()
        return dict(zip(places, self.texts.take(places).to_pylist(), strict=True)) if places else {}

    def is_mostly_unread(self, values: np.ndarray) -> bool:
        """Whether most filled cells have digits but no value. Words alone are only remarks."""
        unread = [at for at, text in self.unread(values).items() if any(map(str.isdigit, text))]
        return bool(unread) and bool(self.counts[unread].sum() > self.counts[~self.absent].sum() / 2)

    def is_varied(self, chosen: np.ndarray) -> bool:
        """Whether these texts differ as measurements do, where labels would repeat."""
        return bool(chosen.sum() > min(max(self.counts[chosen].sum() / 2, 1), 10))


@dataclass
class Guess:
    """A column's rule, with the value of each distinct text unless they are categories. NaN is a text with none."""

    field: Field
    values: np.ndarray | None = None
    question: Question | None = None


def distinct_texts(column: Column, gaps: pa.Array) -> Distinct:
    if _is_all_different(column):
        texts, codes = trimmed(column).combine_chunks(), np.arange(len(column), dtype=np.int32)
    else:
        texts, codes = _encoded(column if pa.types.is_dictionary(column.type) else as_text(column).dictionary_encode())
    return Distinct(texts, codes, flags(pc.is_in(texts, gaps)))


def _is_all_different(column: Column) -> bool:
    """Whether a long column of text is, by a sample, not worth hashing."""
    if len(column) <= MOST_CATEGORIES or column.type != pa.string() or len(column[:100].unique()) < 100:
        return False
    sample = column.filter(np.random.default_rng(0).integers(250, size=len(column), dtype=np.uint8) == 0)
    return len(sample.unique()) == len(sample)


def _encoded(column: Column) -> tuple[pa.Array, np.ndarray]:
    """The distinct texts without padding, and each row's index into them."""
    cells = column.unify_dictionaries().combine_chunks() if column.num_chunks > 1 else column.chunk(0)
    written = pa.concat_arrays([cells.dictionary, pa.array([""])]) if cells.null_count else cells.dictionary
    texts = trimmed(written).dictionary_encode()
    places = texts.indices.to_numpy().astype(np.min_scalar_type(len(texts.dictionary)))
    return texts.dictionary, places.take(cells.indices.fill_null(-1) if cells.null_count else cells.indices)
