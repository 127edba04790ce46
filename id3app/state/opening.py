"""Taking in a file. It replaces the open table only once it has been read, so a bad file changes nothing."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace

from id3app.host.uploads import load_model
from id3app.state import records
from id3app.state.choices import PERCENTS, Choices
from id3app.state.sources import Dataset, File, Source
from id3app.state.visit import Arrival, Purpose, Visit
from id3app.state.workspace import Workspace
from id3core import DataError, Model
from id3core.run.running import plan_of


def take_in(visit: Visit) -> None:
    """Afterwards `visit.arrival` is None, or holds its refusal."""
    if (arrival := visit.arrival) and arrival.refusal is None:
        try:
            _take_in(visit, arrival)
            visit.arrival = None
        except DataError as error:
            arrival.refusal = copy(error)


def follow_choices(visit: Visit) -> None:
    """The history can go back to another way of reading the file."""
    if visit.work.dataset and visit.work.dataset.source != visit.source:
        visit.work.dataset = _read(visit.source)


@contextmanager
def naming(source: Source) -> Iterator[None]:
    """Errors in the block say which file they are about."""
    try:
        yield
    except DataError as error:
        names = f", read with {source.names.name}" if source.names else ""
        error.args = (f"{source.file.name}{names}: {error}",)
        raise


def _read(source: Source) -> Dataset:
    with naming(source):
        return Dataset(source, source.read())


def _take_in(visit: Visit, arrival: Arrival) -> None:
    source = arrival.source
    if arrival.purpose is Purpose.REREAD:
        visit.work.dataset = _read(source)
        if visit.source.file.typed:  # or each edit of a cell would leave a record
            visit.earlier.pop(visit.source.file.identity, None)
        visit.choose(source=source)
    elif source.file.is_model:
        _open_model(visit, source)
    elif not (arrival.purpose is Purpose.OPEN and source == Source(source.file) and _take_up(visit, source.file)):
        visit.begin(Workspace(visit.choices.for_another(source), _read(source)))
    visit.lost = None


def _take_up(visit: Visit, file: File) -> bool:
    """Go on with any work on this file that is open, saved in the open model, or set aside. False without any."""
    work = visit.work
    if file.identity == visit.source.file.identity:
        return True
    if work.dataset is None and work.saved and (resumed := _resumed(work.saved, file)):
        _resume(visit, resumed)
    elif earlier := _earlier_work(visit, file):
        after = " after the page was reloaded or lost its connection" * (file.typed and visit.lost == file.identity)
        _resume(visit, earlier, f"Your earlier choices for {file.name} are back{after}.")
    else:
        return False
    return True


def _earlier_work(visit: Visit, file: File) -> Workspace | None:
    if record := visit.earlier.get(file.identity):
        with suppress(DataError):
            choices = records.choices_from(record, file)
            if visit.lost == file.identity or not choices.is_untouched:
                return Workspace(choices, _read(choices.source), awaited=records.awaited_files(record))
    return None


def _open_model(visit: Visit, source: Source) -> None:
    with naming(source):
        model = load_model(source.file.content)
    table = plan_of(model)[1].get("table")
    # Any table with the same columns would do, but someone who opens a model wants that tree and no other.
    is_open = table and not visit.sample and table.name == visit.source.file.name
    if is_open and (resumed := _resumed(model, visit.source.file)):
        _resume(visit, resumed)
    else:
        visit.begin(Workspace(Choices(source).with_settings(model.settings), saved=model))


def _resume(visit: Visit, work: Workspace, notice: str = "") -> None:
    visit.begin(work, notice)
    visit.train_now = True


def _resumed(model: Model, file: File) -> Workspace | None:
    """The run that a model came from, if this file has the columns for it."""
    plan, files = plan_of(model)
    source = Source(file)
    if table := files.get("table"):
        source = replace(source.with_options(table.options), named_by=model if table.names else None)
    try:
        dataset = _read(source)
    except DataError:
        return None
    if not {plan.target, *(column.name for column in model.fitted.columns)} <= dataset.kinds.keys():
        return None
    awaited = {f"{role}_source": second for role, second in files.items() if role != "table"}
    percent = min(max(round(plan.test_share * 100), PERCENTS[0]), PERCENTS[-1])
    choices = Choices(source, plan.target, plan.target_classes, test=plan.test, percent=percent)
    return Workspace(choices.with_settings(plan.settings), dataset, saved=model, awaited=awaited)
