"""Every choice that shapes a tree, as one frozen value."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields
from numbers import Integral, Real
from typing import Any

from id3core.errors import DataError
from id3core.limits import MAX_BINS

CHOICES: dict[str, tuple[Any, ...]] = {
    "binning": ("equal-count", "equal-width", "mdl", "threshold"),
    "prune_rule": ("pessimistic", "error-based", "reduced-error", "cost-complexity"),
    "missing": ("fill", "branch"),
    "criterion": ("gain", "gain-ratio", "gini"),
    "category_splits": ("each", "groups"),
    "class_weight": (None, "balanced"),
    "pre_prune": (False, True),
    "post_prune": (False, True),
    "empty_branches": (False, True),
}
UNBOUNDED = float("inf")
RANGES: dict[str, tuple[type, float, float]] = {
    "bins": (int, 2, MAX_BINS),
    "significance": (float, 0, 1),
    "confidence": (float, 1e-9, 0.5),
    "leaf_price": (float, 0, UNBOUNDED),
    "max_depth": (int, 0, UNBOUNDED),
    "max_leaves": (int, 1, UNBOUNDED),
    "min_leaf": (int, 1, UNBOUNDED),
    "extra_rows": (int, 0, 1_000_000),
    "seed": (int, 0, 2**32 - 1),
}

# The branch numbers that lead from the root to a node, and the column forced there (None makes it a leaf).
Edit = tuple[tuple[int, ...], str | None]


@dataclass(frozen=True)
class Settings:
    """The cache key, the record in a saved model and the source of every default.

    Lists and dicts are accepted, and are stored as tuples so that the value can be hashed.
    """

    features: tuple[str, ...] | None = None
    categorical: tuple[str, ...] = ()
    bins: int = 4
    binning: str = "equal-count"
    cuts: tuple[tuple[str, tuple[float | str, ...]], ...] = ()
    pre_prune: bool = False
    significance: float = 0.05
    post_prune: bool = True
    prune_rule: str = "pessimistic"
    confidence: float = 0.25
    leaf_price: float = 2.0
    missing: str = "fill"
    criterion: str = "gain"
    category_splits: str = "each"
    max_depth: int | None = None
    max_leaves: int | None = None
    min_leaf: int = 1
    empty_branches: bool = False
    class_weight: str | None = None
    extra_rows: int = 0
    seed: int = 0
    edits: tuple[Edit, ...] = ()

    def __post_init__(self) -> None:
        tidy = {name: _chosen(name, getattr(self, name)) for name in CHOICES}
        tidy |= {name: _in_range(name, getattr(self, name)) for name in RANGES}
        tidy["features"] = None if self.features is None else _names(self.features)
        tidy["categorical"] = () if self.categorical is None else _names(self.categorical)
        tidy["cuts"] = _cuts(self.cuts or ())
        tidy["edits"] = _edits(self.edits or ())
        for name, value in tidy.items():
            object.__setattr__(self, name, value)

    def but(self, **changes: Any) -> "Settings":
        """A copy with some settings changed."""
        known = [field.name for field in fields(self)]
        for name in changes:
            if name not in known:
                raise DataError(f"There is no setting called {name!r}. The settings are: {', '.join(known)}.")
        return Settings(**(vars(self) | changes))

    def changed(self) -> dict[str, Any]:
        """The settings that differ from the defaults, as a user would pass them to `train`."""
        changes = {name: value for name, value in asdict(self).items() if value != getattr(Settings, name)}
        if "cuts" in changes:
            changes["cuts"] = {name: list(cuts) for name, cuts in self.cuts}
        return {name: list(value) if isinstance(value, tuple) else value for name, value in changes.items()}


def _chosen(name: str, value: Any) -> Any:
    options = CHOICES[name]
    if value not in options:
        raise DataError(f"{name} cannot be {value!r}. Use one of: {', '.join(map(repr, options))}.")
    return options[options.index(value)]


def _in_range(name: str, value: Any) -> Any:
    kind, low, high = RANGES[name]
    if value is None and getattr(Settings, name) is None:
        return None
    number: Any = value
    if isinstance(value, Integral if kind is int else Real) and low <= number <= high and number != UNBOUNDED:
        return kind(value)
    wanted = "a whole number" if kind is int else "a number"
    span = f"of {low} or more" if high == UNBOUNDED else f"from {low} to {high}"
    raise DataError(f"{name} cannot be {value!r}. Use {wanted} {span}.")


def _names(names: Any) -> tuple[str, ...]:
    many = isinstance(names, Iterable) and not isinstance(names, str)
    return tuple(dict.fromkeys(map(str, names if many else [names])))


def _cuts(cuts: Any) -> tuple[tuple[str, tuple[float | str, ...]], ...]:
    """Cuts on a date column are kept as text, and are read when the column's kind is known."""
    try:
        pairs = cuts.items() if isinstance(cuts, Mapping) else cuts
        return tuple(
            (str(name), tuple(float(cut) if isinstance(cut, Real) else str(cut) for cut in _listed(values)))
            for name, values in pairs
        )
    except (TypeError, ValueError) as error:
        raise DataError("cuts must give a list of numbers for each column, as in {'tenure': [6, 12]}.") from error


def _listed(values: Any) -> Iterable[Any]:
    return [values] if isinstance(values, str | Real) else values


def _edits(edits: Any) -> tuple[Edit, ...]:
    try:
        return tuple((tuple(map(int, path)), None if name is None else str(name)) for path, name in edits)
    except (TypeError, ValueError) as error:
        raise DataError("edits must be pairs of a path and a column, as in [((0, 1), 'Wind')].") from error
