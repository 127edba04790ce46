"""Training rows as small whole numbers, which is all that growth sees of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from id3core.data.columns import Column
from id3core.learn.target import AmountTarget, ClassTarget, Target


@dataclass(frozen=True, eq=False)
class Coded:
    """One column. Its codes count its values or bins from 0, and a gap that is not filled takes the next."""

    column: Column
    style: str  # "each", "threshold", "groups", "subsets" or "merged"
    codes: np.ndarray  # (rows,)
    # For exact thresholds, each code is one of these distinct numbers. The column gets its cuts after growth.
    numbers: np.ndarray | None = None
    is_by_hand: bool = False  # whether its cuts are those of an edit

    @cached_property
    def gap_code(self) -> int:
        return self.column.missing_code if self.numbers is None else len(self.numbers)

    @property
    def has_gaps(self) -> bool:
        """Whether some rows have the gap's code."""
        return self.column.fill is None and self.column.gaps > 0

    @cached_property
    def width(self) -> int:
        """How many codes its rows could have."""
        return self.gap_code + self.has_gaps

    @property
    def is_ordered(self) -> bool:
        return self.column.kind != "category" or self.column.ordered


@dataclass(frozen=True, eq=False)
class Encoded:
    coded: tuple[Coded, ...]
    labels: np.ndarray  # codes of classes, or amounts
    n_classes: int  # 0 for an amount
    # A mask of the user's own rows, or None for all. The others are extra rows. They help to score a split, but count
    # towards no node's size, answer or purity.
    is_own: np.ndarray | None = None

    @cached_property
    def target(self) -> Target:
        return ClassTarget(self.labels, self.n_classes) if self.n_classes else AmountTarget(self.labels)

    def row_hashes(self, random: np.random.Generator) -> np.ndarray:
        """Equal for rows with equal codes. Sorting by them gives an order that does not depend on the table's."""
        hashes = np.zeros(len(self.labels), np.uint64)
        for column in self.coded:
            hashes += random.integers(2**63, size=column.gap_code + 1, dtype=np.uint64)[column.codes]
        return hashes
