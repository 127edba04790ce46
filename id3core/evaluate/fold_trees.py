"""Growing a tree on each fold's training rows, and sending the fold's test rows through it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

from id3core.data.examples import Examples
from id3core.data.splitting.folds import Fold
from id3core.learn.fit import Grown, grow_each, grow_parts
from id3core.learn.training_rows import preparation, prepare
from id3core.progress import Progress, parts_of
from id3core.settings import Settings

EXTRA_ROWS_COST = 10  # roughly, in trees without them; only the progress bar goes by it


class FoldTree(NamedTuple):
    fold: int
    settings: Settings
    grown: Grown
    test: Examples


def fold_trees(
    examples: Examples,
    folds: Sequence[Fold],
    ways: Sequence[Settings],
    validation: Any,
    shares_encoding: bool,
    progress: Progress | None,
) -> Iterator[FoldTree]:
    """An unpruned tree for each way to grow and each fold. Neighbours in `ways` share what work they can."""
    runs = [list(run) for _, run in groupby(ways, lambda way: (way.exclude, preparation(way)))]
    costs = [len(run) * (EXTRA_ROWS_COST if run[0].extra_rows else 1) for run in runs]
    for run, step in zip(runs, parts_of(progress, costs), strict=True):
        own = _without_columns(examples, run[0].exclude)
        if shares_encoding and not _learns_while_preparing(run[0]):
            yield from _together(own, folds, run, step)
        else:
            yield from _one_by_one(own, folds, run, validation, step)
    if progress:
        progress(1.0)


def _without_columns(examples: Examples, names: Sequence[str]) -> Examples:
    return replace(examples, features=tuple(feature for feature in examples.features if feature.name not in names))


def _learns_while_preparing(settings: Settings) -> bool:
    """Extra rows and MDL bins are made from the target, and rows are held back from each fold's own."""
    return bool(settings.extra_rows) or settings.binning == "mdl" or settings.needs_validation


def _together(
    examples: Examples, folds: Sequence[Fold], ways: list[Settings], progress: Progress | None
) -> Iterator[FoldTree]:
    prepared = prepare(examples, ways[0])
    parts = [prepared.part(train) for train, _ in folds]
    tests = [examples.take(test) for _, test in folds]
    for way, step in zip(ways, parts_of(progress, [1] * len(ways)), strict=True):
        for fold, grown in enumerate(grow_parts(prepared, way, parts, step)):
            yield FoldTree(fold, way, grown, tests[fold])


def _one_by_one(
    examples: Examples, folds: Sequence[Fold], ways: list[Settings], validation: Any, progress: Progress | None
) -> Iterator[FoldTree]:
    for fold, step in enumerate(parts_of(progress, [1] * len(folds))):
        train, test = (examples.take(rows) for rows in folds[fold])
        for way, grown in zip(ways, grow_each(train, ways, step, validation), strict=True):
            yield FoldTree(fold, way, grown, test)
