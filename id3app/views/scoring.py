"""Scoring a file: first what differs from training, then every row with its answer."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from id3app.controls import download_table, file_box, preview
from id3app.pipeline import read_to_score
from id3app.runs import Run
from id3app.sidebar.data import show_delimiter_and_limit
from id3app.sources import Source
from id3app.text import literal
from id3app.views.headline import percent
from id3app.visit import Visit
from id3core import DataError, Model
from id3core.evaluate.metrics import score
from id3core.explain.drift import differences
from id3core.wording import count


def show(visit: Visit, run: Run) -> None:
    def store(source: Source | None) -> None:
        visit.to_score = source

    def option(name: str) -> Callable[[Any], None]:
        return lambda value: store(visit.to_score and visit.to_score.with_option(name, value))

    model = run.model
    hint = "Columns are matched by name, in any order. The target may be left out."
    file_box(
        "File to score",
        f"score upload {visit.uploads_cleared}",
        lambda file: store(Source(file) if file else None),
        hint,
    )
    if (source := visit.to_score) is None:
        return
    with st.expander("How to read it"):
        show_delimiter_and_limit("score", source, option)
    with st.spinner("Reading the file"):
        reading = visit.remember("to score", (source, run), lambda: read_to_score(source, run))
        table = reading.table
        found = visit.remember("differences", (source, run), lambda: differences(model, table))
    st.caption(literal(f"{source.file.name}: {reading.summary}"))
    if notes := [*reading.doubts, *reading.notes]:
        st.info("  \n".join(map(literal, notes)), icon=":material/info:")
    st.subheader("What differs from training", anchor=False)
    if len(found):
        st.dataframe(found.rename(columns=str.capitalize), hide_index=True)
    else:
        st.markdown("Nothing: the columns, the categories and the ranges of the numbers are all known.")
    scored = visit.remember("scored", (source, run), lambda: model.score_rows(table, reading.cells()))
    st.subheader("Predictions", anchor=False)
    if accuracy := visit.remember("scored accuracy", (source, run), lambda: _accuracy_text(model, table)):
        st.markdown(accuracy)
    download_table("Download the scored file", "scored", lambda: scored, type="primary")
    preview(scored.head, len(scored), scored.shape[1])


def _accuracy_text(model: Model, table: pd.DataFrame) -> str:
    target = model.find_columns(table).get(model.target)
    if target is None or table[target].isna().all():
        return ""
    try:
        result = score(model, table)
    except DataError as error:
        return literal(f"There is no accuracy to show. {error}")
    return f"Accuracy on this file: **{percent(result.accuracy)}**, or {result.right:,} of {count(result.n, 'row')}."
