"""Scoring a file: first what differs from training, then every row with its answer."""

import pandas as pd
import streamlit as st

from id3app.controls import download_table, preview
from id3app.files import second_file
from id3app.runs import Run
from id3app.text import literal
from id3app.views.headline import percent
from id3app.visit import Visit
from id3core import DataError, Model
from id3core.evaluate.metrics import score
from id3core.explain.drift import differences
from id3core.wording import count


def show(visit: Visit, run: Run) -> None:
    model = run.model
    hint = "Columns are matched by name, in any order. The target may be left out."
    if (source := second_file(visit, "to_score", "File to score", hint)) is None:
        return
    with st.spinner("Reading the file"):
        reading = visit.remember("to_score", (source, run), lambda: source.read(model))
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
