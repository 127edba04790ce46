"""What growth and pruning work from: encoded rows, their weights, and those that are held back."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from id3core.data.examples import Examples
from id3core.data.splitting.thirds import thirds
from id3core.learn.coded import Encoded
from id3core.learn.count.block import Block
from id3core.learn.count.column_groups import ColumnGroup, column_groups
from id3core.learn.encode import ENCODING_SETTINGS, encode
from id3core.learn.extra.rows import with_extra_rows
from id3core.learn.grow.expansion import Expander
from id3core.learn.split.splitter import Splitter
from id3core.progress import Progress
from id3core.settings import Settings
from id3core.settings.targets import settings_for
from id3core.tree.answering import class_number


class Part(NamedTuple):
    """Some rows, by position."""

    rows: np.ndarray
    weights: np.ndarray | None

    def total(self) -> float:
        return len(self.rows) if self.weights is None else float(self.weights.sum())


@dataclass(frozen=True, eq=False)
class TrainingRows:
    """Settings with the same `preparation` can all grow from one of these. A node's working is redone from it too."""

    examples: Examples
    data: Encoded  # the examples' rows, and then any extra rows
    growing: Part
    held_back: Part | None  # for reduced-error pruning without a validation table
    class_weights: np.ndarray | None

    @cached_property
    def groups(self) -> list[ColumnGroup]:
        return column_groups(self.data.coded, self.data.target.n_channels)

    def splitter(self, settings: Settings, check_in: Callable[[], None] = lambda: None) -> Splitter:
        weights = self.examples.weights
        n_rows = len(self.examples) if weights is None else weights.sum()
        settings = settings_for(self.examples.target_kind, settings)
        return Splitter(self.data, self.groups, settings, self.class_weights, n_rows, check_in)

    def expander(self, settings: Settings, check_in: Callable[[], None]) -> Expander:
        splitter = self.splitter(settings, check_in)
        fewest_rows = max(splitter.min_split, 2 * settings.min_cases)
        if fewest_rows > 1:
            return Expander(splitter, fewest_rows)
        if settings.missing != "share":
            return Expander(splitter, 0)
        # Parts of shared rows keep a node impure, and it would go on being divided without a limit of two rows.
        lightest_row = 1.0 if self.examples.weights is None else self.examples.weights.min()
        return Expander(splitter, 2 * min(lightest_row, 1))

    def roots(self, parts: list[Part]) -> Block:
        """A node for each part."""
        return Block.joined([Block(rows, weights, np.array([len(rows)])) for rows, weights in parts])

    def part(self, rows: np.ndarray) -> Part:
        weights = self.examples.weights
        return Part(rows.astype(np.int32), None if weights is None else weights.take(rows))

    def with_extra_rows(self, settings: Settings, progress: Progress | None) -> Self:
        data = with_extra_rows(self.data, *self.growing, settings, self.class_weights, progress)
        if data is self.data:
            return self
        rows, weights = self.growing
        extra_rows = np.arange(len(self.examples), len(data.labels), dtype=np.int32)
        all_weights = None if weights is None else np.append(weights, np.ones(len(extra_rows)))
        growing = Part(np.append(rows, extra_rows), all_weights)
        return replace(self, data=data, growing=growing)


def preparation(settings: Settings) -> tuple[object, ...]:
    """All that `prepare` reads of the settings."""
    names = (*ENCODING_SETTINGS, "class_weight", "needs_validation", "extra_rows", "extra_labels", "seed")
    return tuple(getattr(settings, name) for name in names)


def prepare(
    examples: Examples, settings: Settings, progress: Progress | None = None, has_validation: bool = False
) -> TrainingRows:
    settings = settings_for(examples.target_kind, settings)
    examples = examples.with_weights_as_rows()
    data = encode(examples, settings)
    growing = Part(np.arange(len(examples), dtype=np.int32), examples.weights)
    held_back = None
    if settings.needs_validation and not has_validation:
        growing, held_back = (Part(*rows) for rows in thirds(examples, settings.seed, data.row_hashes))
    prepared = TrainingRows(examples, data, growing, held_back, class_weights(examples, settings))
    return prepared.with_extra_rows(settings, progress)


def class_weights(examples: Examples, settings: Settings) -> np.ndarray | None:
    """What each class's rows are worth. They are scaled to keep the total of all rows, as pruning counts in rows."""
    if settings.class_weight is None:
        return None
    counts = np.bincount(examples.labels, examples.weights, len(examples.classes))
    if isinstance(settings.class_weight, str):
        return counts.sum() / np.count_nonzero(counts) / np.where(counts > 0, counts, 1)
    weights = np.ones(len(counts))
    for label, weight in settings.class_weight:
        weights[class_number(label, examples.classes, "class_weight")] = weight
    return np.maximum(weights * counts.sum() / (weights @ counts), 1e-6)
