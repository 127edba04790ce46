"""Widgets that show a value held in the Visit, so that nothing is lost when a widget is hidden."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from math import isinf
from time import monotonic
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.typing import UploadedFile

from id3app.host.admission import stop_if_short
from id3app.host.downloads import download as download
from id3app.host.uploads import take_upload
from id3app.state.sources import File
from id3app.state.visit import Visit
from id3app.widgets.text import literal
from id3core import DataError
from id3core.data.cells import time_text
from id3core.export.spreadsheet import to_csv
from id3core.settings import CHOICES, HELP, MAY_BE_NONE, RANGES
from id3core.settings.targets import choices_for

PREVIEW_ROWS, PREVIEW_CELLS = 20_000, 300_000
PREVIEW_COLUMNS = 100  # at each end of a wider table
# A chart's one tool saves it as a picture.
_CHART_TOOLS = {
    "displaylogo": False,
    "displayModeBar": True,
    "modeBarButtons": [["toImage"]],
    "toImageButtonOptions": {"filename": "chart", "scale": 2},
}


def bound(
    widget: Callable[..., Any], label: str, key: str, current: Any, store: Callable[[Any], None], **how: Any
) -> None:
    # Setting an unchanged value would send it to the browser, and could undo a drag in progress.
    if key not in st.session_state or st.session_state[key] != current:
        st.session_state[key] = current

    def changed() -> None:
        try:
            store(st.session_state[key])
        except DataError as error:  # the widget goes back to the value that still holds
            st.toast(literal(error), icon=":material/error:", duration="long")

    widget(label, key=key, on_change=changed, **how)


def setting(visit: Visit, widget: Callable[..., Any], label: str, name: str, **how: Any) -> None:
    bound(widget, label, name, getattr(visit.settings, name), lambda value: visit.change(**{name: value}), **how)


def choice(
    label: str, key: str, titles: dict[Any, str], current: Any, store: Callable[[Any], None], help: str, **how: Any
) -> None:
    """A select box over any values, None included."""
    titles = titles if current in titles else titles | {current: str(current)}
    value_of = {title: value for value, title in titles.items()}
    bound(
        st.selectbox,
        label,
        key,
        titles[current],
        lambda title: store(value_of[title]),
        options=value_of,
        help=help,
        **how,
    )


def view_switch(label: str, names: list[str], key: str) -> str:
    """Which of some views is open. It is remembered while the switch is out of sight."""
    how: dict[str, Any] = {"required": True, "persist_state": "session", "label_visibility": "collapsed"}
    return st.segmented_control(label, names, default=names[0], key=key, **how) or names[0]


def setting_choice(
    visit: Visit, label: str, name: str, titles: dict[Any, str], help: str | None = None, **how: Any
) -> None:
    current = getattr(visit.settings, name)
    if name in CHOICES:
        suited = choices_for(visit.choices.kind, name)
        titles = {value: title for value, title in titles.items() if value in suited}
    choice(label, name, titles, current, lambda value: visit.change(**{name: value}), help or HELP[name], **how)


def setting_number(
    visit: Visit, label: str, name: str, step: float = 1, hint: str | None = None, empty: str = "No limit"
) -> None:
    """Its range is the setting's own. `empty` is what an empty box means, where it may be empty."""
    kind, low, high = RANGES[name]
    how: dict[str, Any] = {"min_value": kind(low), "max_value": None if isinf(high) else kind(high), "step": kind(step)}
    if name in MAY_BE_NONE:
        how |= {"value": None, "placeholder": empty}
    setting(visit, st.number_input, label, name, format="%g" if kind is float else None, help=hint or HELP[name], **how)


def fragment(show: Callable[..., None]) -> Callable[..., None]:
    """A view that is drawn again by itself, unless it has changed a choice. Its first argument is the visit."""

    @st.fragment
    @wraps(show)
    def drawn(visit: Visit, *arguments: Any) -> None:
        if visit.page_is_behind:
            st.rerun()
        show(visit, *arguments)

    return drawn


def file_box(
    visit: Visit, label: str, store: Callable[[Any], None], help: str | None = None, place: str = "", **how: Any
) -> None:
    """The box empties once its file is taken, so it can never show a file that is not open.

    `store` gets a `File`, or with `accept_multiple_files` a list of them.
    """
    key = f"{label} {place} {visit.files_taken} {visit.id}"

    def taken() -> None:
        if uploads := st.session_state[key]:
            store(list(map(_file_of, uploads)) if isinstance(uploads, list) else _file_of(uploads))
            visit.files_taken += 1

    st.file_uploader(label, key=key, on_change=taken, help=help, **how)


def _file_of(upload: UploadedFile) -> File:
    return File(upload.name, take_upload(upload))


def paste_box(visit: Visit, label: str, name: str, store: Callable[[File], None], text: str = "", **how: Any) -> None:
    """A button that opens a box for a table's text. The box closes once the text is taken."""
    with st.popover(label, icon=":material/content_paste:", key=f"{name} {visit.files_taken}", **how):
        text_box(visit, "Rows", name, store, text, width=420)


def text_box(visit: Visit, label: str, name: str, store: Callable[[File], None], text: str = "", **how: Any) -> None:
    """A box for a table's text, and the button that makes a file of it."""
    key = f"{label} of {name} {visit.files_taken} {hash(text)}"

    def taken() -> None:
        if typed := st.session_state[key].strip("\r\n"):
            store(File(name, typed.encode(), typed=True))
            visit.files_taken += 1

    with st.form(f"form for {key}", border=False):
        hint = "Copy cells from a spreadsheet, or type one row a line. The first line names the columns."
        st.text_area(label, text, key=key, height=200, placeholder=hint, **how)
        st.form_submit_button("Use this table", on_click=taken, type="primary")


def download_table(label: str, name: str, make: Callable[[], pd.DataFrame], **how: Any) -> None:
    download(label, f"{name}.csv", lambda: to_csv(make()), **how)


@contextmanager
def progress_bar(text: str, wait: float = 0.25) -> Iterator[Callable[[float], None]]:
    """It appears only once the work has taken `wait` seconds. Each update also lets Streamlit stop outdated work."""
    place, due = st.empty(), monotonic() + wait

    def report(share: float) -> None:
        nonlocal due
        if monotonic() >= due:
            stop_if_short()
            place.progress(min(max(share, 0.0), 1.0), text)
            due = monotonic() + 0.1

    report(0.0)
    try:
        yield report
    finally:
        place.empty()


def chart(figure: Any, key: str, **how: Any) -> None:
    st.plotly_chart(figure, key=key, config=_CHART_TOOLS, **how)


def table_of_shares(table: pd.DataFrame, config: dict[str, Any] | None = None, **how: Any) -> Any:
    """Float columns show as percentages. Streamlit's own percent format would cut 64.29% down to 64.2%."""
    shares = table.select_dtypes(float) * 100
    formats = dict.fromkeys(shares, st.column_config.NumberColumn(format="%.1f%%")) | (config or {})
    return st.dataframe(table.assign(**shares), hide_index=True, column_config=formats, placeholder="–", **how)


def preview(first_rows: Callable[[int], pd.DataFrame], n_rows: int, n_columns: int) -> None:
    """Only so much of a table is sent to the browser."""
    most = min(PREVIEW_ROWS, PREVIEW_CELLS // min(n_columns, 2 * PREVIEW_COLUMNS))
    table = first_rows(most)
    if is_wide := table.shape[1] > 2 * PREVIEW_COLUMNS:
        table = table.iloc[:, [*range(PREVIEW_COLUMNS), *range(-PREVIEW_COLUMNS, 0)]]
    # Each category of the whole table would be sent, and a coded column would be drawn as coloured tags.
    plain = table.astype({name: object for name, dtype in table.dtypes.items() if dtype == "category"})
    plain.attrs = {}
    for name, times in table.select_dtypes("timedelta").items():  # which Streamlit would round to "14 hours"
        plain[name] = times.map(lambda time: time_text(time / pd.Timedelta(microseconds=1)), na_action="ignore")
    days = [name for name, dates in table.select_dtypes("datetime").items() if dates.dt.normalize().equals(dates)]
    formats = dict.fromkeys(days, st.column_config.DateColumn(format="YYYY-MM-DD"))
    st.dataframe(plain, hide_index=True, column_config=formats, placeholder="")
    if n_rows > most:
        st.caption(f"The first {most:,} of {n_rows:,} rows.")
    if is_wide:
        st.caption(f"The first and the last {PREVIEW_COLUMNS} of {n_columns:,} columns.")
