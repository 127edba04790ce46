"""Seeded tables and settings, and a digest of each one's tree.

`released_trees.json` holds the digests of the release at af67b60. To write it again, run this file with that commit
of the package on the path.
"""

import hashlib
import json
import warnings
from pathlib import Path

import numpy as np
from random_tables import features_of, random_table

import id3core

PATH = Path(__file__).with_suffix(".json")
N_CASES = 400
# They are written out, so that a new choice does not change what is drawn.
OPTIONS = {
    "method": ("id3", "c4.5", "cart", "chaid"),
    "bins": (2, 3, 5, 9),
    "binning": ("equal-count", "equal-width", "mdl", "threshold", "exact"),
    "cut_at": ("round", "midpoint", "observed"),
    "missing": ("fill", "branch", "share"),
    "criterion": ("gain", "gain-ratio", "gini", "majority-error", "c4.5", "chi-squared"),
    "category_splits": ("each", "groups", "subsets", "merged"),
    "empty_branches": (False, True),
    "class_weight": (None, "balanced"),
    "pre_prune": (False, True),
    "significance": (0.05, 0.4),
    "post_prune": (True, False),
    "prune_rule": ("pessimistic", "error-based", "cost-complexity", "c4.5"),
    "max_depth": (None, None, 2),
    "max_leaves": (None, None, 6),
    "leaf_choice": ("gain", "accuracy"),
    "lookahead": (1, 3),
    "min_leaf": (1, 1, 3),
    "min_split": (1, 1, 6, None),
    "min_cases": (0, 0, 2),
    "min_gain": (0, 0, 0.05),
}


def digest(seed):
    random = np.random.default_rng(seed)
    table = random_table(seed, max_rows=200)
    names = ["method"] if seed % 4 == 0 else OPTIONS
    settings = {name: OPTIONS[name][random.integers(len(OPTIONS[name]))] for name in names}
    settings["features"] = features_of(table)
    if seed % 5 == 0:
        table["w"], settings["weights"] = random.integers(1, 5, len(table)), "w"
    with warnings.catch_warnings(action="ignore"):
        model = id3core.train(table, "y", **settings)
    fitted = getattr(model, "fitted", model)
    tree = fitted.tree
    arrays = (tree.parent, tree.column, tree.reason, tree.spans, (tree.counts[:] + 1e-7).round(4))
    parts = [array.tolist() for array in arrays], [column.cuts for column in fitted.columns]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:8]


if __name__ == "__main__":
    PATH.write_text(json.dumps([digest(seed) for seed in range(N_CASES)]) + "\n")
