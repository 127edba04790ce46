"""A tree's figures: the few that stand above it, and the others, which stand with its results."""

from typing import NamedTuple

import streamlit as st

from id3app.state.shown import Shown
from id3app.widgets.text import duration
from id3core.evaluate.metrics import Score
from id3core.evaluate.notes import percent
from id3core.wording import amount, count


class Figure(NamedTuple):
    name: str
    value: str
    explanation: str


def show(figures: list[Figure]) -> None:
    for name, value, explanation in figures:
        st.metric(name, value, help=explanation, width="content")


def leading(shown: Shown) -> list[Figure]:
    model, run = shown.model, shown.run
    size = [
        Figure("Nodes", f"{model.n_nodes:,}", "Splits plus leaves, the root included."),
        Figure("Leaves", f"{model.n_leaves:,}", "Each leaf is one rule."),
    ]
    if run is None:
        return [*size, _depth(shown)]
    guess = Figure(
        "Majority guess", percent(run.score.baseline), "The accuracy of always guessing the commonest class."
    )
    return [_on_test(run.on_test) if run.on_test else _on_training(run.on_training), guess, *size]


def show_others(shown: Shown) -> None:
    run = shown.run
    assert run is not None
    seen = [_on_training(run.on_training)] if run.on_test else []
    time = Figure("Training time", duration(run.seconds), "Filling, binning, growing and pruning.")
    with st.container(horizontal=True, key="other-figures"):
        show([*seen, _depth(shown), *([time] if shown.is_grown_here else [])])


def _depth(shown: Shown) -> Figure:
    return Figure("Depth", f"{shown.model.depth}", "The most questions on the way to an answer.")


def _on_test(score: Score) -> Figure:
    right = f"{amount(score.right)} of {count(score.n, 'test row')}."
    interval = "95% interval: {:.1%} to {:.1%}.".format(*score.interval)
    return Figure("Test accuracy", percent(score.accuracy), f"{right} {interval}")


def _on_training(score: Score) -> Figure:
    right = f"{amount(score.right)} of {count(score.n, 'training row')}."
    return Figure("Training accuracy", percent(score.accuracy), right)
