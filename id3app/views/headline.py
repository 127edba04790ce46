"""The top of the page: what is being predicted, how well, and whether to trust it."""

import streamlit as st

from id3app.samples import SAMPLES
from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.views import better
from id3app.widgets.text import duration, errors_shown, literal
from id3core.data.matching import is_unnamed
from id3core.evaluate.notes import percent
from id3core.learn.extra.rows import extra_rows_note
from id3core.run.plan import FEWEST_TO_HOLD_OUT
from id3core.wording import amount, count

N_LEADING = 3  # figures that are set large
VERDICT_MARKS = {"sound": ":green[:material/check_circle:]", "untested": ":gray[:material/info:]"}
WARNING_MARK = ":orange[:material/warning:]"


def show_title(visit: Visit) -> None:
    shown, sample = None if visit.stale else visit.shown, SAMPLES.get(visit.sample or "")
    name = sample.title if sample else visit.source.file.name
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.title(literal(f"{name}: predicting {shown.model.target}" if shown else name), anchor=False, width="content")
        if visit.shown and visit.shown.model.settings.edits:
            st.badge("Edited by hand", icon=":material/edit:", color="violet")
    st.caption(f"A sample. {sample.shows}" if sample else literal(_about_file(visit)))


def _about_file(visit: Visit) -> str:
    if (dataset := visit.work.dataset) is None:
        return "A saved model, ready to explore and predict with. Upload its table to bring back the whole run."
    sentences = [dataset.reading.summary]
    if notes := dataset.reading.notes:
        sentences.append(f"The Data tab has {count(len(notes), 'note')} on what was skipped or changed.")
    if is_unnamed(dataset.table.columns):
        sentences.append("To name the columns, add a names file under How to read it.")
    return " ".join(sentences)


def figures(shown: Shown) -> list[tuple[str, str, str]]:
    """Each headline figure's name, value and explanation, with the most telling first."""
    model, run = shown.model, shown.run
    nodes = ("Nodes", f"{model.n_nodes:,}", "Splits plus leaves, the root included.")
    leaves = ("Leaves", f"{model.n_leaves:,}", "Each leaf is one rule.")
    depth = ("Depth", f"{model.depth}", "The most questions on the way to an answer.")
    if run is None:
        return [nodes, leaves, depth]
    test, own = run.on_test, run.on_training
    guess = "The accuracy of always guessing the commonest class."
    baseline = ("Majority guess", percent(run.score.baseline), guess)
    seen = ("Training accuracy", percent(own.accuracy), f"{amount(own.right)} of {count(own.n, 'training row')}.")
    time = ("Training time", duration(run.seconds), "Filling, binning, growing and pruning.")
    if test is None:
        return [seen, nodes, leaves, baseline, depth, time]
    unseen = f"{amount(test.right)} of {count(test.n, 'row')} that the tree never saw."
    interval = "95% interval: {:.1%} to {:.1%}.".format(*test.interval)
    return [
        ("Test accuracy", percent(test.accuracy), f"{unseen} {interval}"),
        nodes,
        leaves,
        seen,
        baseline,
        depth,
        time,
    ]


def show(visit: Visit, shown: Shown) -> None:
    listing = figures(shown)
    with st.container(horizontal=True, vertical_alignment="bottom", key="figures"):
        for group, some in (("leading", listing[:N_LEADING]), ("lesser", listing[N_LEADING:])):
            with st.container(horizontal=True, width="content", key=f"{group}-figures"):
                for name, value, explanation in some:
                    st.metric(name, value, help=explanation, width="content")
    if note := extra_rows_note(shown.model.settings):
        st.caption(note)
    if shown.run:
        with errors_shown():
            _show_verdict(visit, shown)


def _show_verdict(visit: Visit, shown: Shown) -> None:
    assert shown.run is not None and shown.choices is not None
    verdict, sentence = shown.run.verdict, shown.run.verdict.sentence
    if shown.run.on_test is None and "test" not in shown.choices.plan:
        sentence = f"A table under {FEWEST_TO_HOLD_OUT} rows is trained on whole, as in a textbook. {sentence}"
    with st.container(key="verdict"):
        st.markdown(f"{VERDICT_MARKS.get(verdict.kind, WARNING_MARK)} {literal(sentence)}")
        better.show(visit, shown)
