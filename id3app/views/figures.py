"""A tree's figures: the few that stand above it, and the others, which stand with its results."""

from typing import NamedTuple

import streamlit as st

from id3app.state.shown import Shown
from id3app.widgets.text import duration, literal
from id3core.evaluate.metrics import AmountScore, Score
from id3core.wording import count

# By the score's measure.
NAMES = {
    ("accuracy", "test"): "Test accuracy",
    ("accuracy", "training"): "Training accuracy",
    ("typical error", "test"): "Typical error",
    ("typical error", "training"): "Training error",
}
GUESSES = {"accuracy": "Majority guess", "typical error": "Guessing the mean"}
MEANINGS = {
    "accuracy": "The share of rows that get the right class.",
    "typical error": "How far an answer is from the true amount, as the root of the mean squared error.",
}


class Figure(NamedTuple):
    name: str
    value: str
    explanation: str


def show(figures: list[Figure]) -> None:
    for name, value, explanation in figures:
        st.metric(name, literal(value), help=literal(explanation), width="content")


def leading(shown: Shown) -> list[Figure]:
    model, run = shown.model, shown.run
    size = [
        Figure("Nodes", f"{model.n_nodes:,}", "Splits plus leaves, the root included."),
        Figure("Leaves", f"{model.n_leaves:,}", "Each leaf is one rule."),
    ]
    if run is None:
        return [*size, _depth(shown)]
    score = run.score
    guessing = f"The {score.measure} of always answering {score.guess} of the training rows."
    guess = Figure(GUESSES[score.measure], score.text(score.baseline), guessing)
    return [_headline(score, is_test=run.on_test is not None), guess, *_beside(score), *size]


def show_others(shown: Shown) -> None:
    run = shown.run
    assert run is not None
    seen = [_headline(run.on_training, is_test=False)] if run.on_test else []
    time = Figure("Training time", duration(run.seconds), "Filling, binning, growing and pruning.")
    with st.container(horizontal=True, key="other-figures"):
        show([*seen, _depth(shown), *([time] if shown.is_grown_here else [])])


def _depth(shown: Shown) -> Figure:
    return Figure("Depth", f"{shown.model.depth}", "The most questions on the way to an answer.")


def _headline(score: Score, is_test: bool) -> Figure:
    which = "test" if is_test else "training"
    explanation = f"{MEANINGS[score.measure]} On {count(score.n, f'{which} row')}: {score.detail}."
    if is_test:
        explanation += f" The 95% interval is {score.interval_text}."
    return Figure(NAMES[score.measure, which], score.text(score.headline), explanation)


def _beside(score: Score) -> list[Figure]:
    if not isinstance(score, AmountScore):
        return []
    meaning = (
        "The share of these rows' variance that the tree explains. 1 is perfect, and 0 is as good as their own mean. "
        "That can be far from the training rows' mean, so a tree may beat guessing and still be below 0."
    )
    return [Figure("R²", f"{score.r2:z.3f}", meaning)]
