"""The ways to grow that suit a table. The plainest come first, and win a tie."""

from typing import Any

import numpy as np

from id3core.data.examples import Examples
from id3core.learn.extra.rows import MOST_FOREST_CELLS, MOST_FOREST_ROWS
from id3core.learn.split.scans import MOST_ORDERS
from id3core.settings import Settings

Changes = dict[str, Any]

BIN_COUNTS = (4, 3, 2, 6, 8)
ID3 = {name: getattr(Settings, name) for name in ("binning", "missing", "category_splits", "criterion", "pre_prune")}
ID3 |= {"extra_rows": 0}
FEWEST_ROWS_TO_MIX = 50
MOST_EXTRA_CELLS = 2_400_000
MOST_EXTRA_COUNTS = 30_000_000  # extra rows times columns times classes, which is what growth costs
MOST_GROUPING = 1_000_000  # values times classes times orders, which is what grouping costs at a large node
SLIDE_LEAVES, PAGE_LEAVES = 10, 40  # past a page, looking ahead is slow
FEW_ROWS = 2_000  # from here up, extra rows add next to nothing to a slide's tree
LOOKAHEAD = 4


def has_bins(examples: Examples, settings: Settings) -> bool:
    counted = settings.binning in ("equal-count", "equal-width")
    return counted and any(feature.kind != "category" for feature in examples.features)


def free_growers(examples: Examples, settings: Settings) -> list[Changes]:
    each, two_way = _split_styles(examples)
    by_ratio, extra = {"criterion": "gain-ratio"}, {"extra_rows": extra_rows(examples)}
    usual = [ID3, each | by_ratio, two_way | by_ratio, two_way, two_way | extra]
    if settings.max_leaves is None or settings.max_leaves > PAGE_LEAVES:
        return usual
    # Where each leaf counts, it pays to look past the best split, and to keep the subtree with the fewest errors.
    subtree = {"leaf_choice": "accuracy", "lookahead": 1}
    ahead = [two_way | subtree | {"criterion": criterion, "lookahead": LOOKAHEAD} for criterion in ("gini", "gain")]
    return ahead if settings.max_leaves <= SLIDE_LEAVES else [*ahead, two_way | extra | subtree]


def ranking_growers(examples: Examples) -> list[Changes]:
    """Extra rows come first here, since they nearly always rank better."""
    _, two_way = _split_styles(examples)
    return [two_way | {"extra_rows": extra_rows(examples)}, two_way]


def _split_styles(examples: Examples) -> tuple[Changes, Changes]:
    """Thresholds with a branch for each category, and with two groups. What makes no difference stays as in ID3."""
    categories = [feature.cells for feature in examples.features if feature.kind == "category"]
    numbers = [feature.cells for feature in examples.features if feature.kind != "category"]
    has_gaps = any(cells.min() < 0 for cells in categories) or any(np.isnan(cells).any() for cells in numbers)
    n_values = [np.count_nonzero(np.bincount(cells + np.intp(1))) for cells in categories]
    n_classes = len(examples.classes)
    can_group = (
        max(n_values, default=0) > 2 and sum(n_values) * n_classes * min(n_classes, MOST_ORDERS) <= MOST_GROUPING
    )
    each = ID3 | ({"binning": "threshold"} if numbers else {}) | ({"missing": "branch"} if has_gaps else {})
    return each, each | ({"category_splits": "groups"} if can_group else {})


def extra_rows(examples: Examples) -> int:
    """As many as are quick. None for a table too large for the forest to see whole, or too small to mix."""
    n_rows, n_columns = len(examples), len(examples.features)
    if not (FEWEST_ROWS_TO_MIX <= n_rows <= MOST_FOREST_ROWS and 0 < n_rows * n_columns <= MOST_FOREST_CELLS):
        return 0
    wanted = min(200 * n_rows, 30_000 if n_rows < FEW_ROWS else 60_000)
    count = min(wanted, min(MOST_EXTRA_CELLS, MOST_EXTRA_COUNTS // len(examples.classes)) // n_columns)
    return int(float(f"{count:.2g}")) if count >= 2 * n_rows else 0
