"""How accuracy and size move with one choice. Validation is by folds inside the rows given.

Each sweep is a DataFrame with a row per point. `training`, `nodes` and `leaves` describe the tree grown on all the
rows, `validation` and `spread` come from the folds, and `settings.but(**changes)` reproduces the point.
The `validation` argument is a table for reduced-error pruning.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from id3core.data.examples import Examples, examples_from
from id3core.evaluate.fold_trees import Ground
from id3core.evaluate.folds import inner_folds
from id3core.evaluate.growers import Changes
from id3core.evaluate.trials import run_trials
from id3core.learn.fit import grow_unpruned
from id3core.progress import Progress, parts_of
from id3core.settings import Settings

PRUNINGS = {
    "No pruning": {"pre_prune": False, "post_prune": False},
    "Pre-pruning": {"pre_prune": True, "post_prune": False},
    "Post-pruning": {"pre_prune": False, "post_prune": True},
    "Both": {"pre_prune": True, "post_prune": True},
}
BIN_COUNTS = (2, 3, 4, 5, 6, 8, 10, 15, 20)
MOST_SIZES = 24


def compare_pruning(
    table: pd.DataFrame, target: Any, settings: Settings, progress: Progress | None = None, *, validation: Any = None
) -> pd.DataFrame:
    """Accuracy and size with no pruning, pre-pruning, post-pruning and both."""
    return _sweep(examples_from(table, target, settings), settings, PRUNINGS, progress, validation)


def sweep_bins(
    table: pd.DataFrame, target: Any, settings: Settings, progress: Progress | None = None, *, validation: Any = None
) -> pd.DataFrame:
    """Accuracy and size for each number of `bins`. A binning that takes no such number is swapped for equal counts."""
    counts = sorted({*BIN_COUNTS, settings.bins})
    points = {f"{bins} bins": in_bins(settings, bins) for bins in counts}
    return _sweep(examples_from(table, target, settings), settings, points, progress, validation).assign(bins=counts)


def in_bins(settings: Settings, bins: int) -> Changes:
    return {"bins": bins} | ({} if settings.binning in ("equal-count", "equal-width") else {"binning": "equal-count"})


def sweep_size(
    table: pd.DataFrame, target: Any, settings: Settings, progress: Progress | None = None, *, validation: Any = None
) -> pd.DataFrame:
    """Accuracy and size from one leaf to the unpruned tree, by lowering the price of a leaf."""
    examples = examples_from(table, target, settings)
    steps = parts_of(progress, [1, 6])
    unpruned = settings.but(edits=(), **PRUNINGS["No pruning"])
    grown = grow_unpruned(examples, unpruned, next(steps))
    total = float(grown.fitted.tree.counts.totals[0])
    prices_of: dict[int, list[Changes]] = {}
    for price in np.geomspace(total, 0.1 * min(total / len(examples), 1), 80):
        changes = PRUNINGS["Post-pruning"] | {"prune_rule": "cost-complexity", "leaf_price": float(f"{price:.2g}")}
        prices_of.setdefault(grown.finished(unpruned.but(**changes)).n_leaves, []).append(changes)
    # The middle price stands for a size. One leaf takes the highest, so that every fold's tree is one leaf too.
    by_size = {leaves: same[len(same) // 2 if leaves > 1 else 0] for leaves, same in prices_of.items()}
    by_size[grown.fitted.n_leaves] = PRUNINGS["No pruning"]
    sizes = np.array(sorted(by_size))
    if len(sizes) > MOST_SIZES:
        sizes = np.unique(sizes[np.linspace(0, len(sizes) - 1, MOST_SIZES).round().astype(int)])
    points = {"1 leaf" if leaves == 1 else f"{leaves:,} leaves": by_size[leaves] for leaves in sizes.tolist()}
    return _sweep(examples, settings, points, next(steps), validation)


def _sweep(
    examples: Examples, settings: Settings, points: Mapping[str, Changes], progress: Progress | None, validation: Any
) -> pd.DataFrame:
    no_edits = {"edits": ()} if settings.edits else {}
    changes = [point | no_edits for point in points.values()]
    variants = [settings.but(**point) for point in changes]
    everything = np.arange(len(examples))
    folds = [(everything, everything), *inner_folds(examples.labels, settings.seed)]
    trials = run_trials(Ground(examples, examples.weights, validation), folds, variants, progress)
    whole, inner = trials.on(slice(1)), trials.on(slice(1, None))
    figures = {"training": whole.accuracy, "validation": inner.accuracy, "spread": inner.spread}
    sizes = {"nodes": whole.nodes[0].astype(int), "leaves": whole.leaves[0].astype(int)}
    return pd.DataFrame({"label": list(points)} | figures | sizes | {"changes": changes})
