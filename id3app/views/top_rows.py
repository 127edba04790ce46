"""The rows likeliest to be of one class, as a list to take away."""

from collections.abc import Callable
from math import ceil

import pandas as pd
import streamlit as st

from id3app.host import needs
from id3app.widgets.controls import download, preview
from id3app.widgets.text import literal
from id3core import Model
from id3core.data.cells import Value
from id3core.evaluate import ranking
from id3core.export.scored_file import answers_first, table_file
from id3core.wording import count

SHOWN = 100


def show(model: Model, positive: Value, table: pd.DataFrame, key: str) -> None:
    """`key` tells this list's control from that of another table."""
    if model.settings.positive is None:
        model = model.with_answers(positive=positive)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        how = {"key": f"top share of {key}", "persist_state": "session", "width": 170}
        percent = st.number_input("Top share, in percent", 1, 100, round(100 * ranking.TOP_SHARE), 5, **how)  # type: ignore[call-overload]
        probability = model.fitted.tree.share_of(ranking.interest_number(model.fitted))
        order = ranking.best_first(model.fitted.tree, probability, model.fitted.route(table))
        top = order[: ceil(len(table) * percent / 100)]

        def listing(most: int | None = None) -> pd.DataFrame:
            return answers_first(model.score_rows(table.take(top[:most])), table.shape[1])

        shape = len(top), table.shape[1]
        download_both("Download the list", "likeliest", lambda suffix: table_file(listing(), suffix), shape)
    st.caption(
        literal(f"The {len(top):,} of {count(len(table), 'row')} that are likeliest to be {positive}.")
        + " Rows of one segment are equally likely, and keep their order."
        + f" The first {SHOWN} are shown." * (len(top) > SHOWN)
    )
    preview(lambda most: listing(min(most, SHOWN)), min(len(top), SHOWN), table.shape[1])


def download_both(label: str, name: str, make: Callable[[str], bytes], shape: tuple[int, int], **how: str) -> None:
    """A button for CSV and one for Excel. `make` takes the suffix."""
    download(label, f"{name}.csv", lambda: make("csv"), needs=needs.rows_file(*shape), **how)
    as_workbook = needs.rows_file(*shape, workbook=True)
    download("As an Excel workbook", f"{name}.xlsx", lambda: make("xlsx"), needs=as_workbook, key=f"get {name}.xlsx")
