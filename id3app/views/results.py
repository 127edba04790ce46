"""How well the tree does on its test rows."""

import numpy as np
import pandas as pd
import streamlit as st

from id3app.host import jobs, needs
from id3app.host.admission import admitted
from id3app.state.shown import Shown, with_front_columns
from id3app.state.visit import Visit
from id3app.views import amount_results, class_results, figures
from id3app.widgets.controls import download_table, preview
from id3app.widgets.text import literal
from id3core.evaluate.cross_validation import CrossValidation
from id3core.progress import Progress
from id3core.run.running import Run

FOLDS = 10
# Each has `show_figures`, `rows_to_list` and `verdicts_on_rows`.
VIEWS = {"class": class_results, "amount": amount_results}


def show(visit: Visit, shown: Shown) -> None:
    run = shown.run
    assert run is not None
    which = "test" if run.on_test else "training"
    figures.show_others(shown)
    for_validation = VIEWS[run.model.fitted.target_kind].show_figures(run, which)
    _show_rows(run, which)
    with for_validation:  # last, so that the rest is on screen while it runs
        if shown.is_grown_here:
            _show_cross_validation(visit, run)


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

    result, score = jobs.awaited(visit, slot, key, "Cross-validating", validate), run.score
    headline, spread, baseline = (literal(score.text(one)) for one in (result.headline, result.spread, result.baseline))
    st.markdown(
        f"The {result.measure} is **{headline}** over {len(result.fold_figures)} folds of the training rows, with a "
        f"spread of ±{spread} and {result.leaves:,.1f} leaves on average. Guessing {score.guess} gets {baseline}."
    )
    flattered = "Settings that were chosen on these rows do a little better here than on new ones."
    st.caption("  \n".join([*map(literal, result.notes), flattered]))


def _show_rows(run: Run, which: str) -> None:
    view, score = VIEWS[run.model.fitted.target_kind], run.score
    rows, target = score.rows, run.model.fitted.find_columns(score.rows)[run.model.target]
    positions: np.ndarray = view.rows_to_list(score, which)

    def listing(most: int | None = None) -> pd.DataFrame:
        at = positions[:most]
        table = rows.take(at)
        predicted, verdicts = view.verdicts_on_rows(score, at)
        front = {"row": table.index + 1, "predicted": predicted, "actual": table.pop(target)}
        return with_front_columns(table, front | verdicts)

    preview(listing, len(positions), rows.shape[1])
    size = needs.rows_file(len(positions), rows.shape[1])
    download_table("Download these rows", f"{which}-rows", listing, needs=size)
