"""Searching the settings for the most accurate tree, and for the smallest that is about as good."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from id3core.data.examples import examples_from
from id3core.errors import DataError
from id3core.evaluate import choice
from id3core.evaluate.candidates import label_of, ladders, method_ladders
from id3core.evaluate.trials import validate
from id3core.learn.training_rows import class_weights
from id3core.progress import Progress
from id3core.settings import Settings

DEFAULTS = Settings()
PREFERENCES = ("accuracy", "size", "ranking")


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


def best_settings(
    table: pd.DataFrame,
    target: Any,
    settings: Settings = DEFAULTS,
    prefer: str = "accuracy",
    *,
    within_method: bool = False,
    keep: Collection[str] = (),
    validation: pd.DataFrame | None = None,
    progress: Progress | None = None,
) -> Settings:
    """The settings that `tune` trains with."""
    if prefer not in PREFERENCES:
        raise DataError(f"prefer cannot be {prefer!r}. Use 'accuracy' or 'size', or 'ranking' for probabilities.")
    tuning = search_settings(
        table, target, settings, progress, keep, within_method=within_method, validation=validation
    )
    chosen = tuning.smallest if prefer == "size" else tuning.most_accurate
    return settings.but(**tuning.candidates["changes"].iloc[chosen])


def search_settings(
    table: pd.DataFrame,
    target: Any,
    settings: Settings = DEFAULTS,
    progress: Progress | None = None,
    keep: Collection[str] = (),
    *,
    within_method: bool = False,
    validation: pd.DataFrame | None = None,
) -> Tuning:
    """Columns, bins, cuts, class weights and limits stay as in `settings`, and so does any setting named in `keep`."""
    examples = examples_from(table, target, settings)
    within_method = within_method or "method" in keep
    growers = (method_ladders if within_method else ladders)(examples, settings, keep)
    changes = [point for ladder in growers for point in ladder]
    variants = [settings.but(**point).but(cutoff=None) for point in changes]
    weights = class_weights(examples, settings)
    whole, inner = validate(examples, variants, progress, weights)
    grower = np.repeat(np.arange(len(growers)), list(map(len, growers)))
    width = 0.7 if within_method and settings.method in ("id3", "chaid") else choice.SMOOTHING
    steady = np.concatenate([choice.smoothed(inner.accuracy[grower == at], width) for at in range(len(growers))])
    candidates = pd.DataFrame(
        {
            "label": map(label_of, variants),
            "validation": inner.accuracy,
            "leaves": whole.leaves[0].astype(int),
            "changes": changes,
        }
    )
    # Prunings of one grown tree that leave the same number of leaves are the same tree.
    kept = pd.Series(steady).groupby([grower, candidates["leaves"]]).idxmax().to_numpy()
    candidates, steady = candidates.loc[kept].reset_index(drop=True), steady[kept]
    row_weights = np.ones(len(examples)) if weights is None else weights[examples.labels]
    baseline = np.bincount(examples.labels, row_weights).max() / row_weights.sum()
    leaves, n_tested = candidates["leaves"].to_numpy(), inner.tested.sum() / np.square(row_weights).mean()
    charge = choice.ACCURATE_DOUBLING if within_method else choice.luck_charge(steady, n_tested)
    best = choice.best_for_size(steady, leaves, charge)
    smallest = choice.smallest_as_good(steady, leaves, best, baseline, n_tested)
    return Tuning(candidates, best, smallest, "accuracy" if weights is None else "balanced accuracy")
