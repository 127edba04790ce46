"""Growing many settings' trees on the same folds, and sending each fold's test rows through them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from id3core.data.examples import Examples
from id3core.evaluate.folds import Fold
from id3core.learn.fit import Grown, grow_each, grow_parts, route_examples
from id3core.learn.training_rows import preparation, prepare
from id3core.progress import Progress, parts_of
from id3core.settings import Settings
from id3core.tree.counts import NodeCounts

EXTRA_ROWS_COST = 10  # roughly, in trees without them; only the progress bar goes by it


class FoldTree(NamedTuple):
    fold: int
    grower: int
    grown: Grown
    passing: NodeCounts  # the worth of the test rows that pass through each node


@dataclass(frozen=True)
class Ground:
    """The rows that trees are compared on."""

    examples: Examples
    worth: np.ndarray | None  # how much each row counts when it is tested; None for 1
    validation: Any = None  # a table for reduced-error pruning
    # Fills and cuts come from all the rows. They owe nothing to the classes, so this is fair for choosing among trees.
    shares_encoding: bool = False

    def total(self, rows: np.ndarray) -> float:
        return len(rows) if self.worth is None else float(self.worth[rows].sum())

    def effective_rows(self, folds: Sequence[Fold]) -> float:
        """How many rows of equal worth would test as steadily as these folds do."""
        rows = np.concatenate([test for _, test in folds])
        return len(rows) if self.worth is None else self.total(rows) ** 2 / float(np.square(self.worth[rows]).sum())

    def trees(
        self, folds: Sequence[Fold], growers: Sequence[Settings], progress: Progress | None
    ) -> Iterator[FoldTree]:
        tests = [self.examples.take(test) for _, test in folds]
        groups = [list(group) for _, group in groupby(range(len(growers)), lambda at: preparation(growers[at]))]
        steps = parts_of(progress, [_cost_of([growers[at] for at in group]) for group in groups])
        for group, step in zip(groups, steps, strict=True):
            alike = [growers[at] for at in group]
            grow = self._together if self._can_share(alike[0]) else self._one_by_one
            for fold, at, grown in grow(folds, alike, step):
                worth = None if self.worth is None else self.worth[folds[fold][1]]
                passing = grown.fitted.tree.counted(
                    route_examples(grown.fitted, tests[fold]), tests[fold].labels, worth
                )
                yield FoldTree(fold, group[at], grown, passing)
        if progress:
            progress(1.0)

    def _can_share(self, settings: Settings) -> bool:
        """Extra rows and MDL bins are made from the classes, and rows are held back from each fold's own."""
        return self.shares_encoding and not (
            settings.extra_rows or settings.binning == "mdl" or settings.needs_validation
        )

    def _together(
        self, folds: Sequence[Fold], growers: list[Settings], progress: Progress | None
    ) -> Iterator[tuple[int, int, Grown]]:
        prepared = prepare(self.examples, growers[0])
        parts = [prepared.part(train) for train, _ in folds]
        for at, step in enumerate(parts_of(progress, [1] * len(growers))):
            for fold, grown in enumerate(grow_parts(prepared, growers[at], parts, step)):
                yield fold, at, grown

    def _one_by_one(
        self, folds: Sequence[Fold], growers: list[Settings], progress: Progress | None
    ) -> Iterator[tuple[int, int, Grown]]:
        for fold, step in enumerate(parts_of(progress, [1] * len(folds))):
            for at, grown in enumerate(grow_each(self.examples.take(folds[fold][0]), growers, step, self.validation)):
                yield fold, at, grown


def _cost_of(growers: Sequence[Settings]) -> int:
    return sum(EXTRA_ROWS_COST if settings.extra_rows else 1 for settings in growers)
