"""From a visitor's choices to a run. Each step is remembered, and is redone only when its own inputs change."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from time import perf_counter
from typing import Any

import pandas as pd

import id3core
from id3app.runs import Plan, Rows, Run, Training
from id3app.sources import Source
from id3app.visit import PastRun, Visit
from id3core.data import spoilers
from id3core.data.cells import kind_of
from id3core.data.read import Reading
from id3core.data.target import guess_target
from id3core.data.target_bins import bin_target

# A table up to this many cells retrains as settings change. Two-way splits and many classes count for more.
QUICK_CELLS = 5_000_000
LONGEST_HISTORY = 50


@dataclass(frozen=True, eq=False)
class Dataset:
    source: Source
    reading: Reading

    @property
    def table(self) -> pd.DataFrame:
        return self.reading.table

    @cached_property
    def kinds(self) -> dict[str, str]:
        return {name: kind_of(pd.Series(dtype=dtype)) for name, dtype in self.table.dtypes.items()}

    @cached_property
    def guessed_target(self) -> str:
        return guess_target(self.table)


def dataset_of(visit: Visit) -> Dataset:
    source = visit.source
    return visit.remember("dataset", source, lambda: Dataset(source, source.read()))


def spoilers_of(visit: Visit, dataset: Dataset, target: str) -> dict[Any, str]:
    return visit.remember("spoilers", (dataset.source, target), lambda: spoilers.left_out(dataset.table, target))


def plan_of(visit: Visit, dataset: Dataset) -> Plan:
    """The visitor's choices, less any that name a column which this table does not have."""
    kinds = dataset.kinds
    target = visit.target if visit.target is not None and visit.target in kinds else dataset.guessed_target
    wanted_out = spoilers_of(visit, dataset, target) if visit.left_out is None else visit.left_out
    left_out = tuple(name for name in wanted_out if name in kinds and name != target)
    usable = kinds.keys() - {target, *left_out}
    cuts = [(name, cuts) for name, cuts in visit.settings.cuts if name in usable and kinds[name] != "category"]
    target_classes = visit.target_classes if kinds[target] != "category" else None
    testing = visit.testing if visit.testing.method == "file" else replace(visit.testing, source=None)
    plan = Plan(dataset.source, target, target_classes, left_out, visit.settings.but(cuts=cuts), testing)
    stack = visit.edit_stack(plan)
    if visit.settings.edits:  # from a link
        stack.append(visit.settings.edits)
        visit.change(edits=())
    return replace(plan, settings=plan.settings.but(edits=stack[-1]))


def is_quick(visit: Visit, dataset: Dataset, plan: Plan) -> bool:
    n_classes = plan.target_classes or visit.remember(
        "classes", (plan.source, plan.target), lambda: min(dataset.table[plan.target].nunique(), 100)
    )
    two_way = plan.settings.binning == "threshold" or plan.settings.category_splits == "groups"
    cells = (len(dataset.table) + plan.settings.extra_rows) * dataset.table.shape[1]
    return cells * max(1, n_classes / 8) * (4 if two_way else 1) <= QUICK_CELLS


def train(visit: Visit, dataset: Dataset, plan: Plan, progress: Callable[[float], None]) -> None:
    rows_key = (plan.source, plan.target, plan.target_classes, plan.testing, plan.settings.seed)
    rows = visit.remember("rows", rows_key, lambda: _rows(visit, dataset, plan))
    default_out = visit.remember("default out", rows_key, lambda: set(spoilers.left_out(rows.train, plan.target)))
    settings = plan.settings
    if default_out != set(plan.left_out):
        unused = {plan.target, *plan.left_out}
        settings = settings.but(features=[name for name in dataset.kinds if name not in unused])
    start = perf_counter()
    model = id3core.train(rows.train, plan.target, progress=progress, **settings.changed())
    training = Training(plan, dataset.table, rows, model, perf_counter() - start)
    figures = {
        "Test": None if training.tested_on_training_rows else training.on_test.accuracy,
        "Training": training.on_training.accuracy,
        "Nodes": model.n_nodes,
        "Leaves": model.n_leaves,
    }
    visit.run = Run(plan.source.file.name, model, training)
    # Runs on an earlier upload go, since each would keep that file in memory.
    kept = [past for past in visit.history if past.plan != plan and past.plan.source.file == plan.source.file]
    visit.history = [*kept, PastRun(plan, figures)][-LONGEST_HISTORY:]


def open_model(visit: Visit) -> None:
    file = visit.source.file
    visit.run = visit.remember("model", file, lambda: Run(file.name, id3core.load(file.open()), None))


def _rows(visit: Visit, dataset: Dataset, plan: Plan) -> Rows:
    table, testing, seed = _with_classes(dataset.table, plan, dataset.table), plan.testing, plan.settings.seed
    if testing.method == "training":
        return Rows(table, table, ())
    if testing.method == "file":
        reading = _test_reading(plan, dataset.table)
        return Rows(table, reading.table, (f"Test file: {reading.summary}", *reading.notes))
    if visit.remember("labelled", (plan.source, plan.target), table[plan.target].count) < 2:
        raise id3core.DataError("Fewer than two rows have a class, so none can be held out. Test on the training rows.")
    if testing.method == "balanced":
        split = id3core.balanced_split(table, plan.target, seed=seed)
    else:
        split = id3core.holdout(table, plan.target, test_share=testing.percent / 100, seed=seed)
    return Rows(split.train, split.test, tuple(split.notes))


def _test_reading(plan: Plan, whole: pd.DataFrame) -> Reading:
    if plan.testing.source is None:
        raise id3core.DataError("Upload a test file in the sidebar, or choose another way to test.")
    try:
        return _read_like(plan.testing.source, plan, whole)
    except id3core.DataError as error:
        raise id3core.DataError(f"In the test file: {error}") from error


def read_to_score(source: Source, run: Run) -> Reading:
    if run.training and run.training.plan.target_classes:
        return _read_like(source, run.training.plan, run.training.table)
    return source.read(run.model)


def _read_like(source: Source, plan: Plan, whole: pd.DataFrame) -> Reading:
    """A second file, with the training table's kinds and classes."""
    like = whole.copy(deep=False)
    like.attrs = like.attrs | {"target": plan.target}
    reading = source.read(like)
    return replace(reading, table=_with_classes(reading.table, plan, whole))


def _with_classes(table: pd.DataFrame, plan: Plan, whole: pd.DataFrame) -> pd.DataFrame:
    if plan.target_classes is None or plan.target not in table:
        return table
    return bin_target(table, plan.target, plan.target_classes, like=whole)
