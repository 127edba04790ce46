"""Searching the settings for the most accurate tree, and for the smallest that is about as good."""

from collections.abc import Collection
from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np
import pandas as pd

from id3core.data.examples import examples_from
from id3core.evaluate.candidates import label_of, ladders
from id3core.evaluate.trials import validate
from id3core.learn.fit import class_weights
from id3core.progress import Progress
from id3core.settings import Settings

DEFAULTS = Settings()
SMOOTHING = 1.5  # in steps of a ladder
# The accuracy that a tree must gain to be worth twice the leaves.
ACCURATE_DOUBLING, SMALL_DOUBLING = 0.005, 0.025
LUCK = 0.4  # in standard errors
MOST_GIVEN_UP = 0.02


@dataclass(frozen=True, eq=False)
class Tuning:
    """`candidates` has a row for each tree: `label`, `validation`, `leaves` and `changes`.

    `settings.but(**changes)` gives a tree with that many leaves on all the rows. `validation` is optimistic for the
    chosen ones, since they were chosen by it.
    """

    candidates: pd.DataFrame
    most_accurate: int  # this and `smallest` are row positions in `candidates`
    smallest: int
    measure: str = "accuracy"  # what `validation` holds; "balanced accuracy" when classes are weighted


def search_settings(
    table: pd.DataFrame,
    target: Any,
    settings: Settings = DEFAULTS,
    progress: Progress | None = None,
    keep: Collection[str] = (),
) -> Tuning:
    """Columns, bins, cuts, class weights and limits stay as in `settings`, and so does any setting named in `keep`."""
    examples = examples_from(table, target, settings)
    growers = ladders(examples, settings, keep)
    changes = [point for ladder in growers for point in ladder]
    variants = [settings.but(**point) for point in changes]
    weights = class_weights(examples.labels, len(examples.classes), settings)
    whole, inner = validate(examples, variants, progress, weights)
    candidates = pd.DataFrame(
        {
            "label": map(label_of, variants),
            "validation": _smoothed(inner.accuracy.reshape(len(growers), -1)).ravel(),
            "leaves": whole.leaves[0].astype(int),
            "changes": changes,
        }
    )
    # Prunings of one grown tree that leave the same number of leaves are the same tree.
    same_tree = [np.repeat(np.arange(len(growers)), len(growers[0])), "leaves"]
    candidates = candidates.loc[candidates.groupby(same_tree)["validation"].idxmax()].reset_index(drop=True)
    row_weights = np.ones(len(examples)) if weights is None else weights[examples.labels]
    baseline = np.bincount(examples.labels, row_weights).max() / row_weights.sum()
    chosen = _choose(candidates, baseline, inner.tested.sum() / np.square(row_weights).mean())
    return Tuning(candidates, *chosen, "accuracy" if weights is None else "balanced accuracy")


def _smoothed(accuracy: np.ndarray) -> np.ndarray:
    """(growers, steps) Each figure averaged with its neighbours on the ladder, as a lone peak is mostly luck."""
    steps = np.arange(accuracy.shape[1])
    nearness = np.exp(-0.5 * np.square((steps[:, None] - steps) / SMOOTHING))
    return (accuracy @ nearness / nearness.sum(axis=0)).round(9)


def _choose(candidates: pd.DataFrame, baseline: float, n_tested: float) -> tuple[int, int]:
    accuracy, doublings = candidates["validation"].to_numpy(), np.log2(candidates["leaves"].to_numpy() + 1)
    best = accuracy.max()
    standard_error = max(sqrt(best * (1 - best) / n_tested), 1 / n_tested)
    # A larger tree must win by more than luck would give it, which is next to nothing when the rows are many.
    most_accurate = int(np.argmax(accuracy - min(ACCURATE_DOUBLING, LUCK * standard_error) * doublings))
    # Beyond noise, the small tree may neither lose half the lead over guessing nor double the errors.
    slack = max(standard_error, min(MOST_GIVEN_UP, (best - baseline) / 2, 1 - best))
    about_as_good = accuracy >= min(best - slack, accuracy[most_accurate])
    return most_accurate, int(np.where(about_as_good, accuracy - SMALL_DOUBLING * doublings, -np.inf).argmax())
