"""Invented tables: rows are dealt at random, and a hidden tree gives them their classes or amounts."""

from dataclasses import dataclass
from random import Random
from typing import Any

import pandas as pd

from id3core.data.target import is_measurement
from id3core.teach.methods import TaughtMethod
from id3core.teach.stories import CLASSES, STORIES

N_COLUMNS = 4
FEWEST_IN_A_SPLIT = 5  # with fewer rows, some other column would usually divide them as well
TRIES_AT_A_TREE = 50
Cells = dict[str, list[Any]]  # a table by its columns, with None for a gap


@dataclass
class _Leaf:
    rows: list[int]
    depth: int
    level: float  # from 0 to 1: its class, or where its amounts lie in their range


class InventedTables:
    def __init__(self, method: TaughtMethod, n_rows: int, n_numeric: int, random: Random) -> None:
        self._method, self._n_rows = method, n_rows
        self._story = story = random.choice(STORIES)
        self._numbers = dict(list(story.numbers.items())[:n_numeric])
        self._categories = dict(list(story.categories.items())[n_numeric // 2 :][: N_COLUMNS - n_numeric])
        self._is_amount = method.target_kind == "amount"
        self.target = story.amount_target if self._is_amount else story.class_target
        meaning = story.amount_meaning if self._is_amount else story.class_meaning
        self.story = f"{story.rows} {self.target} says {meaning}."
        self.n_splits: int | None = self._splits_that_fit()

    def draw(self, random: Random) -> Cells:
        cells = {name: self._dealt(values, random) for name, values in (self._categories | self._numbers).items()}
        targets: list[Any] = [None] * self._n_rows
        for leaf in self._hidden_leaves(cells, random):
            for row in leaf.rows:
                targets[row] = self._amount(leaf.level, random) if self._is_amount else CLASSES[round(leaf.level)]
        if self._is_amount and not is_measurement(pd.Series(targets)):
            return self.draw(random)  # or the dashboard would take the table's amounts for classes
        return cells | {self.target: targets}

    def _splits_that_fit(self) -> int:
        if self._method.settings["method"] == "c4.5":  # its pruning cuts any split of a few rows
            return 2 if self._n_rows < 18 else 3
        if self._n_rows < 13:
            return 2
        return 3 if self._n_rows < 18 or self._is_amount else 4

    def _dealt(self, values: tuple[Any, ...], random: Random) -> list[Any]:
        """From a pack with a few cards to spare, so that the values are about as common as each other."""
        pack = list(values) * (self._n_rows // len(values) + 2)
        return random.sample(pack, self._n_rows)

    def _hidden_leaves(self, cells: Cells, random: Random) -> list[_Leaf]:
        """A try costs far less than growing a tree, so several are made at one with all its splits."""
        for _ in range(TRIES_AT_A_TREE):
            leaves = [_Leaf(list(range(self._n_rows)), 0, 0.5)]
            if all(self._split_one(leaves, cells, random) for _ in range(self.n_splits or 0)):
                break
        return leaves

    def _split_one(self, leaves: list[_Leaf], cells: Cells, random: Random) -> bool:
        """Puts some leaf's children in its place, if two of them get more than one row."""
        deepest = self._method.settings.get("max_depth")
        large = [leaf for leaf in leaves if len(leaf.rows) >= FEWEST_IN_A_SPLIT and leaf.depth != deepest]
        if not large:
            return False
        parent = random.choice(large)
        children = self._children(parent, random.choice(list(cells)), cells, random)
        if sum(len(child.rows) > 1 for child in children) < 2:
            return False
        leaves.remove(parent)
        leaves += children
        return True

    def _children(self, parent: _Leaf, name: str, cells: Cells, random: Random) -> list[_Leaf]:
        values = sorted({cells[name][row] for row in parent.rows})
        if len(values) < 2:
            return []
        groups = self._groups(name, values, random)
        levels = self._levels(parent, len(groups), random)
        return [
            _Leaf([row for row in parent.rows if cells[name][row] in group], parent.depth + 1, level)
            for group, level in zip(groups, levels, strict=True)
        ]

    def _groups(self, name: str, values: list[Any], random: Random) -> list[list[Any]]:
        if name in self._categories:
            if not self._method.splits_in_two:
                return [[value] for value in values]
            random.shuffle(values)
        n_first = random.randrange(1, len(values))
        return [values[:n_first], values[n_first:]]

    def _levels(self, parent: _Leaf, n_children: int, random: Random) -> list[float]:
        """One is high and one is low. Amounts move less at each depth, so that the first split matters most."""
        ways = [-1, 1, *(random.choice((-1, 1)) for _ in range(n_children - 2))]
        random.shuffle(ways)
        if self._is_amount:
            return [parent.level + way * random.uniform(0.15, 0.3) / (parent.depth + 1) for way in ways]
        return [float(way > 0) for way in ways]

    def _amount(self, level: float, random: Random) -> int:
        low, high = self._story.amount_range
        return round(low + (high - low) * (level + random.uniform(-0.06, 0.06)))
