"""The settings with which each method does what textbooks do."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from id3core.data.labels import TargetKind

EXERCISE_ROWS = 200  # a table up to this size is taken for an exercise
# Books teach ID3 with two-way cuts and shared gaps, and leave pruning for later.
BOOKS_ID3: dict[str, Any] = {
    "binning": "exact",
    "cut_at": "midpoint",
    "missing": "share",
    "empty_branches": True,
    "pre_prune": False,
    "post_prune": False,
}
_ID3_IN_WORDS = "Cut numbers in two at midpoints, share rows with gaps, show empty branches, and do not prune."
# Books grow a regression tree with R's rpart, on tables of some hundreds of rows.
RPART: dict[str, Any] = {"min_split": 20, "min_leaf": 7, "post_prune": True, "prune_rule": "cost-complexity"}
FEWEST_FOR_RPART, MOST_FOR_RPART = 40, 1_000


class BooksWay(NamedTuple):
    settings: Mapping[str, Any]
    in_words: str
    most_rows: int = EXERCISE_ROWS  # a longer table is from no book


def books_way(method: str, target_kind: TargetKind, n_rows: int) -> BooksWay:
    if (method, target_kind) == ("id3", "class"):
        return BooksWay(BOOKS_ID3, _ID3_IN_WORDS)
    if (method, target_kind) == ("id3", "amount"):
        settings = BOOKS_ID3 | {"criterion": "standard-deviation"}
        return BooksWay(settings, f"Choose splits by standard deviation. {_ID3_IN_WORDS}")
    if (method, target_kind) == ("cart", "amount") and n_rows >= FEWEST_FOR_RPART:
        in_words = "As R's rpart does, ask for 20 rows to split and 7 in a leaf, and prune by cost-complexity."
        return BooksWay(RPART, in_words, MOST_FOR_RPART)
    return BooksWay({}, "")
