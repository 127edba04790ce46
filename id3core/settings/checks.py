"""Checking the value given for a setting, and storing it in a form that can be hashed."""

from collections.abc import Iterable, Mapping
from math import inf
from numbers import Integral, Real
from typing import Any

from id3core.errors import DataError

Label = str | int | float | bool
Range = tuple[type, float, float]


def chosen(name: str, value: Any, options: tuple[Any, ...]) -> Any:
    if value not in options:
        raise DataError(f"{name} cannot be {value!r}. Use one of: {', '.join(map(repr, options))}.")
    return options[options.index(value)]


def in_range(name: str, value: Any, allowed: Range) -> Any:
    kind, low, high = allowed
    number: Any = value
    if isinstance(value, Integral if kind is int else Real) and low <= number <= high and number != inf:
        return kind(value)
    wanted = "a whole number" if kind is int else "a number"
    span = f"of {low} or more" if high == inf else f"from {low} to {high}"
    raise DataError(f"{name} cannot be {value!r}. Use {wanted} {span}.")


def names(given: Any) -> tuple[str, ...]:
    many = isinstance(given, Iterable) and not isinstance(given, str)
    return tuple(dict.fromkeys(map(str, given if many else [] if given is None else [given])))


def weights_column(given: Any) -> str:
    if not isinstance(given, str | Integral):
        raise DataError("weights must be the name of a column. Add the weights to the table, and give that name.")
    return str(given)


def label(given: Any) -> Label:
    """A class or a category, as a plain Python value."""
    value = given.item() if hasattr(given, "item") and not getattr(given, "ndim", 0) else given
    return value if isinstance(value, Label) else str(value)


def cuts(given: Any) -> tuple[tuple[str, tuple[float | str, ...]], ...]:
    try:
        return tuple(
            (str(name), tuple(map(cut, [values] if isinstance(values, str | Real) else values)))
            for name, values in pairs(given or ())
        )
    except (TypeError, ValueError) as error:
        raise DataError("cuts must give a list of numbers for each column, as in {'tenure': [6, 12]}.") from error


def cut(given: Any) -> float | str:
    """A date is kept as text, and is read when its column's kind is known."""
    return float(given) if isinstance(given, Real) else str(given)


def class_weight(given: Any) -> str | tuple[tuple[Label, float], ...] | None:
    if isinstance(given, str):
        return chosen("class_weight", given, (None, "balanced"))
    try:
        weights = [(label(name), float(weight)) for name, weight in pairs(given)]
    except (TypeError, ValueError) as error:
        raise DataError("class_weight must be 'balanced' or a weight for some classes, as in {'Yes': 5}.") from error
    if not all(0 < weight < inf for _, weight in weights):
        raise DataError(f"class_weight cannot be {given!r}. Give each class a weight above 0.")
    return tuple(sorted(weights, key=repr)) or None


def pairs(given: Any) -> Iterable[tuple[Any, Any]]:
    return given.items() if isinstance(given, Mapping) else given
