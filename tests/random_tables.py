"""Seeded random tables and settings for property tests."""

import numpy as np
import pandas as pd

from id3core.settings import CHOICES
from id3core.settings.targets import choices_for


def random_table(seed, max_rows=120):
    random = np.random.default_rng(seed)
    n = int(random.integers(2, max_rows))
    columns, signal = {}, random.normal(size=n)
    for index in range(random.integers(1, 6)):
        raw = random.normal(size=n)
        signal += raw * random.random()
        kind = random.integers(3)
        if kind == 0:
            cells = pd.Series(raw.round(int(random.integers(0, 3))))
        elif kind == 1:
            cells = pd.Series(np.maximum(raw * 3, 0).round())
        else:
            cells = pd.Series([f"v{int(value * 7919) % 31}" for value in (raw * random.choice([0.7, 2, 9])).round()])
        columns[f"x{index}"] = cells.mask(random.random(n) < random.choice([0, 0, 0.2]))
    n_classes = random.choice([2, 2, 3, 6])
    columns["y"] = [f"c{rank * n_classes // n}" for rank in signal.argsort().argsort()]
    return pd.DataFrame(columns)


def random_settings(seed):
    """Any mixture of ID3's own options."""
    return _drawn(
        seed + 1_000_000,
        {name: CHOICES[name] for name in ("pre_prune", "post_prune", "empty_branches")}
        | {
            "binning": ("equal-count", "equal-width", "mdl", "threshold"),
            "missing": ("fill", "branch"),
            "criterion": ("gain", "gain-ratio", "gini"),
            "category_splits": ("each", "groups"),
            "prune_rule": ("pessimistic", "error-based", "reduced-error", "cost-complexity"),
            "class_weight": (None, "balanced"),
            "bins": (2, 3, 5, 9),
            "significance": (0.05, 0.4),
            "min_leaf": (1, 1, 1, 3),
            "max_depth": (None, None, None, 2),
            "max_leaves": (None, None, None, 6),
        },
    )


def any_settings(seed):
    """Any mixture of every method's parts."""
    others = {"min_cases": (0, 0, 2), "min_split": (1, 1, 6, None), "min_gain": (0, 0, 0.05), "lookahead": (1, 3)}
    choices = {name: choices_for("class", name) for name in CHOICES if name not in ("target_kind", "weight_kind")}
    return random_settings(seed) | _drawn(seed + 2_000_000, choices | others)


def _drawn(seed, options):
    random = np.random.default_rng(seed)
    return {name: values[random.integers(len(values))] for name, values in options.items()}


def features_of(table):
    return [name for name in table.columns if name != "y"]
