"""From a visitor's choices to a plan and its rows. Each step is remembered, and redone only when its inputs change."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import pandas as pd

from id3app.host import needs
from id3app.host.admission import admitted
from id3app.state.sources import Dataset, Source, naming
from id3app.state.visit import Visit
from id3core import DataError, Settings
from id3core.data import advice, screening
from id3core.data.examples import target_kind_of
from id3core.data.labels import TargetKind
from id3core.data.read import Reading
from id3core.data.target import check_target
from id3core.run.parts import Parts, divide
from id3core.run.plan import Plan
from id3core.settings import AUTO
from id3core.settings.switches import without_idle

# A table up to this many cells retrains as settings change. Two-way splits and many classes count for more.
QUICK_CELLS = 5_000_000
SUMS_FOR_AN_AMOUNT = 3
MOST_REMARKED_COLUMNS = 500

Judge = Callable[[pd.DataFrame, str | None], dict[Any, str]]


class Unmet(DataError):
    """Training waits for something that the visitor has yet to give."""


class TargetWanted(DataError):
    """Training waits to be told what to predict."""


class MeasuredTarget(DataError):
    """The target holds dates, which must be cut into ranges or declared as codes."""


def dataset_of(visit: Visit) -> Dataset:
    assert visit.work.dataset is not None
    return visit.work.dataset


def target_of(visit: Visit) -> str:
    dataset, target = dataset_of(visit), visit.choices.target
    return target if target is not None and target in dataset.kinds else dataset.target_guess.name


def is_target_open(visit: Visit) -> bool:
    """Whether the visitor has yet to say what to predict, and the table does not show it."""
    dataset = dataset_of(visit)
    return visit.choices.target not in dataset.kinds and not dataset.target_guess.is_sure


def plan_of(visit: Visit) -> Plan:
    """The visitor's choices, less any that name a column which the table does not have at present."""
    return _rows_plan(visit).but(settings=without_idle(_settings(visit)))


def left_out(visit: Visit) -> tuple[str, ...]:
    """The columns that the tree may not ask about, apart from the target and the weights."""
    settings, wanted = visit.settings, visit.choices.left_out
    if wanted is None or not dataset_of(visit).kinds.keys() >= set(wanted):
        unlisted = spoiling(visit) if settings.features is None else set(features(visit)) - set(settings.features)
        wanted = (*unlisted, *settings.exclude)
    else:  # the list may be older than the group
        wanted = (*wanted, *naming_groups(visit))
    unused = set(wanted)
    return tuple(name for name in features(visit) if name in unused)


def features(visit: Visit) -> list[str]:
    """The columns that a tree could ask about."""
    others = (target_of(visit), visit.settings.weights)
    return [name for name in dataset_of(visit).kinds if name not in others]


def kinds_in_use(visit: Visit) -> set[str]:
    """The kinds of the columns that the tree may ask about."""
    kinds, unused = dataset_of(visit).kinds, set(left_out(visit))
    return {kinds[name] for name in features(visit) if name not in unused}


def spoiling(visit: Visit) -> dict[Any, str]:
    """The columns that training leaves out unless it is told otherwise, each with its reason."""
    reasons = dataset_of(visit).ignored | _about_columns(visit, screening.left_out) | naming_groups(visit)
    return {name: reasons[name] for name in features(visit) if name in reasons}


def naming_groups(visit: Visit) -> dict[str, str]:
    """The columns that name the groups whose rows stay together, each with why it is no feature."""
    with suppress(DataError):
        return parts_of(visit).structure.reasons
    return {}


def remarks(visit: Visit) -> dict[Any, str]:
    """Why each column that is constant, gives the answer away or would spoil the tree deserves a look."""
    return _about_columns(visit, advice.remarks, _columns_to_remark_on(visit)) | spoiling(visit)


def likely_codes(visit: Visit) -> dict[Any, str]:
    return _about_columns(visit, advice.likely_codes, _columns_to_remark_on(visit))


def _columns_to_remark_on(visit: Visit) -> tuple[str, ...] | None:
    """None stands for all. Of a very wide table, only those that the tree asks about are worth the time."""
    kinds = dataset_of(visit).kinds
    if len(kinds) <= MOST_REMARKED_COLUMNS:
        return None
    asked = visit.shown.model.fitted.used_columns if visit.shown else ()
    return tuple(column.name for column in asked if column.name in kinds)


def _about_columns(visit: Visit, judge: Judge, names: tuple[str, ...] | None = None) -> dict[Any, str]:
    """The target is evidence, so only training rows are looked at. Until there are any, it goes without the target."""
    plan = _rows_plan(visit)
    try:
        rows, target = parts_of(visit).train, plan.target
    except DataError:
        rows, target = dataset_of(visit).table, None

    def judged() -> dict[Any, str]:
        table = rows if names is None else rows[list(dict.fromkeys([*names, plan.target]))]
        return judge(table if target is not None else table.drop(columns=plan.target), target)

    return visit.remember(judge.__name__, (visit.source, plan.rows_key, target, names), judged)


def follow_target(visit: Visit) -> None:
    """Suit the settings to the kind of target, which another target, table or reading can change."""
    if visit.work.dataset:
        visit.work.choices = visit.choices.for_kind(target_kind(visit))


def target_kind(visit: Visit) -> TargetKind:
    plan, table = _rows_plan(visit), dataset_of(visit).table
    if plan.target_classes:
        return "class"
    key = (visit.source, plan.target, plan.settings.target_kind)
    return visit.remember("target kind", key, lambda: target_kind_of(table, plan.target, plan.settings))


def n_classes(visit: Visit) -> int:
    """As it bears on time and memory, where an amount is like a few classes."""
    if visit.choices.kind == "amount":
        return SUMS_FOR_AN_AMOUNT
    return _rows_plan(visit).target_classes or n_target_values(visit)


def n_target_values(visit: Visit) -> int:
    target = target_of(visit)
    return visit.remember("classes", (visit.source, target), lambda: dataset_of(visit).table[target].nunique())


def is_quick(visit: Visit) -> bool:
    if visit.work.imported:
        return True
    settings, table = visit.settings, dataset_of(visit).table
    cells = (len(table) + settings.extra_rows) * table.shape[1]
    for_classes = max(1, min(n_classes(visit), 100) / 8)
    is_two_way = settings.binning in ("threshold", "exact") or settings.category_splits != "each"
    for_splits = 4 if is_two_way else 1
    return cells * for_classes * for_splits <= QUICK_CELLS


def parts_of(visit: Visit) -> Parts:
    """The rows to train, prune and test on."""
    if is_target_open(visit):
        raise TargetWanted("Which column should the tree predict?")
    plan = _rows_plan(visit)
    key = (visit.choices.sources, visit.settings.needs_validation, plan.rows_key)
    return visit.remember("parts", key, lambda: _divided(visit, plan))


def second_reading(visit: Visit, role: str, source: Source | None = None) -> Reading:
    """The test file or the validation table, by its name in `Choices`, or a `source` that would take its place."""
    source, target = source or getattr(visit.choices, role), target_of(visit)
    with naming(source):
        reading = read_like_table(visit, role, source)
        if target not in reading.table:
            raise DataError(f"It has no column {target!r}, so no answer can be checked on it.")
    return reading


def read_like_table(visit: Visit, role: str, source: Source) -> Reading:
    target = target_of(visit)

    def read() -> Reading:
        like = dataset_of(visit).table.copy(deep=False)
        like.attrs = like.attrs | {"target": target}
        return source.read(like)

    return visit.remember(role, (source, visit.source, target), read)


def _divided(visit: Visit, plan: Plan) -> Parts:
    dataset = dataset_of(visit)
    if not plan.target_classes and target_kind(visit) == "class" and plan.settings.target_kind == AUTO:
        _check_target(dataset, plan.target)
    _, test, validation = visit.choices.sources
    awaited = visit.work.awaited
    if plan.test == "file" and test is None:
        name = f", {awaited['test_source'].name}," if "test_source" in awaited else ""
        raise Unmet(f"Add the test file{name} in the sidebar, under Testing, or choose another way to test.")
    if visit.settings.needs_validation and validation is None and "validation_source" in awaited:
        name = awaited["validation_source"].name
        raise Unmet(f"Add the validation table, {name}, in the sidebar, or choose another pruning rule.")

    def table_of(role: str, source: Source | None) -> pd.DataFrame | None:
        if source is None:
            return None
        reading = second_reading(visit, role)
        if any(question.required for question in reading.questions):
            raise Unmet(f"Answer the question about {source.file.name} above.")
        return reading.table

    others = (table_of("test_source", test), table_of("validation_source", validation))
    with admitted(needs.dividing(dataset.table)):
        return divide(plan, dataset.table, *others)


def _check_target(dataset: Dataset, target: str) -> None:
    try:
        check_target(dataset.table[target])
    except DataError as error:
        if dataset.kinds[target] == "category":
            raise
        raise MeasuredTarget(str(error)) from None


def _rows_plan(visit: Visit) -> Plan:
    """As much of the plan as decides the rows."""
    settings, kinds, target = visit.settings, dataset_of(visit).kinds, target_of(visit)
    if settings.weights not in kinds or settings.weights == target:
        settings = settings.but(weights=None)
    plan = Plan(target, settings, **visit.choices.plan)
    return plan.but(
        settings=plan.rows_settings, target_classes=None if kinds[target] == "category" else plan.target_classes
    )


def _settings(visit: Visit) -> Settings:
    """The library leaves some columns out unasked. To use one of those, the features must be listed."""
    settings, kinds, unused = visit.settings, dataset_of(visit).kinds, left_out(visit)
    used = dict.fromkeys(features(visit))
    for name in unused:
        del used[name]
    unasked = spoiling(visit)
    if settings.features is not None or not used.keys().isdisjoint(unasked):
        settings = settings.but(features=used, exclude=())
    elif visit.choices.left_out is None:
        settings = settings.but(exclude=[name for name in unused if name not in unasked])
    else:
        settings = settings.but(exclude=unused)
    cuts = [(name, cuts) for name, cuts in settings.cuts if name in used and kinds[name] != "category"]
    return settings.but(cuts=cuts, weights=_rows_plan(visit).settings.weights)
