"""Reading a command's tables and its model, and reporting a score."""

import sys
from argparse import Namespace
from typing import Any

import pandas as pd

from id3core.cli.console import note
from id3core.cli.flags import column_flags, given_reading, reading_flags
from id3core.data.read import Choice, Question, Reading, read
from id3core.errors import DataError
from id3core.evaluate.metrics import ClassScore, Score
from id3core.evaluate.ranking import answering
from id3core.model import Model, load


def read_aloud(path: str, options: Namespace, prefix: str = "", like: Any = None) -> Reading:
    """Says how the file was read. What only the user can settle stops the command."""
    try:
        reading = read(sys.stdin.buffer if path == "-" else path, like=like, **given_reading(options, prefix))
    except DataError as error:
        raise error if path in str(error) else DataError(f"{path}: {error}") from None
    for question in reading.questions:
        if question.required:
            raise DataError(f"{path}: {_with_flags(question, prefix)}")
    note(reading.summary, *reading.notes, *(_with_flags(question, prefix) for question in reading.questions))
    return reading


def _with_flags(question: Question, prefix: str) -> str:
    def spell(choice: Choice) -> str:
        if question.column is None:
            return reading_flags(question.option, choice.value, prefix)
        return column_flags(question.column, question.option, choice.value, prefix)

    return question.message(spell)


def read_second(options: Namespace, role: str, like: Any) -> pd.DataFrame | None:
    """The table in --test-file or --validation-file, if there is one."""
    if path := getattr(options, f"{role}_file"):
        return read_aloud(path, options, f"{role}_", like).table
    if given_reading(options, f"{role}_"):
        raise DataError(f"Flags for reading a {role} file were given without one. Add --{role}-file.")
    return None


def model_of(options: Namespace) -> Model:
    """The saved model, with any other class of interest or cut-off that the flags give."""
    model = load(options.model)
    positive = getattr(options, "positive", model.settings.positive)
    # The saved cut-off is for the saved class, and costs replace it.
    keeps_cutoff = options.costs is None and str(positive) == str(model.settings.positive)
    cutoff = getattr(options, "cutoff", model.settings.cutoff if keeps_cutoff else None)
    return Model(answering(model.fitted, positive, cutoff, options.costs))


def figure_text(score: Score, figure: float) -> str:
    """An accuracy gets two decimals here, for checking against other tools."""
    return f"{figure:.2%}" if isinstance(score, ClassScore) else score.text(figure)


def score_text(score: Score) -> str:
    return f"{figure_text(score, score.headline)} ({score.detail})"
