"""What a scikit-learn user types, and what it is called here."""

import inspect
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, TypeVar, cast

from id3core.errors import DataError

Function = TypeVar("Function", bound=Callable[..., Any])

# scikit-learn's values that mean one of ours, by setting.
SAME_VALUES: dict[str, dict[str, str]] = {
    "criterion": {"entropy": "gain", "log_loss": "gain", "squared_error": "squared-error"}
}
OUR_WORDS = {
    "random_state": "Use seed.",
    "ccp_alpha": "Use leaf_price, with post_prune=True and prune_rule='cost-complexity'. It has another scale.",
    "max_leaf_nodes": "Use max_leaves.",
    "min_samples_leaf": "Use min_leaf.",
    "min_samples_split": "Use min_split.",
    "min_weight_fraction_leaf": "Use min_leaf, which counts rows by their weights.",
    "min_impurity_decrease": "Use min_gain. It is not multiplied by the node's share of the rows.",
    "max_features": "Every column is tried at every node. Use features to name the columns.",
    "splitter": "Every node takes its best split. Use binning to say which cuts are tried.",
    "max_bins": "Use bins.",
    "categorical_features": "Use categorical.",
    "sample_weight": "Use weights, with the name of a column.",
    "test_size": "Use test_share.",
    "train_size": "Use test_share, which is the rest.",
    "stratify": "Leave it out, since the target is always spread evenly.",
    "shuffle": "Rows are always shuffled. Use order to test on the latest rows.",
    "cv": "Use folds.",
    "groups": "Use group, with the name of a column.",
    "n_jobs": "Leave it out, since large tables use all the cores.",
}


def refuse_foreign_words(keywords: Iterable[str]) -> None:
    for keyword in keywords:
        if keyword in OUR_WORDS:
            raise DataError(f"{keyword} is scikit-learn's word. {OUR_WORDS[keyword]}")


def names_our_words(function: Function) -> Function:
    """For a public function that takes no settings, where Python would only say that a keyword is unexpected."""
    own = inspect.signature(function).parameters

    @wraps(function)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        refuse_foreign_words(keyword for keyword in keywords if keyword not in own)
        return function(*arguments, **keywords)

    return cast(Function, checked)
