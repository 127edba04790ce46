"""The top of the page: what is being predicted, and how well."""

import streamlit as st

from id3app.pipeline import Dataset
from id3app.runs import Run
from id3app.samples import SAMPLES
from id3app.text import duration, literal
from id3app.visit import Visit
from id3core.learn.extra.rows import extra_rows_note
from id3core.wording import count


def show_title(visit: Visit, dataset: Dataset | None, up_to_date: bool) -> None:
    run = visit.run if up_to_date else None
    sample = SAMPLES.get(visit.sample or "")
    name = sample.title if sample else visit.source.file.name
    st.title(literal(f"{name}: predicting {run.model.target}" if run else name), anchor=False)
    if sample:
        st.caption(f"A sample. {sample.shows}")
    elif dataset:
        changes = len(dataset.reading.notes)
        more = f" The Data tab has {count(changes, 'note')} on what was skipped or changed." if changes else ""
        if dataset.table.attrs.get("header") is False:
            more += " To name the columns, add a names file under How to read it."
        st.caption(literal(dataset.reading.summary) + more)
    elif run:
        st.caption("A saved model. It holds no rows, and is ready to explore, predict with and export.")
    with st.container(key="narrow-hint"):
        st.caption("Press » at the top left to upload your own table and change the settings.")


def figures(run: Run) -> list[tuple[str, str, str]]:
    """Each headline figure's name, value and explanation."""
    model, training = run.model, run.training
    sizes = [
        ("Nodes", f"{model.n_nodes:,}", "Splits plus leaves, the root included."),
        ("Leaves", f"{model.n_leaves:,}", "Each leaf is one rule."),
        ("Depth", f"{model.depth}", "The most questions on the way to an answer."),
    ]
    if training is None:
        return sizes
    test, own = training.on_test, training.on_training
    low, high = test.interval
    baseline = ("Majority guess", percent(test.baseline), "The accuracy of always guessing the commonest class.")
    seen = ("Training accuracy", percent(own.accuracy), f"{own.right:,} of the {own.n:,} rows that the tree grew on.")
    time = ("Training time", duration(training.seconds), "Filling, binning, growing and pruning.")
    if training.tested_on_training_rows:
        return [seen, baseline, *sizes, time]
    unseen = f"{test.right:,} of {test.n:,} rows that the tree never saw. 95% interval: {low:.1%} to {high:.1%}."
    return [("Test accuracy", percent(test.accuracy), unseen), baseline, seen, *sizes, time]


def percent(share: float) -> str:
    """Never rounds to 100% while a row is wrong."""
    return f"{min(share, 0.999) if share < 1 else share:.1%}"


def show_figures(run: Run) -> None:
    with st.container(horizontal=True, key="figures"):
        for name, value, explanation in figures(run):
            st.metric(name, value, help=explanation, width="content")
    if run.training and run.training.tested_on_training_rows:
        st.caption("Tested on the training rows. No row was held out, so this says little about new data.")
    if note := extra_rows_note(run.model.settings):
        st.caption(note)
