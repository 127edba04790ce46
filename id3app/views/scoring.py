"""Scoring a file: every row with its answer, and what differs from training."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from id3app.host import needs
from id3app.host.admission import admitted
from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.views import questions, top_rows
from id3app.widgets.controls import preview
from id3app.widgets.files import naming, second_file, sheets_read
from id3app.widgets.interest import class_of_interest
from id3app.widgets.text import literal
from id3core import DataError, Model
from id3core.data.read import Reading
from id3core.evaluate.metrics import score
from id3core.explain.drift import unchecked_note
from id3core.export.scored_file import answers_first, scored_file
from id3core.wording import count, sentences

IN_FILE_ORDER = "In the file's order"
BEST_FIRST = {"class": "Likeliest first", "amount": "Highest first"}


@dataclass(frozen=True, eq=False)
class Scored:
    rows: pd.DataFrame  # the file's own cells, and then the answers
    n_own_columns: int
    differences: pd.DataFrame
    result: str  # how well the answers match the file's own, if it has them


def show(visit: Visit, shown: Shown) -> None:
    model, hint = shown.model, "Columns are matched by name, in any order. The target may be left out."
    if (source := second_file(visit, "to_score", "File to score", hint)) is None:
        return
    key = (source, model.fitted.fingerprint)
    with naming(source), st.spinner("Scoring the file"):
        sheets_offered = sheets_read(visit, "to_score")
        reading = visit.remember("to_score", key, lambda: source.read(model))
        if len(reading.sheets) > 1 and list(reading.sheets) != list(sheets_offered):
            st.rerun()  # the control for the sheet was drawn before the file was read
        notes = [note for note in reading.notes if note not in reading.losses]
        st.caption("  \n".join(map(literal, [reading.summary, *notes])))
        questions.ask(visit, "to_score", reading)
        if any(question.required for question in reading.questions):
            return
        scored = visit.remember("scored", key, lambda: _scored(model, reading))
    st.subheader("Predictions", anchor=False)
    st.markdown(_summary(model, scored))
    if _chosen_order(model) == IN_FILE_ORDER:
        _show_rows(scored, reading)
    else:
        positive = class_of_interest(visit, shown) if model.classes else None
        top_rows.show(model, positive, reading.table, "scored file", cells=scored.rows.iloc[:, : scored.n_own_columns])
    if len(scored.differences):
        st.subheader("What differs from training", anchor=False)
        st.dataframe(scored.differences.rename(columns=str.capitalize), hide_index=True)


def _chosen_order(model: Model) -> str:
    kind = model.fitted.target_kind
    how: dict[str, Any] = {
        "key": f"scored order of {kind}",
        "label_visibility": "collapsed",
        "persist_state": "session",
    }
    return st.segmented_control("Order", [IN_FILE_ORDER, BEST_FIRST[kind]], default=IN_FILE_ORDER, required=True, **how)


def _scored(model: Model, reading: Reading) -> Scored:
    table = reading.table
    with admitted(needs.scoring(table)):
        cells = reading.cells()
        return Scored(model.score_rows(table, cells), cells.shape[1], model.differences(table), _result(model, table))


def _result(model: Model, table: pd.DataFrame) -> str:
    target = model.fitted.find_columns(table).get(model.target)
    if target is None or table[target].isna().all():
        return ""
    try:
        result = score(model, table)
    except DataError as error:
        return literal(f"The answers cannot be checked. {error}")
    figure = literal(result.text(result.headline))
    return f"{result.measure.capitalize()} on this file: **{figure}** ({literal(result.detail)})."


def _summary(model: Model, scored: Scored) -> str:
    unchecked = literal(unchecked_note(model.fitted))
    if n_columns := scored.differences["column"].nunique():
        drift = f"**The file differs from training in {count(n_columns, 'column')}**, listed below the rows."
    else:
        checked = "asks about" if unchecked else "could use"
        drift = f"In the columns that the tree {checked}, every category is known and every number is in range."
    return sentences([f"Scored {count(len(scored.rows), 'row')}.", scored.result, drift, unchecked])


def _show_rows(scored: Scored, reading: Reading) -> None:
    rows = scored.rows
    with st.container(horizontal=True):
        top_rows.download_both(
            "Download the scored file",
            "scored",
            lambda suffix: scored_file(rows, reading, suffix),
            rows.shape,
            type="primary",
        )
    preview(lambda most: answers_first(rows.head(most), scored.n_own_columns), *rows.shape)
