"""How a tree's score and size move with one choice. Validation is by folds inside the rows given.

Each sweep is a DataFrame with a row per point. `training`, `nodes` and `leaves` describe the tree grown on all the
rows. `validation`, `spread` and `standard_error` come from the folds. The scores are accuracies, or R² for an amount.
`settings.but(**changes)` reproduces a point. The `validation` argument is a table for reduced-error pruning, and
`group` and `order` are as in `holdout`.
"""

from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np
import pandas as pd

from id3core.data.examples import Examples, examples_from
from id3core.data.splitting.folds import inner_folds
from id3core.data.splitting.structure import Asked
from id3core.evaluate import subtrees
from id3core.evaluate.trials import run_trials
from id3core.learn.fit import grow_unpruned
from id3core.progress import Progress, parts_of
from id3core.settings import AUTO, Settings
from id3core.settings.switches import has_effect
from id3core.tuning.candidates import price_range
from id3core.tuning.search import structured
from id3core.tuning.ways import Changes, rounded
from id3core.wording import count

PRUNINGS = {
    "No pruning": {"pre_prune": False, "post_prune": False},
    "Pre-pruning": {"pre_prune": True, "post_prune": False},
    "Post-pruning": {"pre_prune": False, "post_prune": True},
    "Both": {"pre_prune": True, "post_prune": True},
}
BIN_COUNTS = (2, 3, 4, 5, 6, 8, 10, 15, 20)
MOST_SIZES = 24


def compare_pruning(
    table: pd.DataFrame,
    target: Any,
    settings: Settings,
    progress: Progress | None = None,
    *,
    validation: Any = None,
    group: Asked = AUTO,
    order: Asked = AUTO,
) -> pd.DataFrame:
    """The score and the size with no pruning, pre-pruning, post-pruning and both."""
    return _sweep_of(table, target, settings, validation, group, order).at(PRUNINGS, progress)


def sweep_bins(
    table: pd.DataFrame,
    target: Any,
    settings: Settings,
    progress: Progress | None = None,
    *,
    validation: Any = None,
    group: Asked = AUTO,
    order: Asked = AUTO,
) -> pd.DataFrame:
    """The score and the size for each number of `bins`. A binning that takes no such number becomes equal counts."""
    counts = sorted({*BIN_COUNTS, settings.bins})
    points = {f"{bins} bins": in_bins(settings, bins) for bins in counts}
    return _sweep_of(table, target, settings, validation, group, order).at(points, progress).assign(bins=counts)


def in_bins(settings: Settings, bins: int) -> Changes:
    return {"bins": bins, "binning": settings.binning if has_effect("bins", settings) else "equal-count"}


def sweep_size(
    table: pd.DataFrame,
    target: Any,
    settings: Settings,
    progress: Progress | None = None,
    *,
    validation: Any = None,
    group: Asked = AUTO,
    order: Asked = AUTO,
) -> pd.DataFrame:
    """The pruning curve: the score from one leaf to the unpruned tree, as the `leaf_price` falls.

    `is_minimum` marks the smallest tree with the lowest validation error, and `is_one_se` the smallest that is within
    one standard error of it.
    """
    sweep = _sweep_of(table, target, settings, validation, group, order)
    steps = parts_of(progress, [1, 6])
    points = _pruning_sequence(sweep.examples, settings, next(steps))
    curve = sweep.at(points, next(steps))

    scores = curve["validation"].to_numpy().round(12)
    minimum = scores.argmax()
    one_se = np.argmax(scores >= scores[minimum] - curve["standard_error"].to_numpy()[minimum])
    prices = [changes.get("leaf_price", 0.0) for changes in points.values()]
    return curve.assign(leaf_price=prices, is_minimum=curve.index == minimum, is_one_se=curve.index == one_se)


@dataclass(frozen=True)
class _Sweep:
    examples: Examples
    settings: Settings
    everywhere: Changes  # what every point changes
    validation: Any

    def at(self, points: dict[str, Any], progress: Progress | None) -> pd.DataFrame:
        changes = [point | self.everywhere for point in points.values()]
        variants = [self.settings.but(**own) for own in changes]
        examples, folds = inner_folds(self.examples, self.settings.seed)
        steps = parts_of(progress, [1, len(folds)])
        everything = np.arange(len(self.examples))
        on_itself = [(everything, everything)]
        whole = run_trials(self.examples, on_itself, variants, validation=self.validation, progress=next(steps))
        inner = run_trials(examples, folds, variants, validation=self.validation, progress=next(steps))
        return pd.DataFrame(
            {
                "label": list(points),
                "training": whole.scores,
                "validation": inner.scores,
                "spread": inner.spread,
                "standard_error": inner.spread / sqrt(len(folds)),
                "nodes": whole.nodes[0].astype(int),
                "leaves": whole.leaves[0].astype(int),
                "changes": changes,
            }
        )


def _sweep_of(table: Any, target: Any, settings: Settings, validation: Any, group: Asked, order: Asked) -> _Sweep:
    table, everywhere = structured(table, target, settings, group, order)
    if settings.edits:
        everywhere["edits"] = ()
    return _Sweep(examples_from(table, target, settings), settings, everywhere, validation)


def _pruning_sequence(examples: Examples, settings: Settings, progress: Progress | None) -> dict[str, Changes]:
    """The changes that give each of the nested trees of cost-complexity pruning, the smallest first."""
    unpruned = settings.but(edits=(), **PRUNINGS["No pruning"])
    grown = grow_unpruned(examples, unpruned, progress)

    def at_price(price: float) -> Changes:
        return PRUNINGS["Post-pruning"] | {"prune_rule": "cost-complexity", "leaf_price": price}

    def leaves_at(prices: list[float]) -> list[int]:
        splits = subtrees.kept_splits(grown, unpruned, [unpruned.but(**at_price(price)) for price in prices])
        return subtrees.sizes(grown, splits)[0].astype(int).tolist()

    # A small tree has few sizes, and can afford prices so close together that hardly any is missed.
    n_prices = int(np.clip(1_000_000 // len(grown.fitted.tree), 40, 600))
    prices = [rounded(price, digits=3) for price in np.geomspace(*price_range(examples), n_prices)]
    prices_of: dict[int, list[float]] = {}
    for price, leaves in zip(prices, leaves_at(prices), strict=True):
        prices_of.setdefault(leaves, []).append(price)

    # One leaf takes the highest price, so that every fold's tree is one leaf too.
    by_size = {leaves: at_price(_middle(same if leaves > 1 else same[:1])) for leaves, same in prices_of.items()}
    by_size[grown.fitted.n_leaves] = PRUNINGS["No pruning"]
    return {count(leaves, "leaf"): by_size[leaves] for leaves in _spread_out(sorted(by_size))}


def _middle(prices: list[float]) -> float:
    """Of prices in falling order, the middle one, as round as it can be without leaving them."""
    middle = prices[len(prices) // 2]
    return rounded(middle) if prices[-1] <= rounded(middle) <= prices[0] else middle


def _spread_out(sizes: list[int]) -> list[int]:
    """At most MOST_SIZES, with the first and the last, and more of the small ones, where each leaf counts."""
    sizes = list(sizes)
    while len(sizes) > MOST_SIZES:
        gaps_without = np.divide(sizes[2:], sizes[:-2])
        del sizes[1 + gaps_without.argmin()]
    return sizes
