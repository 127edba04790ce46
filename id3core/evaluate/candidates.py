"""The settings that tuning tries: a few ways to grow, each with a ladder of pruning strengths."""

from collections.abc import Collection
from typing import Any

import numpy as np

from id3core.data.examples import Examples
from id3core.learn.extra.rows import MOST_FOREST_CELLS, MOST_FOREST_ROWS
from id3core.learn.splits import MOST_ORDERS
from id3core.settings import Settings

Changes = dict[str, Any]

FEWEST_ROWS_TO_MIX = 50
MOST_EXTRA_CELLS = 2_400_000
MOST_EXTRA_COUNTS = 30_000_000  # extra rows times columns times classes, which is what growth costs
MOST_GROUPING = 1_000_000  # values times classes times orders, which is what grouping costs at a large node
CONFIDENCES = (0.5, 0.35, 0.25, 0.1, 0.05, 0.01, 1e-3, 1e-4, 1e-5, 1e-6)


def ladders(examples: Examples, settings: Settings, keep: Collection[str]) -> list[list[Changes]]:
    """One list for each way to grow, from light pruning to heavy. Settings named in `keep` are never changed."""
    found: dict[Settings, list[Changes]] = {}
    prunings = _prunings(len(examples), settings, keep)
    for grower in _growers(examples):
        points = [{name: value for name, value in (grower | step).items() if name not in keep} for step in prunings]
        found.setdefault(settings.but(**points[0]), points)
    return list(found.values())


def _growers(examples: Examples) -> list[Changes]:
    """The plainest come first, and win a tie. A setting that can make no difference to this table stays as in ID3."""
    categories = [feature.cells for feature in examples.features if feature.kind == "category"]
    numbers = [feature.cells for feature in examples.features if feature.kind != "category"]
    has_gaps = any(cells.min() < 0 for cells in categories) or any(np.isnan(cells).any() for cells in numbers)
    n_values = [len(np.unique(cells)) for cells in categories]
    n_classes = len(examples.classes)
    can_group = (
        max(n_values, default=0) > 2 and sum(n_values) * n_classes * min(n_classes, MOST_ORDERS) <= MOST_GROUPING
    )
    id3: Changes = {"pre_prune": False, "edits": ()}
    id3 |= {name: getattr(Settings, name) for name in ("binning", "missing", "category_splits", "criterion")}
    id3["extra_rows"] = 0
    each = id3 | ({"binning": "threshold"} if numbers else {}) | ({"missing": "branch"} if has_gaps else {})
    two_way = each | ({"category_splits": "groups"} if can_group else {})
    by_ratio, extra = {"criterion": "gain-ratio"}, {"extra_rows": _extra_rows(examples)}
    return [id3, each | by_ratio, two_way | by_ratio, two_way, two_way | extra | by_ratio, two_way | extra]


def _extra_rows(examples: Examples) -> int:
    """As many as are quick. None for a table too large for the forest to see whole, or too small to mix."""
    n_rows, n_columns = len(examples), len(examples.features)
    if not (FEWEST_ROWS_TO_MIX <= n_rows <= MOST_FOREST_ROWS and 0 < n_rows * n_columns <= MOST_FOREST_CELLS):
        return 0
    wanted = min(200 * n_rows, 30_000 if n_rows < 2_000 else 60_000)
    count = min(wanted, min(MOST_EXTRA_CELLS, MOST_EXTRA_COUNTS // len(examples.classes)) // n_columns)
    return int(float(f"{count:.2g}")) if count >= 2 * n_rows else 0


def _prunings(n_rows: int, settings: Settings, keep: Collection[str]) -> list[Changes]:
    rule = "error-based" if "confidence" in keep and "leaf_price" not in keep else "cost-complexity"
    rule = settings.prune_rule if "prune_rule" in keep else rule
    if "post_prune" in keep and not settings.post_prune:
        return [{}]
    pruning = {"post_prune": True, "prune_rule": rule}
    if rule == "error-based" and "confidence" not in keep:
        return [pruning | {"confidence": confidence} for confidence in CONFIDENCES]
    if rule == "cost-complexity" and "leaf_price" not in keep:
        prices = 2 ** np.arange(-4, np.log2(n_rows), 0.5)
        return [pruning | {"leaf_price": float(f"{price:.2g}")} for price in prices]
    return [pruning]


def label_of(settings: Settings) -> str:
    binning = {"threshold": "thresholds", "mdl": "MDL bins"}.get(settings.binning)
    pruning = {
        "cost-complexity": f"leaf price {settings.leaf_price:g}",
        "error-based": f"confidence {settings.confidence:g}",
    }.get(settings.prune_rule, f"{settings.prune_rule} pruning")
    parts = [
        settings.criterion.replace("-", " ").capitalize(),
        binning,
        settings.category_splits == "groups" and "groups",
        settings.missing == "branch" and "gaps kept",
        settings.extra_rows and f"{settings.extra_rows:,} extra rows",
        pruning if settings.post_prune else "no post-pruning",
    ]
    return ", ".join(str(part) for part in parts if part)
