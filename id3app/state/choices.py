"""All that a visitor has said about one table, as one value that never changes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from id3app.samples import SAMPLES
from id3app.state.sources import Source, sample_file
from id3core import Settings
from id3core.settings import SET_BY_METHOD

WAYS_TO_TEST = {
    "holdout": "Rows that are held out",
    "balanced": "A balanced split",
    "file": "A separate test file",
    "training": "The training rows",
}
PERCENTS, TARGET_CLASSES = range(5, 51), range(2, 11)
ID3_CONTROLS = ("bins", "pre_prune", "significance", "post_prune")
# These name a table's classes or columns, so they never follow the visitor to another table.
ABOUT_CLASSES = ("class_weight", "tie_class", "positive", "cutoff", "edits")
ABOUT_COLUMNS = ("features", "exclude", "categorical", "weights", "cuts")


@dataclass(frozen=True)
class Choices:
    """The settings come in two layers: `given` by a sample, a search or a saved model, and the visitor's `own`."""

    source: Source
    target: str | None = None  # None takes the guess
    target_classes: int | None = None  # how many classes a numeric target is cut into
    left_out: tuple[str, ...] | None = None  # None leaves out the columns that spoil a tree
    test: str | None = None  # None holds rows out, unless the table is tiny
    percent: int = 25
    test_source: Source | None = None
    validation_source: Source | None = None
    given: Mapping[str, Any] = field(default_factory=dict)
    own: Mapping[str, Any] = field(default_factory=dict)
    # Which training rows the first tree's settings were chosen on. None where they are not to be chosen.
    chosen_on: str | None = None

    @classmethod
    def of_sample(cls, sample: str) -> Self:
        return cls(Source(sample_file(sample)), given=SAMPLES[sample].settings)

    @cached_property
    def settings(self) -> Settings:
        given = self.given
        if self.own.get("method") not in (None, Settings(**given).method):  # how to grow was given for another method
            given = {name: value for name, value in given.items() if name in (*ABOUT_CLASSES, *ABOUT_COLUMNS, "seed")}
        return Settings(**{**given, **self.own})

    @property
    def sources(self) -> tuple[Source, Source | None, Source | None]:
        """The table, the test file and the validation table, where those are in use."""
        return (
            self.source,
            self.test_source if self.test == "file" else None,
            self.validation_source if self.settings.needs_validation else None,
        )

    @property
    def is_untouched(self) -> bool:
        return self.chosen_on is not None and self == replace(
            Choices(Source(self.source.file)), given=self.given, chosen_on=self.chosen_on
        )

    def by_hand(self, **changes: Any) -> Self:
        """Another method takes over the settings that a method sets."""
        changed = self.settings.but(**changes)
        taken_over = SET_BY_METHOD if changed.method != self.settings.method else ()
        own = _without(self.own, taken_over) | {name: getattr(changed, name) for name in changes}
        return replace(self, own=own)

    def with_settings(self, settings: Settings) -> Self:
        """Exactly these settings, which nothing chooses again."""
        own = {name: value for name, value in self.own.items() if getattr(settings, name) == value}
        given = {name: getattr(settings, name) for name in settings.changed()}
        return replace(self, given=given, own=own, chosen_on=None)

    def predicting(self, target: str | None, n_classes: int | None = None) -> Self:
        given, own = _without(self.given, ABOUT_CLASSES), _without(self.own, ABOUT_CLASSES)
        if self.own.get("class_weight") == "balanced":  # which names no class
            own["class_weight"] = "balanced"
        return replace(self, target=target, target_classes=n_classes, given=given, own=own)

    def for_another(self, source: Source) -> "Choices":
        """Only what the visitor set about how to grow a tree."""
        own = _without(self.predicting(None).own, ABOUT_COLUMNS)
        return Choices(source, percent=self.percent, own=own, chosen_on="")


def _without(settings: Mapping[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name not in names}
