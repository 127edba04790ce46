"""The ways to grow that a search tries on a table. The plainest come first, and win a tie."""

from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd

from id3core.data.examples import Examples
from id3core.learn.extra.rows import can_be_mixed
from id3core.learn.target import MOST_ORDERS
from id3core.settings import Settings
from id3core.settings.switches import has_effect
from id3core.settings.targets import choices_for

Changes = dict[str, Any]

# For each method, the control that shapes growth, and the values that are tried.
METHOD_WAYS: dict[str, tuple[str, tuple[float, ...]]] = {
    "id3": ("bins", (4, 3, 2, 6, 8)),
    "c4.5": ("min_cases", (2, 5, 20)),
    "cart": ("min_leaf", (1, 5, 20)),
    "chaid": ("significance", (0.05, 0.001)),
}
SLIDE_LEAVES, PAGE_LEAVES = 10, 40  # past these, looking ahead is slow: with extra rows, and without
MOST_EXTRA_CELLS = 2_400_000
MANY_VALUES = 10
ENOUGH_ROWS_A_VALUE = 200


def method_ways(examples: Examples, settings: Settings, keep: Collection[str]) -> list[Changes]:
    """The method's own control, with and without the columns whose many branches may starve the tree of rows."""
    control, values = METHOD_WAYS[settings.method]
    has_numbers = any(feature.kind != "category" for feature in examples.features)
    is_idle = control == "bins" and not (has_numbers and has_effect("bins", settings))
    ways: list[Changes] = [{}] if is_idle else [{control: value} for value in values]
    if settings.category_splits != "each" or {"features", "exclude"}.intersection(keep):
        return ways
    many_valued = _many_valued(examples)
    without_all = [way | {"exclude": (*settings.exclude, *many_valued)} for way in ways]
    without_widest = ways[0] | {"exclude": (*settings.exclude, *many_valued[:1])}
    return [*ways, without_widest, *without_all] if many_valued else ways


def free_ways(examples: Examples, settings: Settings, ranking: bool) -> list[Changes]:
    """Thresholds for numbers, with gaps kept as a value."""
    each = _with_a_branch_each(examples)
    grouped = each | ({"category_splits": "groups"} if _can_group(examples) else {})
    # The few splits near the top of a tree are steadied by fewer extra rows.
    with_few_extra = {"extra_rows": _n_extra_rows(examples, for_each_row=3)}
    if ranking:
        return [grouped | with_few_extra]
    if settings.max_leaves is None or settings.max_leaves > PAGE_LEAVES:
        by_ratio = _by_criterion(examples, "gain-ratio")
        # Only the gain ratio keeps a branch for each value from winning by the mere number of its branches.
        plain = [grouped | by_ratio, each | by_ratio] if by_ratio else [grouped]
        return [*plain, grouped | {"extra_rows": _n_extra_rows(examples, for_each_row=10)}]
    # Where each leaf counts, it pays to look past the best split, and to keep the subtree with the fewest errors.
    ahead = grouped | _by_criterion(examples, "gini") | {"leaf_choice": "accuracy", "lookahead": 4}
    return [ahead, ahead | with_few_extra | ({} if settings.max_leaves <= SLIDE_LEAVES else {"lookahead": 1})]


def why_left_out(table: pd.DataFrame, names: Iterable[str]) -> dict[str, str]:
    """The reason for each column that a search of this table has added to `exclude`."""
    columns = {str(label): cells for label, cells in table.items()}
    return {
        name: f"A branch for each of its {columns[name].nunique():,} values leaves few rows for the other columns, "
        "and the tree validates better without it."
        for name in names
    }


def _many_valued(examples: Examples) -> list[str]:
    """The categories with few rows for each value, those with the most values first. One column is always spared."""
    most_values = max(MANY_VALUES, len(examples) / ENOUGH_ROWS_A_VALUE)
    widest_first = sorted(examples.features, key=lambda feature: -len(feature.values))
    return [feature.name for feature in widest_first[:-1] if len(feature.values) > most_values]


def _with_a_branch_each(examples: Examples) -> Changes:
    """What makes no difference to this table stays as in ID3."""
    categories = [feature.cells for feature in examples.features if feature.kind == "category"]
    numbers = [feature.cells for feature in examples.features if feature.kind != "category"]
    has_gaps = any(cells.min() < 0 for cells in categories) or any(np.isnan(cells).any() for cells in numbers)
    return {
        "binning": "threshold" if numbers else Settings.binning,
        "missing": "branch" if has_gaps else Settings.missing,
        "category_splits": "each",
        "criterion": Settings.criterion,
        "pre_prune": False,
        "extra_rows": 0,
    }


def _by_criterion(examples: Examples, criterion: str) -> Changes:
    """Where it suits the target."""
    return {"criterion": criterion} if criterion in choices_for(examples.target_kind, "criterion") else {}


def _can_group(examples: Examples) -> bool:
    """Grouping sorts the values by each of the commonest classes, which is slow where thousands meet many classes."""
    n_values = [len(feature.values) for feature in examples.features]
    n_classes = len(examples.classes)
    return max(n_values, default=0) > 2 and sum(n_values) * n_classes * min(n_classes, MOST_ORDERS) <= 1_000_000


def _n_extra_rows(examples: Examples, for_each_row: int) -> int:
    """As many as help and are quick, or none where that would not even double the rows."""
    n_rows, n_columns = len(examples), len(examples.features)
    if not can_be_mixed(n_rows, n_columns):
        return 0
    wanted = min(for_each_row * max(n_rows, 3_000), 60_000)
    # Growth costs a step for each cell, and more once there are dozens of classes.
    affordable = min(MOST_EXTRA_CELLS, 30_000_000 // max(len(examples.classes), 1)) // n_columns
    count = int(rounded(min(wanted, affordable)))
    return count if count >= 2 * n_rows else 0


def rounded(number: float, digits: int = 2) -> float:
    """As a person would type it."""
    return float(f"{number:.{digits}g}")
