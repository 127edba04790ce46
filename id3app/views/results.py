"""How the tree did on its test rows."""

import numpy as np
import pandas as pd
import streamlit as st

from id3app import charts
from id3app.controls import chart, download_table, preview, progress_bar, table_of_shares
from id3app.runs import Run, Training, with_front_columns
from id3app.text import literal
from id3app.views.headline import percent
from id3app.visit import Visit
from id3core import cross_validate
from id3core.evaluate.metrics import Score
from id3core.wording import count

LARGEST_MATRIX = 60
FOLDS = 10


def show(visit: Visit, run: Run) -> None:
    training = run.training
    assert training is not None
    score, which = training.score, "training" if (training.on_test is None) else "test"
    # Rows that the tree has seen say nothing about how far its accuracy can be trusted.
    unseen = training.on_test is not None
    interval = ", with a 95% interval of {:.1%} to {:.1%}".format(*score.interval) if unseen else ""
    st.markdown(
        f"**{score.right:,} right** and **{score.wrong:,} wrong** of {count(score.n, f'{which} row')}: "
        f"{percent(score.accuracy)}{interval}. Always guessing the majority gets "
        f"{percent(score.baseline)}. Balanced accuracy, the mean recall, is {percent(score.balanced_accuracy)}."
    )
    if notes := [*training.parts.notes, *(score.notes if unseen else ())]:
        st.info("  \n".join(map(literal, dict.fromkeys(notes))), icon=":material/info:")
    left, right = st.columns(2, gap="medium") if len(score.confusion) <= 10 else (st.container(), st.container())
    with left:
        _show_confusion(score)
    with right:
        _show_classes(score)
    left, right = st.columns(2, gap="medium") if score.has_roc else (st.container(), st.container())
    with left:
        _show_roc(score)
    with right:
        _show_cross_validation(visit, training)
    _show_rows(training, which)


def _show_confusion(score: Score) -> None:
    st.subheader("Confusion matrix", anchor=False)
    matrix = score.confusion
    if len(matrix) > LARGEST_MATRIX:
        st.caption(f"The {LARGEST_MATRIX} commonest of {len(matrix):,} classes.")
        kept = matrix.sum(axis=1).nlargest(LARGEST_MATRIX).index
        matrix = matrix.loc[matrix.index.isin(kept), matrix.columns.isin(kept)]
    chart(charts.confusion(matrix), "confusion")


def _show_roc(score: Score) -> None:
    if score.has_roc:
        roc = score.roc(score.fitted.classes[score.fitted.tree.counts[0].argmin()])
        st.subheader("ROC curve", anchor=False)
        st.caption(literal(f"For finding {roc.positive}. The area under it is {roc.auc:.3f}, where guessing gets 0.5."))
        chart(charts.roc(roc.false_positive_rate, roc.true_positive_rate), "roc")


def _show_classes(score: Score) -> None:
    st.subheader("Each class", anchor=False)
    table = score.per_class[["rows", "precision", "recall", "f1"]].rename(index=str).reset_index()
    table.columns = ["Class", "Rows", "Precision", "Recall", "F1"]
    table_of_shares(table)
    st.caption(
        "Precision: how often the tree is right when it gives this class. Recall: how much of this class it finds. "
        "F1 is their harmonic mean."
    )


def _show_cross_validation(visit: Visit, training: Training) -> None:
    st.subheader("Cross-validation", anchor=False)
    model, folds = training.model, min(FOLDS, training.on_training.n)
    done = (held := visit.recall("cross-validation")) is not None and held[0] == training.plan
    hint = "Trains on all folds but one and tests on that one, in turn. Bins and fills are learned again each time."
    if not (done or st.button(f"Cross-validate in {folds} folds", help=hint)):
        return
    with progress_bar("Cross-validating") as progress:
        result = visit.remember(
            "cross-validation",
            training.plan,
            lambda: cross_validate(
                training.parts.train, model.target, folds, progress=progress, **model.settings.changed()
            ),
        )
    st.markdown(
        f"**{percent(result.accuracy)}** over {folds} folds of the training rows, with a spread of "
        f"±{result.spread * 100:.1f} points and {result.leaves:,.1f} leaves on average. "
        f"Always guessing the majority gets {percent(result.baseline)}."
    )
    for note in result.notes:
        st.caption(literal(note))


def _show_rows(training: Training, which: str) -> None:
    st.subheader(f"Each {which} row", anchor=False)
    score, rows = training.score, (training.parts.train if training.parts.test is None else training.parts.test)
    only_wrong = st.toggle("Only the wrong ones", key="only wrong", persist_state="session")
    positions = np.flatnonzero(score.predicted != score.actual) if only_wrong else np.arange(len(rows))

    def listing(most: int | None = None) -> pd.DataFrame:
        at = positions[:most]
        table = rows.take(at)
        front = {
            "row": table.index + 1,
            "predicted": training.model.class_array[score.predicted[at]],
            "actual": table.pop(training.model.find_columns(table)[training.model.target]),
            "right": score.predicted[at] == score.actual[at],
        }
        return with_front_columns(table, front)

    preview(listing, len(positions), rows.shape[1])
    download_table("Download these rows", f"{which}-rows", listing)
