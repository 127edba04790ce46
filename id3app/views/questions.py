"""What a file leaves open, which only the visitor can settle, and what could not be read."""

from contextlib import suppress
from typing import Any

import streamlit as st

from id3app.state import planning
from id3app.state.sources import Dataset, Source
from id3app.state.visit import Visit
from id3app.widgets.text import literal
from id3core import DataError
from id3core.data.read import Choice, Question, Reading

MOST_QUESTIONS = 3
MOST_LOSSES = 3


def show(visit: Visit, dataset: Dataset) -> None:
    """For the open table, and for the test file and the validation table that are in use."""
    ask(visit, "source", dataset.reading)
    for role, source in zip(("test_source", "validation_source"), visit.choices.sources[1:], strict=True):
        if source is not None:
            with suppress(DataError):  # the page shows it as what keeps the tree from growing
                ask(visit, role, planning.second_reading(visit, role))


def ask(visit: Visit, role: str, reading: Reading) -> None:
    """`role` is "source" for the open table, or else a role of `files.second_file`."""
    about = "" if role == "source" else f"{_source(visit, role).file.name}: "
    # One answer settles an option for the whole file.
    questions = {(question.option, question.column): question for question in reversed(reading.questions)}
    for number, question in enumerate(sorted(questions.values(), key=reading.questions.index)[:MOST_QUESTIONS]):
        with st.container(border=True, gap="xsmall"):
            meanwhile = "Which is it?" if question.required else "Until you choose, it is read the first way."
            st.warning(literal(f"{about}{question.text} {meanwhile}"), icon=":material/help:")
            with st.container(horizontal=True):
                for place, choice in enumerate(question.choices):
                    with st.container(width="content", gap="xxsmall"):
                        key, args = f"answer {role} {number} {place}", (visit, role, question, choice)
                        st.button(literal(choice.label), key, on_click=_answer, args=args)
                        st.text(choice.sample)
    if _source(visit, role).option("by_column"):
        label = literal(f"{about}Take back my answers about single columns")
        st.button(label, f"take back {role}", on_click=_take_back, args=(visit, role), type="tertiary")
    if losses := [literal(about + loss) for loss in reading.losses[:MOST_LOSSES]]:
        rest = [f"And {len(reading.losses) - MOST_LOSSES:,} more like these."] * (len(reading.losses) > MOST_LOSSES)
        st.warning("  \n".join(losses + rest), icon=":material/rule:")


def _source(visit: Visit, role: str) -> Source:
    return getattr(visit.work if role == "to_score" else visit.choices, role)


def _answer(visit: Visit, role: str, question: Question, choice: Choice) -> None:
    source = _source(visit, role)
    _read_with(visit, role, question.answered(choice, dict(source.options)))


def _take_back(visit: Visit, role: str) -> None:
    _read_with(visit, role, {"by_column": None})


def _read_with(visit: Visit, role: str, options: dict[str, Any]) -> None:
    source = _source(visit, role).with_options(options)
    if role == "source":
        visit.read_as(source)
    elif role == "to_score":
        visit.work.to_score = source
    else:
        visit.choose(**{role: source})
