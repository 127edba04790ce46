"""The settings for an editor, which reads source and runs none of it. Written by tests/write_keywords.py."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypedDict


class Keywords(TypedDict, total=False):
    """All but `seed`, which functions also take by position."""

    method: Literal["id3", "c4.5", "cart", "chaid"]
    """The textbook method. It sets the other settings, and any that you give win. One of 'id3', 'c4.5', 'cart',
    'chaid'. Default: 'id3'."""
    target_kind: Literal["auto", "class", "amount"]
    """Whether the target holds classes or an amount. With 'auto', a measurement such as a price is an amount. One of
    'auto', 'class', 'amount'. Default: 'auto'."""
    features: Iterable[Any] | None
    """The columns to use. Without it, all but the target and those that would spoil the tree. Default: None."""
    exclude: Iterable[Any]
    """Columns to leave out. Default: ()."""
    categorical: Iterable[Any]
    """Numeric columns to treat as codes. Default: ()."""
    weights: str | None
    """The column of row weights. A whole weight of 3 counts as three copies of the row. Default: None."""
    weight_kind: Literal["auto", "counts", "relative"]
    """Whether the weights are counts of cases, or relative, so that their scale changes nothing. With 'auto', they are
    relative if any has a fraction. One of 'auto', 'counts', 'relative'. Default: 'auto'."""
    class_weight: Literal["balanced"] | Mapping[Any, float] | None
    """'balanced' gives every class the same total weight. A dict such as {'Yes': 5} gives your own weights. Default:
    None."""
    bins: int
    """How many ranges each numeric column is cut into. From 2 to 255. Unless given, it is 10 under chaid. Default:
    4."""
    binning: Literal["equal-count", "equal-width", "mdl", "threshold", "exact"]
    """How numbers are cut: into bins once, or in two at each node, at one of 254 thresholds or at any (exact). One of
    'equal-count', 'equal-width', 'mdl', 'threshold', 'exact'. Unless given, it is 'exact' under c4.5, 'exact' under
    cart. Default: 'equal-count'."""
    cut_at: Literal["round", "midpoint", "observed"]
    """Where a cut lies between two values: at a round number, at the midpoint, or at an observed value. One of 'round',
    'midpoint', 'observed'. Unless given, it is 'observed' under c4.5, 'midpoint' under cart. Default: 'round'."""
    cuts: Mapping[Any, Iterable[float | str]]
    """Your own cuts for some columns, such as {'tenure': [6, 12]}. Default: ()."""
    missing: Literal["fill", "branch", "share"]
    """Empty cells are filled, get a branch of their own, or have their rows shared among the branches. One of 'fill',
    'branch', 'share'. Unless given, it is 'share' under c4.5, 'branch' under cart, 'branch' under chaid. Default:
    'fill'."""
    criterion: Literal[
        "gain",
        "gain-ratio",
        "gini",
        "majority-error",
        "c4.5",
        "chi-squared",
        "squared-error",
        "standard-deviation",
        "f-test",
    ]
    """How a split is scored. 'c4.5' is gain ratio with that method's safeguards. The last three are for an amount. One
    of 'gain', 'gain-ratio', 'gini', 'majority-error', 'c4.5', 'chi-squared', 'squared-error', 'standard-deviation',
    'f-test'. Unless given, it is 'c4.5' under c4.5, 'gini' under cart, 'chi-squared' under chaid. Default: 'gain'."""
    category_splits: Literal["each", "groups", "subsets", "merged"]
    """A branch for each value; two groups, found by sorting (groups) or by trying all (subsets); or alike values
    merged. One of 'each', 'groups', 'subsets', 'merged'. Unless given, it is 'subsets' under cart, 'merged' under
    chaid. Default: 'each'."""
    empty_branches: bool
    """Show a leaf for every known value, as textbooks do. Unless given, it is True under c4.5. Default: False."""
    pre_prune: bool
    """Refuse a split that fails a test, while the tree grows. Unless given, it is True under chaid. Default: False."""
    pre_prune_rule: Literal["chi-squared", "reduced-error", "f-test"]
    """That test: chi-squared, fewer errors on validation rows, or for an amount the F test. One of 'chi-squared',
    'reduced-error', 'f-test'. Default: 'chi-squared'."""
    significance: float
    """The level of the chi-squared or F test. Lower gives a smaller tree. From 0 to 1. Default: 0.05."""
    post_prune: bool
    """Cut branches back after growth. Unless given, it is False under cart, False under chaid. Default: True."""
    prune_rule: Literal["pessimistic", "error-based", "reduced-error", "cost-complexity", "c4.5"]
    """How post-pruning judges a branch. One of 'pessimistic', 'error-based', 'reduced-error', 'cost-complexity',
    'c4.5'. Unless given, it is 'c4.5' under c4.5, 'cost-complexity' under cart. Default: 'pessimistic'."""
    confidence: float
    """For error-based and C4.5's pruning. Lower prunes more. From 1e-09 to 0.5. Default: 0.25."""
    leaf_price: float
    """For cost-complexity pruning, the errors that a leaf must save. For an amount it is a share of the root's squared
    error, and 0.01 unless given. Default: 2.0."""
    max_depth: int | None
    """The most questions on a path. Unless given, it is 3 under chaid. Default: None."""
    max_leaves: int | None
    """The most leaves. Default: None."""
    leaf_choice: Literal["gain", "accuracy"]
    """Under max_leaves, keep the splits that gain most, or the subtree with the fewest errors. One of 'gain',
    'accuracy'. Default: 'gain'."""
    lookahead: int
    """Under max_leaves, how many of the best columns to try at the root, and one fewer at each level below. From 1 to
    6. Default: 1."""
    min_leaf: int | None
    """The fewest training rows in a leaf. None takes a twentieth of the rows, and at most 50. Unless given, it is None
    under chaid. Default: 1."""
    min_split: int | None
    """The fewest training rows in a node that is split. None takes a tenth of the rows, and at most 100. Unless given,
    it is None under chaid. Default: 1."""
    min_cases: int
    """The rows that at least two branches of a split must have, as in C4.5. Unless given, it is 2 under c4.5. Default:
    0."""
    min_gain: float
    """The least gain that a split must have. Default: 0.0."""
    tie_class: Any
    """The class that wins a tie. Without it, the first in order. Default: None."""
    positive: Any
    """The class of interest, whose rate and probability are shown. Default: None."""
    cutoff: float | None
    """Answer the class of interest wherever its probability is at least this. From 0 to 1. Default: None."""
    shrinkage: float
    """Pull the probabilities or means below a small node towards its own. At this many rows they move half as far.
    Default: 0.0."""
    grown_for: Literal["accuracy", "ranking"]
    """What the verdict judges the tree by: its answers, or the order of its probabilities. One of 'accuracy',
    'ranking'. Default: 'accuracy'."""
    extra_rows: int
    """Also grow on this many made-up rows, labelled by a forest. From 0 to 1,000,000. Default: 0."""
    extra_labels: Literal["vote", "chance"]
    """An extra row takes the class that wins the forest's vote, or one drawn by its share of it. One of 'vote',
    'chance'. Default: 'vote'."""
    edits: Iterable[tuple[Any, ...]]
    """Splits and leaves made by hand: [((), 'Wind'), ((0,), None)] splits the root on Wind and stops at its first
    branch. Default: ()."""
