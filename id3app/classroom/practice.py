"""Practice mode: the table, the tree so far, and the node in hand."""

from collections.abc import Callable
from functools import partial
from html import escape

import streamlit as st

from id3app.classroom.state import Classroom
from id3app.widgets.controls import bound, download
from id3app.widgets.text import literal
from id3core.export.worked.data_table import data_table_html
from id3core.export.worked.markup import bullets, paragraph
from id3core.teach.hints import IMPURITY
from id3core.teach.marking import Feedback
from id3core.teach.practice import LONGEST_ENTRY, Practice
from id3core.teach.question import Question
from id3core.tree.tree import Reason
from id3core.wording import count

BOX_WIDTH = 170


def show(room: Classroom, practice: Practice) -> None:
    exercise, question = practice.exercise, practice.question
    given, work = st.columns([2, 3], gap="large")
    with given:
        here = question.rows if question else None
        _show_html(paragraph(exercise.task), data_table_html(practice.workings.examples, here))
        _show_html(practice.drawing())
        with st.expander("The method's rules"):
            _show_html(bullets(exercise.rules))
        st.caption("This is for practice. Your progress stays in this browser tab.")
    with work:
        _show_html(_feedback_html(practice.last_step))
        if question:
            _NodeForm(room, practice, question).show()
        else:
            _show_end(practice)


class _NodeForm:
    def __init__(self, room: Classroom, practice: Practice, question: Question) -> None:
        self._practice, self._question = practice, question
        self._key = f"practice {room.n_begun} {practice.n_settled}"

    def show(self) -> None:
        working = self._question.working
        title = f"This node: {working.rule}" if working.node else "The root: all rows"
        advice = "Enter any figures that you want checked. Then split the node, or make it a leaf."
        _show_html(paragraph(title, "node-title"), paragraph(advice, "quiet"))
        with st.container(key="entries"):
            self._show_entries(None, {IMPURITY: self._question.sheet.notation.impurity_name})
            for column in self._question.columns:
                titles = {figure: f"{title} for {column}" for figure, title in self._question.figures.items()}
                self._show_entries(column, titles)
        self._show_split()
        self._show_leaf()
        with st.container(horizontal=True, vertical_alignment="center", key="hint"):
            hint, is_spent = self._if_still_here(self._practice.hint), not self._practice.hints_left
            st.button("Hint", on_click=hint, icon=":material/lightbulb:", disabled=is_spent)
            st.html(_feedback_html(self._practice.last_try) or "<p></p>")
        if self._practice.hints:
            _show_html(bullets([hint.text for hint in self._practice.hints], "ol", "hints"))

    def _show_entries(self, column: str | None, titles: dict[str, str]) -> None:
        """Feedback stands beside its box, so that nothing below moves when it comes."""
        feedback = []
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            for figure, title in titles.items():
                text, own_feedback = self._practice.entries.get((figure, column), ("", None))
                enter = self._if_still_here(partial(self._practice.enter, figure, column=column))
                key = f"{self._key} {figure} {column}"
                bound(st.text_input, literal(title), key, text, enter, width=BOX_WIDTH, max_chars=LONGEST_ENTRY)
                if text.strip():
                    feedback.append(_feedback_html(own_feedback))
            st.html("".join(feedback) or "<p></p>")

    def _show_split(self) -> None:
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            column = self._choose("Split on", self._question.columns, "column")
            ways = self._question.ways(column) if column else []
            if ways:
                self._choose("Divide it at", ways, f"way {column}", width=260)
            st.button("Split", on_click=self._if_still_here(self._split), type="primary")

    def _show_leaf(self) -> None:
        classes = [str(label) for label in self._practice.workings.model.classes]
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            if classes:
                self._choose("Or answer", classes, "answer")
            else:
                st.text_input("Or answer", key=f"{self._key} answer", placeholder="A number", width=BOX_WIDTH)
            st.button("Make it a leaf", on_click=self._if_still_here(self._make_leaf))

    def _choose(self, label: str, options: list[str], name: str, width: int = BOX_WIDTH) -> str | None:
        return st.selectbox(label, options, None, key=f"{self._key} {name}", placeholder="Choose", width=width)

    def _chosen(self, name: str) -> str | None:
        return st.session_state.get(f"{self._key} {name}")

    def _split(self) -> None:
        if column := self._chosen("column"):
            self._practice.split(column, self._chosen(f"way {column}"))
        else:
            self._practice.last_try = Feedback("unmarked", "First choose a column to split on.")

    def _make_leaf(self) -> None:
        if answer := self._chosen("answer"):
            self._practice.leaf(answer)
        else:
            self._practice.last_try = Feedback("unmarked", "First give the leaf's answer.")

    def _if_still_here(self, move: Callable[..., object]) -> Callable[..., None]:
        """A second click can arrive after the practice has moved on, and is not meant for the next node."""

        def guarded(*arguments: object) -> None:
            if self._practice.question is self._question:
                move(*arguments)

        return guarded


def _show_end(practice: Practice) -> None:
    tally = f"{count(practice.n_mistakes, 'mistake')} and {count(practice.n_hints, 'hint')}"
    st.success(f"The tree is finished, with {tally} on the way.", icon=":material/check:")
    reasons = practice.exercise.model.fitted.tree.reason
    if ((reasons == Reason.POST_PRUNED) | (reasons == Reason.COLLAPSED)).any():
        st.caption("The method would now prune this tree. The worked solution shows how.")
    download("Worked solution", "worked-solution.html", practice.solution)


def _feedback_html(feedback: Feedback | None) -> str:
    if feedback is None:
        return ""
    return f'<p class="feedback {feedback.verdict}" role="status">{escape(feedback.text)}</p>'


def _show_html(*parts: str) -> None:
    st.html(f'<div class="working">{"".join(parts)}</div>')
