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
        return list(compress(self.texts[::step].to_pylist(), ~self.absent[::step]))

    def unread(self, values: np.ndarray | None) -> dict[int, str]:
        """The texts that these values leave out, by their place. Categories leave none out."""
        places = [] if values is None else np.flatnonzero(np.isnan(values) & ~self.absent).tolist()
        return dict(zip(places, self.texts.take(places).to_pylist(), strict=True)) if places else {}

    def is_varied(self, chosen: np.ndarray) -> bool:
        """Whether these texts differ as measurements do, where labels would repeat."""
        return bool(chosen.sum() > min(max(self.counts[chosen].sum() / 2, 1), 10))


@dataclass
class Guess:
    """A column's rule, with the value of each distinct text unless they are categories. NaN is a text with none."""

    field: Field
    values: np.ndarray | None = None
    question: Question | None = None


def distinct_texts(column: Column, gaps: set[str]) -> Distinct:
    packed = column if pa.types.is_dictionary(column.type) else as_text(column).dictionary_encode()
    if packed.num_chunks > 1:  # each may have its own dictionary, with codes too narrow for all of them
        packed = packed.cast(pa.dictionary(pa.int32(), pa.string())).unify_dictionaries()
    cells = packed.combine_chunks()
    written = pa.concat_arrays([cells.dictionary, pa.array([""])]) if cells.null_count else cells.dictionary
    texts = trimmed(written).dictionary_encode()  # texts that differ only in padding are one
    places = texts.indices.to_numpy().astype(np.min_scalar_type(len(texts.dictionary)))
    codes = places.take(cells.indices.fill_null(-1) if cells.null_count else cells.indices)
    return Distinct(texts.dictionary, codes, flags(pc.is_in(texts.dictionary, pa.array(list(gaps)))))
