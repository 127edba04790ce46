"""The rows likeliest to be of one class, or with the highest answers, as a list to take away."""

from collections.abc import Callable
from functools import partial
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from id3app.host import needs
from id3app.state.shown import with_front_columns
from id3app.widgets.controls import download, preview
from id3app.widgets.text import literal
from id3core import Model
from id3core.data.cells import Value
from id3core.evaluate import ranking
from id3core.export.scored_file import answers_first, table_file, with_numbers
from id3core.run.parts import Parts
from id3core.run.running import Run
from id3core.tree.fitted import FittedTree
from id3core.wording import count, sentences

SHOWN = 100


def show_for_run(run: Run, positive: Value | None) -> None:
    """The run's own table. The tree flatters the rows that it was trained on, so each says what it was used for."""
    show(run.model, positive, run.parts.table, "table", uses=partial(_uses, run.parts))


def show(
    model: Model,
    positive: Value | None,
    table: pd.DataFrame,
    key: str,
    *,
    cells: pd.DataFrame | None = None,
    uses: Callable[[pd.Index], np.ndarray] | None = None,
) -> None:
    """Without `positive` it is the model's own class of interest. `key` tells this list's control from another's.

    `cells` are the table's as its file wrote them, to be listed in their place.
    """
    if model.classes:
        positive = ranking.class_of_interest(model.fitted, positive)
    if model.classes and model.settings.positive is None:
        model = model.with_answers(positive=positive)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        how: dict[str, Any] = {"key": f"top share of {key}", "persist_state": "session", "width": 170}
        percent = st.number_input("Top share, in percent", 1, 100, round(100 * ranking.TOP_SHARE), 5, **how)
        top = _best_first(model.fitted, table)[: ceil(len(table) * percent / 100)]
        shape = len(top), (table if cells is None else cells).shape[1]

        def listing(most: int | None = None) -> pd.DataFrame:
            rows = table.take(top[:most])
            scored = model.score_rows(rows, None if cells is None else cells.take(top[:most]))
            front = {"row": rows.index + 1} | ({"used for": uses(rows.index)} if uses else {})
            return with_front_columns(answers_first(scored, shape[1]), front)

        def file(suffix: str) -> bytes:
            return table_file(with_numbers(listing(), table.take(top)) if suffix == "xlsx" else listing(), suffix)

        download_both("Download the list", "likeliest", file, shape)
    which = "have the highest answers" if positive is None else f"are likeliest to be {positive}"
    caption = [
        literal(f"The {len(top):,} of {count(len(table), 'row')} that {which}."),
        "Rows of one segment keep their order.",
        f"The first {SHOWN} are shown." if len(top) > SHOWN else "",
    ]
    st.caption(sentences(caption))
    preview(lambda most: listing(min(most, SHOWN)), min(len(top), SHOWN), shape[1])


def _best_first(fitted: FittedTree, table: pd.DataFrame) -> np.ndarray:
    return ranking.best_first(fitted.tree, ranking.standings(fitted), fitted.route(table))


def _uses(parts: Parts, rows: pd.Index) -> np.ndarray:
    """A cross-table's row has cases on both sides."""
    trains = rows.isin(parts.train.index)
    tests = rows.isin([] if parts.test is None or parts.way == "file" else parts.test.index)
    return np.select([trains & tests, trains, tests], ["training and testing", "training", "testing"], "nothing")


def download_both(label: str, name: str, make: Callable[[str], bytes], shape: tuple[int, int], **how: str) -> None:
    """A button for CSV and one for Excel. `make` takes the suffix."""
    download(label, f"{name}.csv", lambda: make("csv"), needs=needs.rows_file(*shape), **how)
    as_workbook = needs.rows_file(*shape, workbook=True)
    download("As an Excel workbook", f"{name}.xlsx", lambda: make("xlsx"), needs=as_workbook, key=f"get {name}.xlsx")
