"""Editing a small table's cells. Each edit applies at once, as a file that is read as the first one was."""

from dataclasses import dataclass, field, replace
from typing import Any
from uuid import uuid4

import pandas as pd
import streamlit as st

from id3app.state.arrivals import Arrival, Purpose
from id3app.state.sources import Dataset, File, Source
from id3app.state.visit import Visit
from id3app.widgets.controls import download

# These options say where the cells are, which the edited file settles itself. The others say what a cell means.
LAYOUT_OPTIONS = ("delimiter", "header", "skip_rows", "encoding", "sheet", "max_rows", "sample_rows", "sample_seed")


@dataclass
class Sheet:
    """The grid keeps its place only while its cells stay the same, so it shows these and gathers the edits to them."""

    cells: pd.DataFrame  # under the columns' positions, as some names would confuse the grid
    names: list[str]
    blank: Source  # how the edited cells are read
    sources: set[int]  # the hash of each source that these cells and their edits have been
    key: str = field(default_factory=lambda: f"cells {uuid4().hex}")

    def saved(self, cells: pd.DataFrame) -> Source:
        text = cells.to_csv(index=False, header=self.names, sep=self.blank.option("delimiter"))
        return replace(self.blank, file=File(self.blank.file.name, text.encode()))


def show(visit: Visit, dataset: Dataset) -> None:
    sheet = visit.work.kept.get("sheet")
    # Streamlit forgets a grid's edits while it is out of sight.
    if sheet is None or sheet.key not in st.session_state or hash(dataset.source) not in sheet.sources:
        sheet = visit.work.kept["sheet"] = _sheet_of(dataset)
    st.caption("Double-click a cell to change it. Add a row at the bottom, or tick rows at the left to delete them.")
    labels = {str(at): st.column_config.TextColumn(name) for at, name in enumerate(sheet.names)}
    how: dict[str, Any] = {"num_rows": "dynamic", "hide_index": True, "column_config": labels, "placeholder": ""}
    st.data_editor(sheet.cells, key=sheet.key, on_change=_apply_edits, args=(visit,), **how)
    if "unedited" in visit.work.kept:
        with st.container(horizontal=True):
            download("Download the edited table", sheet.blank.file.name, lambda: visit.source.file.content)
            st.button("Undo all edits", on_click=_undo, args=(visit,), icon=":material/undo:")


def _apply_edits(visit: Visit) -> None:
    sheet: Sheet = visit.work.kept["sheet"]
    edits, cells = st.session_state[sheet.key], sheet.cells.copy()
    for row, changes in edits["edited_rows"].items():
        cells.loc[int(row), list(changes)] = list(changes.values())
    added = pd.DataFrame(edits["added_rows"], columns=cells.columns, dtype=object)
    use(visit, sheet.saved(pd.concat([cells.drop(index=edits["deleted_rows"]), added])))


def use(visit: Visit, source: Source) -> None:
    """Put the edited file in the open one's place."""
    visit.work.kept["sheet"].sources.add(hash(source))
    visit.work.kept.setdefault("unedited", (visit.source, source.options))
    visit.edit_cells(source)


def _undo(visit: Visit) -> None:
    """The first cells, with whatever has been said since about how to read them."""
    del visit.work.kept["sheet"]
    unedited, first_options = visit.work.kept.pop("unedited")
    then, now = dict(first_options), dict(visit.source.options)
    names = (then.keys() | now.keys()) - set(LAYOUT_OPTIONS)
    answers = {name: now.get(name) for name in names if now.get(name) != then.get(name)}
    visit.arrival = Arrival(unedited.with_options(answers), Purpose.REREAD)


def _sheet_of(dataset: Dataset) -> Sheet:
    source, found = dataset.source, dataset.reading.options
    names = list(dataset.kinds)
    cells = dataset.reading.cells().iloc[:, -len(names) :]  # without a column of row numbers
    cells = cells.set_axis(list(map(str, range(len(names)))), axis=1).astype(object)
    options = {name: value for name, value in source.options if name not in LAYOUT_OPTIONS}
    # The delimiter stays, as it hints at the decimal mark. A format without one stores its numbers with a point.
    options |= {
        "delimiter": ";" if found.delimiter == ";" else ",",
        "encoding": "utf-8",
        "header": True,
        "skip_rows": 0,
    }
    if found.delimiter is None:
        options["decimal"] = found.decimal or "."
    stem = source.file.name.removeprefix("edited ").rsplit(".", 1)[0]
    blank = Source(File(f"edited {stem}.csv", b""), source.names).with_options(options)
    sheet = Sheet(cells, names, blank, {hash(source)})
    # A format may have declared kinds that the cells alone do not show.
    guessed = Dataset.read(sheet.saved(cells)).kinds
    for column, kind in dataset.kinds.items():
        if guessed.get(column, kind) != kind:
            sheet.blank = sheet.blank.with_kind(column, kind)
    return sheet
