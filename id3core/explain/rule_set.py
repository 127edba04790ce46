"""Which branches make up each of a tree's rules, and which rule a row meets."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from id3core.explain.conditions import ALL_ROWS, Wording
from id3core.tree.branches import MOST_EMPTY, Branch, Branches, Runs, holds, joined, rule_numbers
from id3core.tree.fitted import FittedTree

NO_RULE = -1


class Ending(NamedTuple):
    """The last step of a rule: one or more branches of a split, under which every node gives one class."""

    number: int
    split: int  # -1 when the whole tree gives one class
    runs: Runs
    children: tuple[int, ...]
    empty: Runs  # the codes among `runs` that have no child

    @property
    def answering(self) -> int:
        return self.children[0] if self.children else self.split


class RuleSet:
    """One rule per leaf, depth first, and then the empty branches, so that showing those renumbers nothing.

    `merge` joins siblings that give one class, level after level. A merged rule keeps its lowest number.
    """

    def __init__(self, fitted: FittedTree, merge: bool = False) -> None:
        self._fitted = fitted
        self.endings = sorted(_endings(fitted, merge), key=lambda ending: ending.number)

    def __len__(self) -> int:
        return len(self.endings)

    @cached_property
    def of_node(self) -> np.ndarray:
        """(nodes,) The place in `endings` of the rule that covers each node, or NO_RULE above the rules' ends."""
        tree, endings = self._fitted.tree, self.endings
        places = np.full(len(tree), NO_RULE)
        children = [child for ending in endings for child in ending.children]
        places[children] = np.repeat(np.arange(len(endings)), [len(ending.children) for ending in endings])
        for level in tree.levels[1:]:
            places[level] = np.maximum(places[level], places[tree.parent[level]])
        return places

    def of_rows(self, rows: pd.DataFrame, stops: np.ndarray) -> np.ndarray:
        """The place in `endings` of the rule that each row meets, or NO_RULE. `stops` is from `route`."""
        fitted = self._fitted
        places = self.of_node[stops]
        stuck = (places == NO_RULE) & (fitted.n_empty_branches[stops] > 0)
        if not stuck.any():
            return places
        empty: dict[int, list[tuple[int, Runs]]] = {}
        for place, ending in enumerate(self.endings):
            if ending.empty:
                empty.setdefault(ending.split, []).append((place, ending.empty))
        asked, labels = fitted.tree.column[stops], fitted.find_columns(rows)
        for index in np.unique(asked[stuck]):
            column, here = fitted.columns[index], stuck & (asked == index)
            codes = column.encode(rows[labels[column.name]][here])
            places[here] = [
                next((place for place, runs in empty[node] if holds(runs, code)), NO_RULE)
                for node, code in zip(stops[here].tolist(), codes.tolist(), strict=True)
            ]
        return places

    def per_rule(self, per_node: np.ndarray) -> np.ndarray:
        """An amount at each node, summed over each rule's leaves."""
        leaves = self._fitted.tree.is_leaf
        return np.bincount(self.of_node[leaves], per_node[leaves], len(self)).astype(per_node.dtype)

    def leaves(self, ending: Ending) -> tuple[int, ...]:
        branches, found, waiting = Branches.of(self._fitted), [], [*reversed(ending.children)]
        while waiting:
            if branches.is_split[node := waiting.pop()]:
                waiting.extend(reversed(branches.children(node)))
            else:
                found.append(node)
        return tuple(found)

    def texts(self, endings: list[Ending], most_values: int | None = None) -> list[str]:
        if endings[0].split < 0:
            return [ALL_ROWS]
        wording = Wording(self._fitted, most_values)
        above = wording.rules([ending.split for ending in endings])
        return [
            str(wording.after(above[split], split, Branch(children[0] if children else None, runs)))
            for _, split, runs, children, _ in endings
        ]


def _endings(fitted: FittedTree, merge: bool) -> Iterator[Ending]:
    tree, branches = fitted.tree, Branches.of(fitted)
    splits = _mixed(fitted) if merge else tree.is_split
    if not splits[0]:
        yield Ending(1, -1, (), (0,), ())
    goes_on, answers, numbers = splits.tolist(), tree.answers.tolist(), rule_numbers(tree).tolist()
    n_empty = np.where(fitted.n_empty_branches > MOST_EMPTY, 1, fitted.n_empty_branches)
    first_empty = tree.is_leaf.sum() + 1 + n_empty.cumsum() - n_empty
    for split, next_empty in zip(np.flatnonzero(splits).tolist(), first_empty[splits].tolist(), strict=True):
        own = []
        for child, runs in branches.at(split):
            if child is None:
                own.append(Ending(next_empty, split, runs, (), runs))
                next_empty += 1
            elif not goes_on[child]:
                own.append(Ending(numbers[child], split, runs, (child,), ()))
        if merge and fitted.n_empty_branches[split] > MOST_EMPTY:
            yield own.pop()  # merged with others, all of its values would have to be named
        yield from _merged(own, answers) if merge else own


def _merged(siblings: list[Ending], answers: list[int]) -> Iterator[Ending]:
    groups: dict[int, list[Ending]] = {}
    for ending in siblings:
        groups.setdefault(answers[ending.answering], []).append(ending)
    for group in groups.values():
        yield Ending(
            min(ending.number for ending in group),
            group[0].split,
            joined(run for ending in group for run in ending.runs),
            tuple(child for ending in group for child in ending.children),
            joined(run for ending in group for run in ending.empty),
        )


def _mixed(fitted: FittedTree) -> np.ndarray:
    """(nodes,) Where some node below gives another class."""
    tree = fitted.tree
    changes = tree.live & (tree.answers != tree.answers[np.maximum(tree.parent, 0)])
    return tree.summed_upwards(changes.astype(np.int64)) > changes
