"""The top of the page: what is being predicted, how well, and whether to trust it."""

import streamlit as st

from id3app.samples import SAMPLES
from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.views import figures, new_rows
from id3app.widgets.text import errors_shown, literal
from id3core.data.matching import is_unnamed
from id3core.learn.extra.rows import extra_rows_note
from id3core.run.plan import FEWEST_TO_HOLD_OUT
from id3core.wording import count

VERDICT_MARKS = {"sound": ":green[:material/check_circle:]", "untested": ":gray[:material/info:]"}
WARNING_MARK = ":orange[:material/warning:]"


def show_title(visit: Visit) -> None:
    shown = None if visit.stale else visit.shown
    sample = SAMPLES.get(visit.sample or "")
    name = sample.title if sample else visit.source.file.name
    title = f"{name}: predicting {shown.model.target}" if shown else name
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.title(literal(title), anchor=False, width="content")
        if visit.shown and visit.shown.model.settings.edits:
            st.badge("Edited by hand", icon=":material/edit:", color="violet")
    st.caption(f"A sample. {sample.shows}" if sample else literal(_about_file(visit)))


def _about_file(visit: Visit) -> str:
    if (dataset := visit.work.dataset) is None:
        if visit.work.imported:
            return "A tree from another library, ready to explore and predict with. Upload its table to see its rows."
        return "A saved model, ready to explore and predict with. Upload its table to bring back the whole run."
    n_rows, n_columns = dataset.table.shape
    sentences = [f"{count(n_rows, 'row')} and {count(n_columns, 'column')}."]
    if notes := dataset.reading.notes:
        sentences.append(f"The Data tab has {count(len(notes), 'note')} on what was skipped or changed.")
    if is_unnamed(dataset.table.columns):
        sentences.append("To name the columns, add a names file under How to read it.")
    return " ".join(sentences)


def show(visit: Visit, shown: Shown) -> None:
    with st.container(horizontal=True, width="content", key="figures"):
        figures.show(figures.leading(shown))
    with st.container(key="verdict", gap="xxsmall"):
        if shown.run:
            with errors_shown():
                _show_verdict(visit, shown)
        if note := extra_rows_note(shown.model.settings):
            st.caption(note)


def show_finding(visit: Visit, shown: Shown) -> None:
    with st.container(key="finding", horizontal=True, vertical_alignment="center"), errors_shown():
        new_rows.show(visit, shown)


def _show_verdict(visit: Visit, shown: Shown) -> None:
    assert shown.run is not None and shown.choices is not None
    verdict = shown.run.verdict
    sentence = verdict.sentence
    if shown.run.on_test is None and "test" not in shown.choices.plan:
        sentence = f"A table under {FEWEST_TO_HOLD_OUT} rows is trained on whole, as in a textbook. {sentence}"
    st.markdown(f"{VERDICT_MARKS.get(verdict.kind, WARNING_MARK)} {literal(sentence)}")
