"""How often the tree gives the right class."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from id3app.widgets import score_charts
from id3app.widgets.controls import chart, table_of_shares
from id3app.widgets.text import literal
from id3core.evaluate.metrics import Score
from id3core.evaluate.notes import percent
from id3core.evaluate.ranking import class_of_interest
from id3core.run.running import Run
from id3core.wording import amount, count

LARGEST_MATRIX = 60


def show_figures(run: Run, which: str) -> DeltaGenerator:
    """Gives the place for cross-validation."""
    score = run.score
    # Rows that the tree has seen say nothing about how far its accuracy can be trusted.
    interval = f", with a 95% interval of {score.interval_text}" if run.on_test else ""
    weighted = "" if score.weights is None else ", counted by their weights"
    st.markdown(
        f"**{amount(score.right)} right** and **{amount(score.wrong)} wrong** of {count(score.n, f'{which} row')}"
        f"{weighted}: {percent(score.accuracy)}{interval}. Always guessing the majority gets "
        f"{percent(score.baseline)}. With every class counting equally (balanced accuracy), the tree gets "
        f"{percent(score.balanced_accuracy)}."
    )
    if run.notes:
        st.caption("  \n".join(map(literal, run.notes)))
    left, right = _halves(len(score.confusion) <= 10)
    with left:
        _show_confusion(score)
    with right:
        _show_classes(score)
    has_roc = (score.has_roc or run.model.settings.positive is not None) and score.auc() is not None
    left, right = _halves(has_roc)
    if has_roc:
        with left:
            _show_roc(score)
    return right


def _halves(side_by_side: bool) -> list[DeltaGenerator]:
    return list(st.columns(2, gap="medium")) if side_by_side else [st.container(), st.container()]


def _show_confusion(score: Score) -> None:
    st.subheader("Confusion matrix", anchor=False)
    matrix = score.confusion
    if len(matrix) > LARGEST_MATRIX:
        st.caption(f"The {LARGEST_MATRIX} commonest of {len(matrix):,} classes.")
        kept = matrix.sum(axis=1).nlargest(LARGEST_MATRIX).index
        matrix = matrix.loc[matrix.index.isin(kept), matrix.columns.isin(kept)]
    chart(score_charts.confusion(matrix), "confusion")


def _show_roc(score: Score) -> None:
    roc = score.roc(class_of_interest(score.fitted))
    st.subheader("ROC curve", anchor=False)
    st.caption(literal(f"For finding {roc.positive}. The area under it is {roc.auc:.3f}, where guessing gets 0.5."))
    chart(score_charts.roc(roc), "roc")


def _show_classes(score: Score) -> None:
    st.subheader("Each class", anchor=False)
    table = score.per_class[["rows", "precision", "recall", "f1"]].rename(index=str).reset_index()
    table.columns = ["Class", "Rows", "Precision", "Recall", "F1"]
    table_of_shares(table.astype({"Rows": object}), {"Rows": st.column_config.NumberColumn(format="localized")})
    st.caption(
        "Precision: how often the tree is right when it gives this class. Recall: how much of this class it finds. "
        "F1 is their harmonic mean."
    )


def rows_to_list(score: Score, which: str) -> np.ndarray:
    st.subheader(f"Each {which} row", anchor=False)
    only_wrong = st.toggle("Only the wrong ones", key="only wrong", persist_state="session")
    return np.flatnonzero(score.losses & (score.worth > 0)) if only_wrong else np.arange(len(score.rows))


def verdicts_on_rows(score: Score, rows: np.ndarray) -> tuple[Any, dict[str, Any]]:
    """These rows' answers, and whether each is right."""
    predicted = np.array(score.fitted.classes, object)[score.predicted[rows]]
    return predicted, {"right": pd.arrays.BooleanArray(~score.losses[rows], ~score.labelled[rows])}
