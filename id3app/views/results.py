"""How often the tree is right on its test rows."""

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from id3app.host import jobs, needs
from id3app.host.admission import admitted
from id3app.state.shown import Shown, with_front_columns
from id3app.state.visit import Visit
from id3app.views import figures
from id3app.widgets import score_charts
from id3app.widgets.controls import chart, download_table, preview, table_of_shares
from id3app.widgets.text import literal
from id3core.evaluate.cross_validation import CrossValidation
from id3core.evaluate.metrics import Score
from id3core.evaluate.notes import percent
from id3core.evaluate.ranking import class_of_interest
from id3core.progress import Progress
from id3core.run.running import Run
from id3core.tree.fitted import NO_LABEL
from id3core.wording import amount, count

LARGEST_MATRIX = 60
FOLDS = 10


def show(visit: Visit, shown: Shown) -> None:
    run = shown.run
    assert run is not None
    figures.show_others(shown)
    score, which = run.score, "test" if run.on_test else "training"
    # Rows that the tree has seen say nothing about how far its accuracy can be trusted.
    interval = ", with a 95% interval of {:.1%} to {:.1%}".format(*score.interval) if run.on_test else ""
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
    has_roc = (score.has_roc or shown.model.settings.positive is not None) and score.auc() is not None
    left, right = _halves(has_roc)
    if has_roc:
        with left:
            _show_roc(score)
    _show_rows(run, which)
    with right:  # last, so that the rest is on screen while it runs
        _show_cross_validation(visit, run)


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


def _show_cross_validation(visit: Visit, run: Run) -> None:
    st.subheader("Cross-validation", anchor=False)
    model, parts, folds = run.model, run.parts, min(FOLDS, run.on_training.n_rows)
    slot, key = "cross-validation", (run.settled, model.fitted.fingerprint)
    hint = "Trains on all folds but one and tests on that one, in turn. Bins and fills are learned again each time."
    if not (jobs.started(visit, slot, key) or st.button(f"Cross-validate in {folds} folds", help=hint)):
        return

    def validate(progress: Progress) -> CrossValidation:
        with admitted(needs.search(parts.train, len(model.classes), model.settings)):
            return run.cross_validate(folds, progress)

    result = jobs.awaited(visit, slot, key, "Cross-validating", validate)
    st.markdown(
        f"**{percent(result.accuracy)}** over {folds} folds of the training rows, with a spread of "
        f"±{result.spread * 100:.1f} points and {result.leaves:,.1f} leaves on average. "
        f"Always guessing the majority gets {percent(result.baseline)}."
    )
    flattered = "Settings that were chosen on these rows do a little better here than on new ones."
    st.caption("  \n".join([*map(literal, result.notes), flattered]))


def _show_rows(run: Run, which: str) -> None:
    st.subheader(f"Each {which} row", anchor=False)
    model, score = run.model, run.score
    rows = run.parts.train if run.parts.test is None else run.parts.test
    only_wrong = st.toggle("Only the wrong ones", key="only wrong", persist_state="session")
    is_right = score.predicted == score.actual
    positions = np.flatnonzero(~is_right & (score.worth > 0)) if only_wrong else np.arange(len(rows))

    def listing(most: int | None = None) -> pd.DataFrame:
        at = positions[:most]
        table = rows.take(at)
        front = {
            "row": table.index + 1,
            "predicted": np.array(model.classes, object)[score.predicted[at]],
            "actual": table.pop(model.fitted.find_columns(table)[model.target]),
            "right": pd.arrays.BooleanArray(is_right[at], score.actual[at] == NO_LABEL),
        }
        return with_front_columns(table, front)

    preview(listing, len(positions), rows.shape[1])
    download_table(
        "Download these rows", f"{which}-rows", listing, needs=needs.rows_file(len(positions), rows.shape[1])
    )
