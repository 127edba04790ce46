"""Taking in a file. It replaces the one before it only once it has been read, so a bad file changes nothing."""

from contextlib import suppress
from copy import copy

from id3app.state import planning, records, resuming
from id3app.state.arrivals import Arrival, Purpose
from id3app.state.choices import Choices
from id3app.state.renaming import Renaming
from id3app.state.sources import Dataset, File, Source, naming, table_key
from id3app.state.visit import Visit
from id3app.state.workspace import Workspace
from id3core import DataError
from id3core.wording import listed

OPTIONS_BY_COLUMN = ("kinds", "by_column")


def take_in(visit: Visit) -> None:
    """Afterwards `visit.arrival` is None, or holds its refusal."""
    while (arrival := visit.arrival) and arrival.refusal is None:
        try:
            _take_in(visit, arrival)
        except DataError as error:
            arrival.refusal = copy(error)
            return
        visit.arrival, visit.lost = arrival.following, None
        if arrival.passed_over:
            others = f"One table is open at a time, so {listed(arrival.passed_over)} was left unopened."
            visit.notice = f"{visit.notice}\n{others}".strip()


def follow_choices(visit: Visit) -> None:
    """The history can go back to another way of reading the file."""
    if visit.work.dataset and visit.work.dataset.source != visit.source:
        visit.work.dataset = Dataset.read(visit.source)


def _take_in(visit: Visit, arrival: Arrival) -> None:
    source = arrival.source
    resuming.refuse_pickle(source.file)
    match arrival.purpose:
        case Purpose.TEST | Purpose.VALIDATION:
            _take_second_file(visit, arrival)
        case Purpose.REREAD:
            _reread(visit, source)
        case _ if source.file.is_model:
            resuming.open_model(visit, source)
        case Purpose.OPEN if not source.options and _take_up(visit, source.file):
            if source.names and source.names != visit.source.names:
                _reread(visit, visit.source.with_names(source.names))
        case Purpose.SHEET if work := _earlier_work(visit, source.file, table_key(source.file, source.option("sheet"))):
            visit.resume(work)
        case _:
            dataset = Dataset.read(source)
            if source.file.typed and arrival.purpose is Purpose.OPEN and not source.options:
                _refuse_prose(dataset)
            visit.begin(Workspace(visit.choices.for_another(source), dataset))


def _refuse_prose(dataset: Dataset) -> None:
    """Sentences can be cut into cells, but no column of those holds numbers or repeats a value."""
    columns = [(kind, dataset.table[name]) for name, kind in dataset.kinds.items()]
    if len(columns) < 2 or all(kind == "category" and cells.dropna().is_unique for kind, cells in columns):
        raise DataError(
            "This text looks like prose, not a table. A table has one row a line, with the same columns in each."
        )


def _take_second_file(visit: Visit, arrival: Arrival) -> None:
    role, source = arrival.purpose.value, arrival.source
    with naming(source):
        arrival.sheets = planning.read_like_table(visit, role, source).sheets
    table = planning.second_reading(visit, role, source).table
    if visit.shown and not visit.stale:
        with naming(source):
            visit.shown.model.fitted.route(table.head(1))  # which refuses a file without the tree's columns
    visit.work.awaited.pop(role, None)
    visit.choose(**{role: source})


def _reread(visit: Visit, source: Source) -> None:
    work, old = visit.work, planning.dataset_of(visit)
    renaming = Renaming(old, _read_by_column(source, old))
    if old.source.file.typed:  # or each edit of a cell would leave a record
        visit.earlier.pop(old.key, None)
    choices = renaming.applied_to(work.choices)
    if renaming.columns or choices.settings.edits != visit.settings.edits:
        work.forget_edits()
    work.dataset, work.choices = renaming.new, choices


def _read_by_column(source: Source, old: Dataset) -> Dataset:
    """Some options go by the columns' names, so where those may have changed, they are found first."""
    unset = dict.fromkeys(OPTIONS_BY_COLUMN)
    bare = source.with_options(unset)
    if bare in (source, old.source.with_options(unset)) or source.file != old.source.file:
        return Dataset.read(source)
    renaming = Renaming(old, Dataset.read(bare))
    options = {name: renaming.by_column(source.option(name) or ()) or None for name in OPTIONS_BY_COLUMN}
    return Dataset.read(bare.with_options(options))


def _take_up(visit: Visit, file: File) -> bool:
    """Go on with any work on this file that is open, saved in the open model, or set aside. False without any."""
    if file.identity == visit.source.file.identity or resuming.add_table(visit, file):
        return True
    keys = [key for key in (*visit.set_aside, *visit.earlier) if key.startswith(file.identity)]
    if not keys:
        return False
    latest = keys[-1]
    if (work := _earlier_work(visit, file, latest)) is None:
        return False
    was_lost = file.typed and visit.lost == latest
    after = " after the page was reloaded or lost its connection" if was_lost else ""
    visit.resume(work, f"Your earlier choices for {file.name} are back{after}.")
    if latest in visit.earlier and (lacking := records.lacking_names(visit.earlier[latest], work.choices)):
        visit.notice = f"Your earlier choices for {file.name} need {lacking}. Add it under How to read it."
    return True


def _earlier_work(visit: Visit, file: File, key: str) -> Workspace | None:
    """None where nothing was chosen, so that the table takes the visitor's present settings as a new one does."""
    with suppress(DataError):
        if choices := visit.set_aside.get(key):
            return _work_on(choices)
        if record := visit.earlier.get(key):
            choices = records.choices_from(record, file)
            if visit.lost == key or not choices.is_untouched:
                return _work_on(choices, awaited=records.awaited_files(record))
    return None


def _work_on(choices: Choices, awaited: records.Awaited | None = None) -> Workspace:
    return Workspace(choices, Dataset.read(choices.source), awaited=awaited or {})
