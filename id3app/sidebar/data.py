"""Where the table comes from, and how to read it."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from id3app.controls import bound, choice, file_box
from id3app.pipeline import Dataset
from id3app.samples import SAMPLES
from id3app.sources import File, Source
from id3app.text import literal
from id3app.visit import Visit

GUESS: dict[Any, str] = {None: "Work it out"}
DELIMITERS = GUESS | {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", ":": "Colon", " ": "Spaces"}
HEADERS = GUESS | {True: "Column names", False: "Data"}
DECIMALS = GUESS | {".": "Point, as in 1,234.5", ",": "Comma, as in 1.234,5"}
DATE_ORDERS = GUESS | {True: "Day first", False: "Month first"}
ENCODINGS = ["utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "mac-roman", "shift-jis", "gb18030"]


def show_sources(visit: Visit) -> None:
    def pasted() -> None:
        if text := st.session_state.pasted_text:
            visit.open_file(File("pasted table.txt", text.encode()))
            visit.uploads_cleared += 1

    st.subheader("Data")
    key = f"upload {visit.uploads_cleared}"
    file_box(
        "Upload a table or a saved model",
        key,
        lambda file: visit.open_file(file) if file else None,
        "CSV or other delimited text, UCI .data, ARFF, Excel, ODS or Parquet; or a model's .json. It stays in memory.",
    )
    # The box also empties while one upload replaces another, so that alone cannot close the file.
    if not visit.sample and st.session_state[key] is None:
        hint = "It is still open. Closing it frees it from memory, and your settings stay."
        st.button(literal(f"Close {visit.source.file.name}"), "close", hint, visit.close_file, icon=":material/close:")
    bound(
        st.selectbox,
        "Or pick a sample",
        "sample",
        visit.sample,
        lambda sample: visit.open_sample(sample) if sample else None,
        options=SAMPLES,
        index=0 if visit.sample else None,  # None would add a × with nothing to clear
        format_func=lambda sample: SAMPLES[sample].title,
        placeholder="Choose a sample",
        help="Each sample comes with settings that suit it.",
    )
    with st.expander("Or paste a table"), st.form("paste", border=False):
        st.text_area(
            "Rows", key="pasted_text", height=160, help="Copy cells from a spreadsheet, or type one row a line."
        )
        st.form_submit_button("Use this table", on_click=pasted)


def show_reading_options(visit: Visit, dataset: Dataset | None) -> None:
    source = visit.source

    def option(name: str) -> Callable[[Any], None]:
        return lambda value: visit.set_option(name, value)

    def pick(label: str, name: str, titles: dict[Any, str], help: str) -> None:
        choice(label, f"read {name}", titles, source.option(name), option(name), help)

    if source.option("kinds"):
        st.button("Guess the column kinds again", on_click=option("kinds"), args=(None,), help="Undo your changes.")
    if visit.sample:
        return
    if dataset and len(sheets := dataset.reading.sheets) > 1:
        visit.remember("sheets", source.file, lambda: sheets)
    if (known := visit.recall("sheets")) and known[0] == source.file:
        current = dataset.reading.options.sheet if dataset else source.option("sheet")
        hint = "The sheet with the largest table is opened first."
        choice("Sheet", "read sheet", {sheet: sheet for sheet in known[1]}, current, option("sheet"), hint)
    with st.expander("How to read it", expanded=dataset is None):
        file_box(
            "Names file",
            f"names {source.file.identity}",
            visit.set_names,
            "Column names for a file without a header: a C4.5 .names file, or one 'name v1,v2' line per column.",
        )
        show_delimiter_and_limit("read", source, option)
        pick("The first row is", "header", HEADERS, "Whether the table starts with a header.")
        hint = "Lines to pass over before the table starts. Left empty, titles and comments are found for you."
        _number("Skip lines", "read skip_rows", source.option("skip_rows"), option("skip_rows"), 0, "Work it out", hint)
        pick("Decimal mark", "decimal", DECIMALS, "Decides what 1,234 and 1.234 mean.")
        pick("Order of dates", "day_first", DATE_ORDERS, "Decides what 01/02/2024 means.")
        pick("Encoding", "encoding", GUESS | {name: name for name in ENCODINGS}, "Change it if letters look wrong.")
        bound(
            st.text_input,
            "Markers for a missing value",
            "read missing",
            ", ".join(source.option("missing") or ()),
            lambda text: option("missing")(tuple(filter(None, map(str.strip, text.split(",")))) or None),
            placeholder="Work it out",
            help="Separated by commas, such as NA, -999. An empty cell and ? are always missing.",
        )


def show_delimiter_and_limit(role: str, source: Source, option: Callable[[str], Callable[[Any], None]]) -> None:
    hint = "What separates the cells in a text file."
    choice("Delimiter", f"{role} delimiter", DELIMITERS, source.option("delimiter"), option("delimiter"), hint)
    hint = "Read only this many rows from the top."
    _number("First N rows", f"{role} max_rows", source.option("max_rows"), option("max_rows"), 1, "All rows", hint)


def _number(
    label: str, key: str, current: int | None, store: Callable[[Any], None], least: int, empty: str, help: str
) -> None:
    bound(st.number_input, label, key, current, store, min_value=least, value=None, placeholder=empty, help=help)
