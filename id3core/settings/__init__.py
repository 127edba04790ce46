"""Every choice that shapes a tree, as one frozen value."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from math import inf
from typing import Any

from id3core.errors import DataError
from id3core.limits import MAX_BINS
from id3core.settings import checks
from id3core.settings.checks import Label, Range
from id3core.settings.edits import Edit, Wish, edits
from id3core.settings.vocabulary import SAME_VALUES, refuse_foreign_words

# A method is only a set of other settings. ID3's are the defaults.
METHODS: dict[str, dict[str, Any]] = {
    "id3": {},
    "c4.5": {"criterion": "c4.5", "binning": "exact", "cut_at": "observed", "missing": "share", "min_cases": 2}
    | {"prune_rule": "c4.5", "empty_branches": True},
    "cart": {"criterion": "gini", "binning": "exact", "cut_at": "midpoint", "category_splits": "subsets"}
    | {"missing": "branch", "post_prune": False, "prune_rule": "cost-complexity"},
    "chaid": {"criterion": "chi-squared", "bins": 10, "category_splits": "merged", "missing": "branch"}
    | {"pre_prune": True, "post_prune": False, "max_depth": 3, "min_leaf": None, "min_split": None},
}
SET_BY_METHOD = tuple(dict.fromkeys(name for preset in METHODS.values() for name in preset))
AUTO = "auto"  # for one of those, whatever the method has


def _choice(help: str, *options: Any) -> Any:
    """The first option is the default."""
    return field(default=options[0], metadata={"help": help, "choices": options})


def _number(help: str, default: float | None, kind: type, low: float, high: float = inf) -> Any:
    return field(default=default, metadata={"help": help, "range": (kind, low, high)})


def _other(help: str, default: Any, check: Callable[[Any], Any]) -> Any:
    return field(default=default, metadata={"help": help, "check": check})


@dataclass(frozen=True, init=False)
class Settings:
    """Every choice that shapes a tree, as one frozen value. `help(id3core.train)` explains each.

    `method` sets several of the others, and any that are given override it. Lists and dicts are accepted, and are
    stored as tuples so that the value can be hashed.
    """

    method: str = _choice("The textbook method. It sets the other settings, and any that you give win.", *METHODS)

    target_kind: str = _choice(
        "Whether the target holds classes or an amount. With 'auto', a measurement such as a price is an amount.",
        *("auto", "class", "amount"),
    )
    features: tuple[str, ...] | None = _other(
        "The columns to use. Without it, all but the target and those that would spoil the tree.", None, checks.names
    )
    exclude: tuple[str, ...] = _other("Columns to leave out.", (), checks.names)
    categorical: tuple[str, ...] = _other("Numeric columns to treat as codes.", (), checks.names)
    weights: str | None = _other(
        "The column of row weights. A whole weight of 3 counts as three copies of the row.", None, checks.weights_column
    )
    weight_kind: str = _choice(
        "Whether the weights are counts of cases, or relative, so that their scale changes nothing. With 'auto', they "
        "are relative if any has a fraction.",
        *("auto", "counts", "relative"),
    )
    class_weight: str | tuple[tuple[Label, float], ...] | None = _other(
        "'balanced' gives every class the same total weight. A dict such as {'Yes': 5} gives your own weights.",
        None,
        checks.class_weight,
    )

    bins: int = _number("How many ranges each numeric column is cut into.", 4, int, 2, MAX_BINS)
    binning: str = _choice(
        "How numbers are cut: into bins once, or in two at each node, at one of 254 thresholds or at any (exact).",
        *("equal-count", "equal-width", "mdl", "threshold", "exact"),
    )
    cut_at: str = _choice(
        "Where a cut lies between two values: at a round number, at the midpoint, or at an observed value.",
        *("round", "midpoint", "observed"),
    )
    cuts: tuple[tuple[str, tuple[float | str, ...]], ...] = _other(
        "Your own cuts for some columns, such as {'tenure': [6, 12]}.", (), checks.cuts
    )
    missing: str = _choice(
        "Empty cells are filled, get a branch of their own, or have their rows shared among the branches.",
        *("fill", "branch", "share"),
    )
    criterion: str = _choice(
        "How a split is scored. 'c4.5' is gain ratio with that method's safeguards. The last three are for an amount.",
        *("gain", "gain-ratio", "gini", "majority-error", "c4.5", "chi-squared"),
        *("squared-error", "standard-deviation", "f-test"),
    )
    category_splits: str = _choice(
        "A branch for each value; two groups, found by sorting (groups) or by trying all (subsets); or alike values "
        "merged.",
        *("each", "groups", "subsets", "merged"),
    )
    empty_branches: bool = _choice("Show a leaf for every known value, as textbooks do.", False, True)

    pre_prune: bool = _choice("Refuse a split that fails a test, while the tree grows.", False, True)
    pre_prune_rule: str = _choice(
        "That test: chi-squared, fewer errors on validation rows, or for an amount the F test.",
        *("chi-squared", "reduced-error", "f-test"),
    )
    significance: float = _number(
        "The level of the chi-squared or F test. Lower gives a smaller tree.", 0.05, float, 0, 1
    )
    post_prune: bool = _choice("Cut branches back after growth.", True, False)
    prune_rule: str = _choice(
        "How post-pruning judges a branch.", "pessimistic", "error-based", "reduced-error", "cost-complexity", "c4.5"
    )
    confidence: float = _number("For error-based and C4.5's pruning. Lower prunes more.", 0.25, float, 1e-9, 0.5)
    leaf_price: float = _number(
        "For cost-complexity pruning, the errors that a leaf must save. For an amount it is a share of the root's "
        "squared error, and 0.01 unless given.",
        *(2.0, float, 0),
    )

    max_depth: int | None = _number("The most questions on a path.", None, int, 0)
    max_leaves: int | None = _number("The most leaves.", None, int, 1)
    leaf_choice: str = _choice(
        "Under max_leaves, keep the splits that gain most, or the subtree with the fewest errors.", "gain", "accuracy"
    )
    lookahead: int = _number(
        "Under max_leaves, how many of the best columns to try at the root, and one fewer at each level below.",
        *(1, int, 1, 6),
    )
    min_leaf: int | None = _number(
        "The fewest training rows in a leaf. None takes a twentieth of the rows, and at most 50.", 1, int, 1
    )
    min_split: int | None = _number(
        "The fewest training rows in a node that is split. None takes a tenth of the rows, and at most 100.", 1, int, 1
    )
    min_cases: int = _number("The rows that at least two branches of a split must have, as in C4.5.", 0, int, 0)
    min_gain: float = _number("The least gain that a split must have.", 0.0, float, 0)

    tie_class: Label | None = _other("The class that wins a tie. Without it, the first in order.", None, checks.label)
    positive: Label | None = _other("The class of interest, whose rate and probability are shown.", None, checks.label)
    cutoff: float | None = _number(
        "Answer the class of interest wherever its probability is at least this.", None, float, 0, 1
    )
    shrinkage: float = _number(
        "Pull the probabilities or means below a small node towards its own. At this many rows they move half as far.",
        *(0.0, float, 0),
    )
    grown_for: str = _choice(
        "What the verdict judges the tree by: its answers, or the order of its probabilities.", "accuracy", "ranking"
    )

    extra_rows: int = _number("Also grow on this many made-up rows, labelled by a forest.", 0, int, 0, 1_000_000)
    extra_labels: str = _choice(
        "An extra row takes the class that wins the forest's vote, or one drawn by its share of it.", "vote", "chance"
    )
    seed: int = _number("Fixes the test split and anything else that is random.", 0, int, 0, 2**32 - 1)
    edits: tuple[Edit, ...] = _other(
        "Splits and leaves made by hand: [((), 'Wind'), ((0,), None)] splits the root on Wind and stops at its first "
        "branch.",
        (),
        edits,
    )

    def __init__(self, **given: Any) -> None:
        refuse_foreign_words(given)
        if unknown := [name for name in given if name not in HELP]:
            hint = "".join(f"Did you mean {name}? " for name in get_close_matches(unknown[0], HELP, 1))
            raise DataError(f"There is no setting called {unknown[0]!r}. {hint}The settings are: {', '.join(HELP)}.")
        vars(self).update(defaults_of(_checked("method", given.get("method", "id3"))))
        for name, value in given.items():
            if not (name in SET_BY_METHOD and isinstance(value, str) and value == AUTO):
                vars(self)[name] = _checked(name, value)

    def but(self, **changes: Any) -> "Settings":
        """A copy with some settings changed. Another `method` first sets all that a method sets."""
        changed = Settings(**{"method": self.method} | changes)
        taken = changes if changed.method == self.method else [*changes, *SET_BY_METHOD]
        vars(changed).update(vars(self) | {name: getattr(changed, name) for name in taken})
        return changed

    def changed(self) -> dict[str, Any]:
        """The method, and the settings that differ from its own, as a user would pass them to `train`."""
        usual = defaults_of(self.method) | {"method": Settings.method}
        changes = {name: value for name, value in vars(self).items() if value != usual[name]}
        if "cuts" in changes:
            changes["cuts"] = {name: list(cuts) for name, cuts in self.cuts}
        if isinstance(self.class_weight, tuple):
            changes["class_weight"] = dict(self.class_weight)
        if "edits" in changes:
            changes["edits"] = [wish.written for wish in self.wishes]
        return {name: list(value) if isinstance(value, tuple) else value for name, value in changes.items()}

    @property
    def wishes(self) -> list[Wish]:
        """The edits, with their parts named."""
        return [Wish.of(edit) for edit in self.edits]

    @property
    def chooses_by_test(self) -> bool:
        """Whether columns are compared by a test of significance, as in CHAID."""
        return self.criterion in ("chi-squared", "f-test")

    @property
    def stops_by_test(self) -> bool:
        """Whether pre-pruning refuses a split that could be chance."""
        return self.pre_prune and self.pre_prune_rule != "reduced-error"

    @property
    def needs_validation(self) -> bool:
        """Whether pruning counts errors on rows that growth does not use."""
        before, after = self.pre_prune_rule == "reduced-error", self.prune_rule == "reduced-error"
        return (self.pre_prune and before) or (self.post_prune and after)


def _metadata(key: str) -> dict[str, Any]:
    return {setting.name: setting.metadata[key] for setting in fields(Settings) if key in setting.metadata}


HELP: dict[str, str] = _metadata("help")
CHOICES: dict[str, tuple[Any, ...]] = _metadata("choices")
RANGES: dict[str, Range] = _metadata("range")
_CHECKS = _metadata("check")
_DEFAULTS = {setting.name: setting.default for setting in fields(Settings)}
MAY_BE_NONE = {name for preset in (_DEFAULTS, *METHODS.values()) for name, value in preset.items() if value is None}


def defaults_of(method: str) -> dict[str, Any]:
    """Every setting, as that method has it."""
    return _DEFAULTS | METHODS[method] | {"method": method}


def _checked(name: str, value: Any) -> Any:
    if value is None and name in MAY_BE_NONE:
        return None
    if name in CHOICES:
        if isinstance(value, str):
            value = SAME_VALUES.get(name, {}).get(value.lower(), value.lower())
        return checks.chosen(name, value, CHOICES[name])
    return checks.in_range(name, value, RANGES[name]) if name in RANGES else _CHECKS[name](value)
