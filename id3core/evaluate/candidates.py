"""The settings that tuning tries: a few ways to grow, each with a ladder of pruning strengths."""

from collections.abc import Collection
from typing import Any

import numpy as np

from id3core.data.examples import Examples
from id3core.learn.extra.rows import MOST_FOREST_CELLS, MOST_FOREST_ROWS
from id3core.learn.scans import MOST_ORDERS
from id3core.settings import SET_BY_METHOD, Settings

Changes = dict[str, Any]

FEWEST_ROWS_TO_MIX = 50
MOST_EXTRA_CELLS = 2_400_000
MOST_EXTRA_COUNTS = 30_000_000  # extra rows times columns times classes, which is what growth costs
MOST_GROUPING = 1_000_000  # values times classes times orders, which is what grouping costs at a large node
BIN_COUNTS = (4, 3, 2, 6, 8)  # the default first, as it wins a tie
SIGNIFICANCES = (0.05, 0.01, 0.001, 0.0001)
CONFIDENCES = (0.5, 0.35, 0.25, 0.1, 0.05, 0.01, 1e-3, 1e-4, 1e-5, 1e-6)


def method_ladders(examples: Examples, settings: Settings, keep: Collection[str]) -> list[list[Changes]]:
    """As `ladders`, with only the controls that the textbooks give the method."""
    has_bins = settings.binning in ("equal-count", "equal-width") and any(
        feature.kind != "category" for feature in examples.features
    )
    growers: list[Changes]
    if settings.method == "id3":
        growers = [{"bins": bins} for bins in BIN_COUNTS] if has_bins else [{}]
        prunings: list[Changes] = [{"pre_prune": False, "post_prune": False}, {"pre_prune": False, "post_prune": True}]
        prunings += [{"pre_prune": True, "significance": level, "post_prune": True} for level in SIGNIFICANCES]
    elif settings.method == "chaid":
        growers = [{"significance": level} for level in SIGNIFICANCES[::2]]
        prunings = [{"max_depth": depth} for depth in (6, 4, 3, 2, 1)]
    else:
        least = {"c4.5": "min_cases", "cart": "min_leaf"}[settings.method]
        growers = [{least: rows} for rows in (getattr(Settings(method=settings.method), least), 5, 20)]
        prunings = _prunings(len(examples), settings, {*keep, "prune_rule"})
    return _crossed(growers, prunings, settings, keep)


def ladders(examples: Examples, settings: Settings, keep: Collection[str]) -> list[list[Changes]]:
    """One list for each way to grow, from light pruning to heavy. Settings named in `keep` are never changed."""
    plain = _as_id3(settings, keep)
    growers = [plain | grower for grower in _growers(examples)]
    return _crossed(growers, _prunings(len(examples), settings, keep), settings, keep)


def _as_id3(settings: Settings, keep: Collection[str]) -> Changes:
    """The changes that undo another method's preset, but not what was set by hand."""
    if settings.method == "id3":
        return {}
    by_hand = {*keep, *settings.changed()}.intersection(SET_BY_METHOD)
    return {"method": "id3"} | {name: getattr(settings, name) for name in sorted(by_hand)}


def _crossed(
    growers: list[Changes], prunings: list[Changes], settings: Settings, keep: Collection[str]
) -> list[list[Changes]]:
    """Each grower with each pruning, without the repeats that kept settings make."""
    found: dict[Settings, Changes] = {}
    crossed = []
    for grower in growers:
        start = len(found)
        for pruning in prunings:
            point = grower | pruning | {"edits": ()}
            point |= {name: getattr(settings, name) for name in point if name in keep}
            found.setdefault(settings.but(**point), point)
        crossed.append(list(found.values())[start:])
    return [ladder for ladder in crossed if ladder]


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
    id3: Changes = {"pre_prune": False}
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
    if rule in ("error-based", "c4.5") and "confidence" not in keep:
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
