"""What the controls call each choice: plain words first, and the term of art after them."""

from typing import Any

METHOD_LINES = {
    "id3": "information gain or squared error, a branch for each value, and numbers in bins.",
    "c4.5": "gain ratio, exact thresholds, and rows with gaps shared among the branches.",
    "cart": "Gini impurity or squared error, and two branches at every node.",
    "chaid": "chi-squared or F tests, with alike values merged.",
}
TITLES: dict[str, dict[Any, str]] = {
    "criterion": {
        "gain": "Information gain",
        "gain-ratio": "Gain ratio",
        "gini": "Gini impurity",
        "majority-error": "Majority error",
        "c4.5": "C4.5's gain ratio",
        "chi-squared": "Chi-squared test (CHAID)",
        "squared-error": "Fall in squared error",
        "standard-deviation": "Fall in standard deviation",
        "f-test": "F test (CHAID)",
    },
    "binning": {
        "equal-count": "Bins of equal count",
        "equal-width": "Bins of equal width",
        "mdl": "Bins that follow the classes (MDL)",
        "threshold": "Each node cuts in two, at one of 254 places",
        "exact": "Each node cuts in two, between any values",
    },
    "cut_at": {"round": "A round number", "midpoint": "The midpoint", "observed": "An observed value"},
    "category_splits": {
        "each": "A branch for each value",
        "groups": "Two groups, found quickly",
        "subsets": "Two groups, the best of all",
        "merged": "Alike values merged",
    },
    "missing": {
        "fill": "Fill with the mean or commonest",
        "branch": "Treat as a value",
        "share": "Share the row among the branches",
    },
    "pre_prune_rule": {
        "chi-squared": "If it may be chance (chi-squared)",
        "f-test": "If it may be chance (F test)",
        "reduced-error": "On validation rows",
    },
    "prune_rule": {
        "pessimistic": "Half an error a leaf (pessimistic)",
        "error-based": "By a margin of error (error-based)",
        "reduced-error": "On validation rows (reduced-error)",
        "cost-complexity": "At a price a leaf (cost-complexity)",
        "c4.5": "As C4.5 does",
    },
    "weight_kind": {
        "auto": "Counts, unless they have fractions",
        "counts": "Counts of cases",
        "relative": "Relative, whatever their scale",
    },
    "leaf_choice": {"gain": "That gain most", "accuracy": "That make the fewest errors"},
    "extra_labels": {"vote": "The forest's vote", "chance": "The forest's probabilities"},
}
