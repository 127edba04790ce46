"""The methods that can be practised: their settings, and their rules in a student's words."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from id3core.data.labels import TargetKind
from id3core.errors import DataError
from id3core.teach.textbooks import BOOKS_ID3
from id3core.wording import listed

# Without a rule for stopping, a regression tree would end with a leaf for each row.
SMALL_REGRESSION: dict[str, Any] = {"target_kind": "amount", "max_depth": 2, "min_split": 5}

_BRANCH_EACH = "A category gets a branch for each of its values."
_TWO_GROUPS = "Every split has two branches, so try each way to put a category's values into two groups."
_MIDPOINTS = "Cut a number in two, and try every midpoint between neighbouring values among the node's rows."
_UNTIL_PURE = "Stop where a node's rows have one class, or no column can divide them."
_UNTIL_SMALL = "Stop at two questions deep, or at a node with fewer than 5 rows. A leaf answers its mean."
_SHARED_GAPS = (
    "A ? is an unknown value. Score a column on its known rows, and multiply the result by their share of the node. "
    "A row with a ? goes down every branch, with its weight shared as the known rows' is."
)
_GAPS_AS_VALUE = (
    "A ? is an unknown value. Among categories it is one more value. At a cut, try those rows on each side, and alone."
)


@dataclass(frozen=True)
class TaughtMethod:
    title: str
    settings: Mapping[str, Any]  # keywords for `train`
    choice: str  # how a split is chosen
    categories: str
    numbers: str
    gaps: str
    stopping: str

    @property
    def target_kind(self) -> TargetKind:
        return self.settings["target_kind"]

    @property
    def splits_in_two(self) -> bool:
        return self.settings["method"] == "cart"


METHODS = {
    "id3": TaughtMethod(
        title="ID3",
        settings={"method": "id3", "target_kind": "class", **BOOKS_ID3},
        choice="Split on the column with the highest information gain, with logarithms to base 2.",
        categories=_BRANCH_EACH,
        numbers=_MIDPOINTS,
        gaps=_SHARED_GAPS,
        stopping=_UNTIL_PURE,
    ),
    "c4.5": TaughtMethod(
        title="C4.5",
        settings={"method": "c4.5", "target_kind": "class"},
        choice="Split on the highest gain ratio among the columns of at least average gain, with logarithms to base 2. "
        "At least two branches of a split need 2 rows each.",
        categories=_BRANCH_EACH,
        numbers=f"{_MIDPOINTS} Take the cut with the highest gain, and subtract log₂(cuts tried) / rows from that "
        "gain before you work out the ratio. C4.5 writes the cut as the table's nearest value below it.",
        gaps=f"{_SHARED_GAPS} In the split information, those rows count as one more branch.",
        stopping="Stop where a node's rows have one class, or are fewer than 4, or no column has any gain left.",
    ),
    "cart": TaughtMethod(
        title="CART",
        settings={"method": "cart", "target_kind": "class"},
        choice="Make the split with the highest gain, which is the fall in Gini impurity.",
        categories=_TWO_GROUPS,
        numbers=_MIDPOINTS,
        gaps=_GAPS_AS_VALUE,
        stopping=_UNTIL_PURE,
    ),
    "regression": TaughtMethod(
        title="Regression by squared error",
        settings={"method": "cart", **SMALL_REGRESSION},
        choice="Make the split that most reduces the variance, which is the squared error divided by the rows.",
        categories=_TWO_GROUPS,
        numbers=_MIDPOINTS,
        gaps=_GAPS_AS_VALUE,
        stopping=_UNTIL_SMALL,
    ),
    "regression-sd": TaughtMethod(
        title="Regression by standard deviation",
        settings={"method": "id3", "criterion": "standard-deviation", **BOOKS_ID3, **SMALL_REGRESSION},
        choice="Split on the column that most reduces the standard deviation. Divide by n in it, not by n − 1.",
        categories=_BRANCH_EACH,
        numbers=_MIDPOINTS,
        gaps=_SHARED_GAPS,
        stopping=_UNTIL_SMALL,
    ),
}


def method_named(name: str) -> TaughtMethod:
    if not isinstance(name, str) or name.lower() not in METHODS:
        raise DataError(f"There are no exercises for the method {name!r}. Choose {listed(list(METHODS), 'or')}.")
    return METHODS[name.lower()]
