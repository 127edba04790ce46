"""Settings that act only while another is switched on, so that none is given in vain."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from id3core.errors import warn
from id3core.settings import Settings, defaults_of


@dataclass(frozen=True)
class Switch:
    is_on: Callable[[Settings], bool]
    wording: str  # what to pass to turn it on


def _has_bins(settings: Settings) -> bool:
    return settings.binning in ("equal-count", "equal-width")


def _tests_significance(settings: Settings) -> bool:
    return settings.stops_by_test or settings.category_splits == "merged"


def _prunes_by(*rules: str) -> Callable[[Settings], bool]:
    return lambda settings: settings.post_prune and settings.prune_rule in rules


_LEAF_LIMIT = Switch(lambda settings: settings.max_leaves is not None, "max_leaves")
SWITCHES: dict[str, Switch] = {
    "bins": Switch(_has_bins, "binning='equal-count' or 'equal-width'"),
    "pre_prune_rule": Switch(lambda settings: settings.pre_prune, "pre_prune=True"),
    "significance": Switch(_tests_significance, "pre_prune=True and pre_prune_rule='chi-squared'"),
    "prune_rule": Switch(lambda settings: settings.post_prune, "post_prune=True"),
    "confidence": Switch(_prunes_by("error-based", "c4.5"), "post_prune=True and prune_rule='error-based' or 'c4.5'"),
    "leaf_price": Switch(_prunes_by("cost-complexity"), "post_prune=True and prune_rule='cost-complexity'"),
    "leaf_choice": _LEAF_LIMIT,
    "lookahead": _LEAF_LIMIT,
    "extra_labels": Switch(lambda settings: settings.extra_rows > 0, "extra_rows above 0"),
}


def has_effect(name: str, settings: Settings) -> bool:
    return name not in SWITCHES or SWITCHES[name].is_on(settings)


def without_idle(settings: Settings) -> Settings:
    """Settings for the same tree, with the method's own value for each one that has no effect."""
    usual = defaults_of(settings.method)
    return settings.but(**{name: usual[name] for name in SWITCHES if not has_effect(name, settings)})


def idle_notes(given: Iterable[str], settings: Settings) -> list[str]:
    """A sentence for each of the given settings that has no effect."""
    idle = [name for name in given if not has_effect(name, settings)]
    return [f"{name} has no effect without {SWITCHES[name].wording}." for name in idle]


def warn_of_idle(given: Iterable[str], settings: Settings) -> None:
    warn(idle_notes(given, settings))
