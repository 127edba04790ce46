"""Finding a set of exercises: draw a table, grow its tree, and keep it if the answer is clear and like the others."""

from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from itertools import chain, islice
from random import Random
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd

from id3core.errors import DataError
from id3core.explain.conditions import rule_texts
from id3core.explain.working import Workings
from id3core.model import train
from id3core.progress import Progress
from id3core.settings import defaults_of
from id3core.teach.exercise import Exercise
from id3core.teach.invented import Cells
from id3core.teach.margins import Effort, effort_if_clear, has_tied_leaf
from id3core.tree.fitted import FittedTree
from id3core.tree.tree import Reason

N_PILOTS = 5  # the middle one of the first few sets the work for all
WORK_SLACK = 0.2
FEWEST_SPLITS = 2
MOST_REPEATS_PASSED_OVER = 10  # after so many known trees in a row, new rows with a known tree will do
FIRST_TRIES, TRIES_FOR_EACH = 500, 150
TRIAL_TRIES = 100  # a source that gives its pilots within so many seldom runs dry later

# Why a table is passed over. Each ends a sentence of the refusal.
SEEN = "the same rows had been drawn before"
WRONG_SIZE = "the tree was too small or too large"
PRUNED = "pruning would have changed the tree"
TIED_LEAF = "a leaf's class was a tie"
CLOSE = "two splits scored too nearly alike"
OTHER_WORK = "the work differed from the other exercises'"


class NoClearExercise(DataError):
    """The request is in order, but too few of its tables have one clear tree."""


class Tables(Protocol):
    target: str
    story: str
    n_splits: int | None  # what each tree should have, if that is known beforehand

    def draw(self, random: Random) -> Cells: ...


class Found(NamedTuple):
    exercise: Exercise
    effort: Effort
    rows: bytes  # a digest
    tree: tuple[object, ...]


class ExerciseSearch:
    def __init__(self, tables: Tables, method: str, gaps: bool, random: Random) -> None:
        self._tables, self._method, self._gaps, self._random = tables, method, gaps, random
        self._n_splits = tables.n_splits
        self._kept: list[Found] = []
        self._passed_over: Counter[str] = Counter()
        self._settled_rows: set[bytes] = set()  # kept, or found wanting

    def find(self, n: int, progress: Progress | None) -> list[Exercise]:
        clear = self._clear_ones(n, FIRST_TRIES, progress)
        pilots = list(islice(clear, N_PILOTS))
        if pilots:
            usual = sorted(found.effort for found in pilots)[len(pilots) // 2]
            self._n_splits = usual.splits
            self._keep_alike(chain(pilots, clear), usual, n)
        if len(self._kept) < n:
            raise NoClearExercise(self._refusal(n))
        return [found.exercise for found in self._kept]

    def n_pilots_in_trial(self, progress: Progress | None) -> int:
        return len(list(islice(self._clear_ones(1, TRIAL_TRIES, progress), N_PILOTS)))

    def _keep_alike(self, clear: Iterator[Found], usual: Effort, n: int) -> None:
        n_repeats = 0
        for found in clear:
            if not _is_alike(found.effort, usual):
                self._pass_over(found.rows, OTHER_WORK)
                continue
            n_repeats = n_repeats + 1 if any(found.tree == kept.tree for kept in self._kept) else 0
            if 0 < n_repeats <= MOST_REPEATS_PASSED_OVER or found.rows in self._settled_rows:
                continue
            self._kept.append(found)
            self._settled_rows.add(found.rows)
            if len(self._kept) == n:
                return

    def _clear_ones(self, n: int, first_tries: int, progress: Progress | None) -> Iterator[Found]:
        """Each exercise that is kept earns more tries, so a hopeless request ends soon."""
        n_tries = 0
        while n_tries < first_tries + TRIES_FOR_EACH * len(self._kept):
            n_tries += 1
            if progress:
                progress(len(self._kept) / n)
            cells = self._tables.draw(self._random)
            if self._gaps:
                self._make_gaps(cells)
            rows = _digest(cells)
            found = SEEN if rows in self._settled_rows else self._judged(cells, rows)
            if isinstance(found, str):
                self._pass_over(rows, found)
            else:
                yield found

    def _make_gaps(self, cells: Cells) -> None:
        columns = [column for name, column in cells.items() if name != self._tables.target]
        if not any(None in column for column in columns):
            column = self._random.choice(columns)
            for row in self._random.sample(range(len(column)), 1 + len(column) // 14):
                column[row] = None

    def _judged(self, cells: Cells, rows: bytes) -> Found | str:
        """The exercise, or why it will not do. The cheapest tests come first."""
        target = self._tables.target
        if len(set(cells[target])) < 2:
            return WRONG_SIZE
        exercise = Exercise(pd.DataFrame(cells), target, self._method, self._tables.story)
        # With the method's usual pruning on, so that the answer is the same with pruning as without.
        usual_pruning = {"post_prune": defaults_of(exercise.settings["method"])["post_prune"]}
        fitted = train(exercise.table, target, **exercise.settings | usual_pruning).fitted
        n_splits = int(fitted.tree.is_split.sum())
        if np.isin(fitted.tree.reason, (Reason.POST_PRUNED, Reason.COLLAPSED)).any():
            return PRUNED
        if n_splits < FEWEST_SPLITS or self._n_splits not in (None, n_splits):
            return WRONG_SIZE
        if has_tied_leaf(fitted):
            return TIED_LEAF
        effort = effort_if_clear(Workings(fitted, exercise.table))
        return CLOSE if effort is None else Found(exercise, effort, rows, _shape_of(fitted))

    def _pass_over(self, rows: bytes, why: str) -> None:
        self._settled_rows.add(rows)
        self._passed_over[why] += 1

    def _refusal(self, n: int) -> str:
        commonest = self._passed_over.most_common(1)[0][0]
        return (
            f"Only {len(self._kept)} of {n} exercises could be found. Among the {self._passed_over.total():,} tables "
            f"that would not do, most often {commonest}. Try another number of rows or of numeric columns, "
            "no gaps, or fewer exercises."
        )


def first_fruitful(
    sources: Iterable[Tables], method: str, gaps: bool, random: Random, progress: Progress | None
) -> Tables:
    """The first whose tables are often clear, or else the one that comes nearest."""
    n_clear: dict[Tables, int] = {}
    for tables in sources:
        n_clear[tables] = ExerciseSearch(tables, method, gaps, random).n_pilots_in_trial(progress)
        if n_clear[tables] == N_PILOTS:
            break
    return max(n_clear, key=n_clear.__getitem__)


def _is_alike(effort: Effort, usual: Effort) -> bool:
    has_like_tree = effort.splits == usual.splits and abs(effort.leaves - usual.leaves) <= 1
    return has_like_tree and abs(effort.sums - usual.sums) <= WORK_SLACK * usual.sums


def _shape_of(fitted: FittedTree) -> tuple[object, ...]:
    """Equal for two trees that ask the same and answer the same."""
    leaves = np.flatnonzero(fitted.tree.is_leaf)
    return tuple(zip(rule_texts(fitted, leaves), fitted.tree.answers[leaves].tolist(), strict=True))


def _digest(cells: Cells) -> bytes:
    """Equal for the same rows in any order."""
    rows = sorted(map(repr, zip(*cells.values(), strict=True)))
    return blake2b("".join(rows).encode(errors="backslashreplace"), digest_size=8).digest()
