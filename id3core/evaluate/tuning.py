"""Searching the settings for the most accurate tree, and for the smallest that is about as good."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from id3core.data.examples import examples_from
from id3core.evaluate.folds import inner_folds
from id3core.evaluate.trials import run_trials
from id3core.learn.progress import Progress
from id3core.settings import Settings

DEFAULTS = Settings()
GROWERS = {
    "Thresholds, gain ratio": {"binning": "threshold", "criterion": "gain-ratio", "category_splits": "groups"},
    "Thresholds, gain": {"binning": "threshold", "criterion": "gain", "category_splits": "groups"},
    "ID3": {"binning": "equal-count", "criterion": "gain", "category_splits": "each"},
}
PRICES = (0.5, 1, 1.5, 2, 3, 5, 8, 15, 30)


@dataclass(frozen=True, eq=False)
class Tuning:
    candidates: pd.DataFrame  # label, validation, leaves, changes
    most_accurate: int  # this and `smallest` are row positions in `candidates`
    smallest: int


def search_settings(
    table: pd.DataFrame, target: Any, settings: Settings = DEFAULTS, progress: Progress | None = None
) -> Tuning:
    examples = examples_from(table, target, settings)
    pruning = {"pre_prune": False, "post_prune": True, "prune_rule": "cost-complexity", "edits": ()}
    points = {
        f"{name}, leaf price {price}": grower | pruning | {"leaf_price": price}
        for name, grower in GROWERS.items()
        for price in PRICES
    }
    variants = [settings.but(**changes) for changes in points.values()]
    trials = run_trials(examples, inner_folds(examples.labels, settings.seed), variants, progress)
    accuracy, leaves = trials.accuracy, trials.leaves.mean(axis=0)
    best = int(accuracy.argmax())
    error = np.sqrt(accuracy[best] * (1 - accuracy[best]) / len(examples))
    columns = {"label": list(points), "validation": accuracy, "leaves": leaves, "changes": list(points.values())}
    return Tuning(
        pd.DataFrame(columns), best, int(np.where(accuracy >= accuracy[best] - error, leaves, np.inf).argmin())
    )
