"""Where the settings meet the kind of target: what they mean for an amount, and what suits only one kind."""

from typing import Any

from id3core.errors import DataError
from id3core.settings import CHOICES, Settings, defaults_of

AMOUNT_LEAF_PRICE = 0.01  # of the root's squared error, as in rpart

_BY_SPREAD = "Use 'squared-error', 'standard-deviation' or 'f-test'."
_BY_PRICE = "Use 'cost-complexity' or 'reduced-error'."
# For each setting, the values that suit only classes, and what to use for an amount.
_FOR_CLASSES: dict[str, dict[str, str]] = {
    "method": {"c4.5": "Use 'cart', 'id3' or 'chaid'."},
    "criterion": dict.fromkeys(("gain", "gain-ratio", "gini", "majority-error", "c4.5", "chi-squared"), _BY_SPREAD),
    "binning": {"mdl": "Use 'threshold' for cuts that follow the target."},
    "pre_prune_rule": {"chi-squared": "Use 'f-test'."},
    "prune_rule": dict.fromkeys(("pessimistic", "error-based", "c4.5"), _BY_PRICE),
}
_FOR_AMOUNTS: dict[str, dict[str, str]] = {
    "criterion": {"squared-error": "Use 'gini'.", "standard-deviation": "Use 'gain'.", "f-test": "Use 'chi-squared'."},
    "pre_prune_rule": {"f-test": "Use 'chi-squared'."},
}
# The settings that an amount has no use for at all.
_INTO_RANGES = "Leave it out, or cut the target into ranges with bin_target."
_ABOUT_CLASSES = {
    "class_weight": "Use weights, with a column that says how much each row counts.",
    "confidence": "Use leaf_price to prune more or less.",
    "positive": _INTO_RANGES,
    "cutoff": _INTO_RANGES,
    "tie_class": _INTO_RANGES,
}
# What takes the place of a value for classes that the user did not have to choose.
_COUNTERPARTS: dict[str, dict[Any, Any]] = {
    "criterion": {"gain": "squared-error", "gini": "squared-error", "chi-squared": "f-test"},
    "pre_prune_rule": {"chi-squared": "f-test"},
    "prune_rule": {"pessimistic": "cost-complexity"},
    "leaf_price": {Settings.leaf_price: AMOUNT_LEAF_PRICE},
}


def settings_for(kind: str, settings: Settings) -> Settings:
    """The settings as they act on a target of this kind, "class" or "amount". Those that do not suit it are refused."""
    if kind == "class":
        _refuse(settings, _FOR_AMOUNTS, "is for an amount, and this target holds classes")
        return settings
    settings = _with_counterparts(settings)
    _refuse(settings, _FOR_CLASSES, "is for classes, and this target is an amount")
    for name, remedy in _ABOUT_CLASSES.items():
        if getattr(settings, name) != getattr(Settings, name):
            raise DataError(f"{name} is about classes, and this tree predicts an amount. {remedy}")
    if settings.leaf_price > 1:
        raise DataError(
            f"leaf_price cannot be {settings.leaf_price:g} for an amount, where it is a share of the root's squared "
            f"error. Use a number from 0 to 1, such as {AMOUNT_LEAF_PRICE}."
        )
    return settings


def choices_for(kind: str, name: str) -> tuple[Any, ...]:
    """The options of a setting that suit a kind of target."""
    unsuited = (_FOR_AMOUNTS if kind == "class" else _FOR_CLASSES).get(name, {})
    return tuple(option for option in CHOICES[name] if option not in unsuited)


def suits(kind: str, name: str) -> bool:
    """Whether a setting has any use for a kind of target."""
    return kind == "class" or name not in _ABOUT_CLASSES


def _with_counterparts(settings: Settings) -> Settings:
    defaults = defaults_of(settings.method)
    changes = {}
    for name, counterparts in _COUNTERPARTS.items():
        value = getattr(settings, name)
        is_a_default = value in (defaults[name], getattr(Settings, name))
        if is_a_default and value in counterparts:
            changes[name] = counterparts[value]
    return settings.but(**changes) if changes else settings


def _refuse(settings: Settings, unsuited: dict[str, dict[str, str]], problem: str) -> None:
    for name, remedies in unsuited.items():
        if (value := getattr(settings, name)) in remedies:
            raise DataError(f"{name}={value!r} {problem}. {remedies[value]}")
