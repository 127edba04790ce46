"""A second file whose own cells show another order of dates, decimal mark or form of times than training's."""

from dataclasses import replace
from typing import Any

import numpy as np

from id3core.data.cells import time_text, value_text
from id3core.data.read.grid import shown
from id3core.data.read.options import ReadOptions
from id3core.data.read.questions import Choice, Question
from id3core.data.read.values.distinct import Distinct, Guess
from id3core.data.schema import Field
from id3core.data.texts import read_texts

# The option that decides what an ambiguous cell of each kind means, and the words for its values.
_OPTIONS = {"number": "decimal", "date": "day_first", "time": "minutes_first"}
_LABELS: dict[str, dict[Any, str]] = {
    "decimal": {".": "The decimal mark is a point", ",": "The decimal mark is a comma"},
    "day_first": {True: "The day comes first", False: "The month comes first"},
    "minutes_first": {True: "They are minutes and seconds", False: "They are hours and minutes"},
}


def checked_against_training(guess: Guess, column: Distinct, known: Field, asked: ReadOptions) -> Guess:
    """A cell that means something else than it did in training becomes a question, unless an option has settled it.

    So whatever is read in silence is read as in training, whichever rows stand beside it.
    """
    rule = guess.field
    if guess.values is None or rule.kind != known.kind:
        return guess
    option = _OPTIONS[str(rule.kind)]
    own, trained = getattr(rule, option), getattr(known, option)
    answer = asked.own_options.get(rule.name, {}).get(option)
    if answer is not None:
        return guess if answer == own else _read_with(column, rule, option, answer)
    is_open = guess.question is not None and guess.question.required
    if is_open or None in (own, trained) or own in (trained, getattr(asked, option)):
        return guess

    as_trained = _read_with(column, rule, option, trained).values
    assert as_trained is not None
    differing = np.flatnonzero((as_trained != guess.values) & ~np.isnan(as_trained) & ~np.isnan(guess.values))
    if not len(differing):
        return guess
    at = int(differing[0])
    cell = shown(column.texts[at].as_py())
    choices = tuple(
        Choice(_LABELS[option][value], value, f"{cell} is {_in_full(float(values[at]), rule)}")
        for value, values in ((own, guess.values), (trained, as_trained))
    )
    doubt = f"In {shown(rule.name)}, {cell} reads one way in this file, and another way in the training table."
    return replace(guess, question=Question(doubt, option, choices, rule.name))


def _in_full(value: float, rule: Field) -> str:
    if rule.kind == "time":
        return time_text(value, always_seconds=True)
    return value_text(value, rule.kind or "number")


def _read_with(column: Distinct, rule: Field, option: str, value: Any) -> Guess:
    rule = replace(rule, **{option: value})
    values = read_texts(rule, column.texts)
    values[column.absent] = np.nan
    return Guess(rule, values)
