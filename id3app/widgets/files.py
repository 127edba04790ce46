"""Controls for any file that a visitor brings: taking it, and saying how to read it."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from id3app.state.arrivals import Arrival, Purpose
from id3app.state.sources import File, Source
from id3app.state.sources import naming as naming
from id3app.state.visit import Visit
from id3app.widgets.controls import bound, choice, file_box, paste_box
from id3app.widgets.text import literal
from id3core.data.read.encoding import ENCODINGS

GUESS: dict[Any, str] = {None: "Work it out"}
# Each option's label, help and choices.
PICKED: dict[str, tuple[str, str, dict[Any, str]]] = {
    "delimiter": (
        "Cells are separated by",
        "The delimiter of a text file.",
        {",": "Commas", ";": "Semicolons", "\t": "Tabs", "|": "Bars", ":": "Colons", " ": "Spaces"},
    ),
    "header": ("The first row is", "Whether the table starts with a header.", {True: "Column names", False: "Data"}),
    "decimal": (
        "Decimal mark",
        "Decides what 1,234 and 1.234 mean.",
        {".": "Point, as in 1,234.5", ",": "Comma, as in 1.234,5"},
    ),
    "day_first": ("Order of dates", "Decides what 01/02/2024 means.", {True: "Day first", False: "Month first"}),
    "encoding": (
        "Encoding",
        "Change it if letters look wrong.",
        {name: f"{script} ({name})" for name, script in ENCODINGS.items()},
    ),
}
# Each option's label, help, least value, and what an empty box means.
COUNTED = {
    "skip_rows": ("Skip lines", "Lines to pass over before the table starts, such as titles.", 0, "Work it out"),
    "max_rows": ("First N rows", "Read only this many rows from the top.", 1, "All rows"),
    "sample_rows": ("Random sample of N rows", "Drawn from the whole file, and the same each time.", 1, "All rows"),
    "last_year": ("Latest two-digit year", "With 2030, 30 means 2030 and 31 means 1931.", 1099, "Work it out"),
}

# Callbacks outlive the file, so they fetch it each time and never hold it.
Fetch = Callable[[], Source | None]


def second_file(visit: Visit, role: str, label: str, help: str) -> Source | None:
    """A file beside the open table. `role` is "to_score", "test_source" or "validation_source"."""

    def fetch() -> Source | None:
        return getattr(visit.work if role == "to_score" else visit.choices, role)

    def store(source: Source | None) -> None:
        if role == "to_score":
            visit.work.to_score = source
        elif source is None:
            visit.choose(**{role: None})
        else:
            visit.arrival = Arrival(source, Purpose(role))

    def take(file: File) -> None:
        awaited = visit.work.awaited.get(role)
        store(Source(file).with_options(awaited.options if awaited and awaited.name == file.name else {}))

    source = fetch()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key=f"file-box-{role}"):
        file_box(visit, label, take, help)
        pasted = source.file.text if source and source.file.typed else ""
        paste_box(visit, "Paste", f"pasted {label.lower()}", take, pasted)
    if source is None:
        return None
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(f":material/description: {literal(source.file.name)}", width="content")
        st.button("Remove", f"remove {role}", on_click=store, args=(None,), type="tertiary", icon=":material/close:")
    with st.expander("How to read it", key=f"how to read {role}"):
        reading_options(visit, role, fetch, store, sheets_read(visit, role))
    return source


def reading_options(
    visit: Visit, role: str, fetch: Fetch, store: Callable[[Source], None], sheets: Sequence[str] | None = ()
) -> None:
    """Every guess about a file, to override. With `sheets` None the caller has its own control for the sheet."""

    def setter(name: str) -> Callable[[Any], None]:
        return lambda value: store(source.with_option(name, value)) if (source := fetch()) else None

    def set_names(names: File | None) -> None:
        if source := fetch():
            store(source.with_names(names))

    if (current := fetch()) is None:
        return
    options = dict(current.options)
    if sheets is not None and (len(sheets) > 1 or "sheet" in options):
        titles = GUESS | {sheet: sheet for sheet in sheets}
        hint = "The sheet with the largest table is opened first."
        choice("Sheet", f"{role} sheet", titles, options.get("sheet"), setter("sheet"), hint)
    for name, (label, hint, titles) in PICKED.items():
        choice(label, f"{role} {name}", GUESS | titles, options.get(name), setter(name), hint)
    for name, (label, hint, least, empty) in COUNTED.items():
        how = {"min_value": least, "value": None, "placeholder": empty, "help": hint}
        bound(st.number_input, label, f"{role} {name}", options.get(name), setter(name), **how)
    bound(
        st.text_input,
        "Markers for a missing value",
        f"{role} missing",
        ", ".join(options.get("missing", ())),
        lambda text: setter("missing")([marker.strip() for marker in text.split(",") if marker.strip()] or None),
        placeholder="None" if "missing" in options else "Work it out",
        help="Separated by commas, such as NA, -999. An empty cell and ? are always missing.",
    )
    with st.container(key=f"file-box-names-{role}"):
        hint = "Column names for a file without a header: a C4.5 .names file, or one 'name v1,v2' line per column."
        file_box(visit, "Names file", set_names, hint, place=role)
    if current.names:
        label = literal(f"Remove {current.names.name}")
        st.button(label, f"{role} no names", on_click=set_names, args=(None,), type="tertiary", icon=":material/close:")


def sheets_read(visit: Visit, role: str) -> Sequence[str]:
    """The reading of a second file is remembered under its role. One that failed keeps the sheets seen before."""
    if held := visit.recall(role):
        visit.work.kept[f"sheets of {role}"] = held[1].sheets
    return visit.work.kept.get(f"sheets of {role}", ())
