"""Widgets that show a value held in the Visit, so that nothing is lost when a widget is hidden."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any

import pandas as pd
import streamlit as st

from id3app.sources import File
from id3app.visit import Visit
from id3core.export.spreadsheet import to_csv

PREVIEW_ROWS, PREVIEW_CELLS = 20_000, 300_000


def bound(
    widget: Callable[..., Any], label: str, key: str, current: Any, store: Callable[[Any], None], **how: Any
) -> None:
    # Setting an unchanged value would send it to the browser, and could undo a drag in progress.
    if key not in st.session_state or st.session_state[key] != current:
        st.session_state[key] = current
    widget(label, key=key, on_change=lambda: store(st.session_state[key]), **how)


def setting(visit: Visit, widget: Callable[..., Any], label: str, name: str, **how: Any) -> None:
    bound(widget, label, name, getattr(visit.settings, name), lambda value: visit.change(**{name: value}), **how)


def choice(label: str, key: str, titles: dict[Any, str], current: Any, store: Callable[[Any], None], help: str) -> None:
    """A select box over any values, None included."""
    titles = titles if current in titles else titles | {current: str(current)}
    value_of = {title: value for value, title in titles.items()}
    bound(st.selectbox, label, key, titles[current], lambda title: store(value_of[title]), options=value_of, help=help)


def setting_choice(visit: Visit, label: str, name: str, titles: dict[Any, str], help: str) -> None:
    choice(label, name, titles, getattr(visit.settings, name), lambda value: visit.change(**{name: value}), help)


def file_box(label: str, key: str, store: Callable[[File | None], None], help: str) -> None:
    def changed() -> None:
        upload = st.session_state[key]
        store(None if upload is None else File(upload.name, upload.getvalue()))

    st.file_uploader(label, key=key, on_change=changed, help=help)


def download(label: str, name: str, make: Callable[[], bytes | str], **how: Any) -> None:
    """The file is made when the button is pressed."""
    st.download_button(label, make, name, on_click="ignore", icon=":material/download:", key=f"get {label}", **how)


def download_table(label: str, name: str, make: Callable[[], pd.DataFrame], **how: Any) -> None:
    download(label, f"{name}.csv", lambda: to_csv(make()), mime="text/csv", **how)


@contextmanager
def progress_bar(text: str, wait: float = 0.25) -> Iterator[Callable[[float], None]]:
    """It appears only once the work has taken `wait` seconds. Each update also lets Streamlit stop outdated work."""
    place, due = st.empty(), monotonic() + wait

    def report(share: float) -> None:
        nonlocal due
        if monotonic() >= due:
            place.progress(min(max(share, 0.0), 1.0), text)
            due = monotonic() + 0.1

    report(0.0)
    try:
        yield report
    finally:
        place.empty()


def chart(figure: Any, key: str, **how: Any) -> None:
    st.plotly_chart(figure, key=key, config={"displaylogo": False, "displayModeBar": False}, **how)


def table_of_shares(table: pd.DataFrame, config: dict[str, Any] | None = None, **how: Any) -> Any:
    """Float columns show as percentages. Streamlit's own percent format would cut 64.29% down to 64.2%."""
    shares = table.select_dtypes(float) * 100
    formats = dict.fromkeys(shares, st.column_config.NumberColumn(format="%.1f%%")) | (config or {})
    return st.dataframe(table.assign(**shares), hide_index=True, column_config=formats, placeholder="–", **how)


def preview(first_rows: Callable[[int], pd.DataFrame], n_rows: int, n_columns: int) -> None:
    """Only so much of a table is sent to the browser."""
    most = max(min(PREVIEW_ROWS, PREVIEW_CELLS // n_columns), 10)
    table = first_rows(most)
    # Each category of the whole table would be sent, and a coded column would be drawn as coloured tags.
    plain = table.astype({name: object for name, dtype in table.dtypes.items() if dtype == "category"})
    plain.attrs = {}
    days = [name for name, dates in table.select_dtypes("datetime").items() if dates.dt.normalize().equals(dates)]
    formats = dict.fromkeys(days, st.column_config.DateColumn(format="YYYY-MM-DD"))
    st.dataframe(plain, hide_index=True, column_config=formats, placeholder="")
    if n_rows > most:
        st.caption(f"The first {most:,} of {n_rows:,} rows.")
