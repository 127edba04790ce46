"""All that a visitor has said about one table, as one value that never changes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from id3app.samples import SAMPLES
from id3app.state.sources import Source, sample_file
from id3core import DataError, Settings
from id3core.data.labels import TargetKind
from id3core.run.plan import RECORDED, Plan
from id3core.settings import CHOICES, SET_BY_METHOD, checks
from id3core.settings.targets import choices_for, settings_for, suits

WAYS_TO_TEST = {
    "holdout": "Rows that are held out",
    "balanced": "A balanced split",
    "file": "A separate test file",
    "training": "The training rows",
}
PERCENTS, TARGET_CLASSES = range(5, 51), range(2, 11)
LONGEST_WORDS = 200  # of the report's title, or one of its questions
# Each method has its own values of these settings.
METHOD_CONTROLS = (*SET_BY_METHOD, "pre_prune_rule", "significance", "confidence", "leaf_price")
# These are in the target's unit, so a value for classes means something else for an amount.
IN_TARGETS_UNIT = ("leaf_price", "min_gain")
# These settings are about one table's target or columns, so they never follow the visitor to another table.
ABOUT_TARGET = ("target_kind", "class_weight", "tie_class", "positive", "cutoff", "edits")
ABOUT_COLUMNS = ("features", "exclude", "categorical", "weights", "weight_kind", "cuts")
# These fields of the plan hold whatever is predicted. The others go with the target.
ABOUT_ROWS = ("test", "test_share", "group", "order")
# These fields of the plan hold the names of columns.
NAMING_COLUMNS = ("group", "order", "known")


@dataclass(frozen=True)
class Choices:
    """The settings come in two layers: `given` by a sample, a search or a saved model, and the visitor's `own`."""

    source: Source
    target: str | None = None  # None takes the guess
    kind: TargetKind = "class"  # of the target. Settings that do not suit it wait until it changes
    left_out: tuple[str, ...] | None = None  # None leaves out the columns that spoil a tree
    accepted: tuple[str, ...] = ()  # columns to keep as they are, in spite of a remark on them
    title: str = ""  # of the report and the workbook
    questions: Mapping[str, str] = field(default_factory=dict)  # by column, in the visitor's own words
    test_source: Source | None = None
    validation_source: Source | None = None
    plan: Mapping[str, Any] = field(default_factory=dict)  # the fields of `Plan` that are not at their defaults
    given: Mapping[str, Any] = field(default_factory=dict)
    own: Mapping[str, Any] = field(default_factory=dict)
    own_by_method: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # for the methods not in use
    # What the first tree's settings were chosen for. None where they are not to be chosen.
    chosen_on: str | None = None

    @classmethod
    def of_sample(cls, sample: str) -> Self:
        return cls(Source(sample_file(sample)), SAMPLES[sample].target, given=SAMPLES[sample].settings)

    @cached_property
    def settings(self) -> Settings:
        given, own = self._suited(self.given), self._suited(self.own)
        is_for_another_method = own.get("method") not in (None, Settings(**given).method)
        if is_for_another_method:
            given = _only(given, (*ABOUT_TARGET, *ABOUT_COLUMNS, "seed"))
        return settings_for(self.kind, Settings(**given | own))

    def _suited(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in settings.items() if _suits(self.kind, name, value)}

    @property
    def sources(self) -> tuple[Source, Source | None, Source | None]:
        """The table, the test file and the validation table, where those are in use."""
        return (
            self.source,
            self.test_source if self.plan.get("test") == "file" else None,
            self.validation_source if self.settings.needs_validation else None,
        )

    @property
    def is_untouched(self) -> bool:
        as_opened = Choices(Source(self.source.file), kind=self.kind, given=self.given, chosen_on=self.chosen_on)
        return self.chosen_on is not None and self == as_opened

    def by_hand(self, **changes: Any) -> Self:
        changed = self.settings.but(**changes)
        settings_for(self.kind, changed)  # which refuses what does not suit the target
        choices = self._with_method(changed.method)
        own = {name: getattr(changed, name) for name in changes}
        return replace(choices, own={**choices.own, **own})

    def _with_method(self, method: str) -> Self:
        """What was set by hand under one method waits until that method is chosen again."""
        if method == self.settings.method:
            return self
        by_method = {**self.own_by_method, self.settings.method: _only(self.own, METHOD_CONTROLS)}
        own = _without(self.own, METHOD_CONTROLS) | dict(by_method.pop(method, {}))
        return replace(self, own=own, own_by_method={name: kept for name, kept in by_method.items() if kept})

    def for_kind(self, kind: TargetKind) -> Self:
        if kind == self.kind:
            return self
        choices = self if _suits(kind, "method", self.settings.method) else self.by_hand(method=Settings.method)
        if choices.plan.get("test") == "balanced":  # by class
            choices = choices.without_plan("test")
        return replace(
            choices.without_plan("costs"),
            kind=kind,
            given=_without(choices.given, IN_TARGETS_UNIT),
            own=_without(choices.own, IN_TARGETS_UNIT),
            own_by_method={name: _without(own, IN_TARGETS_UNIT) for name, own in choices.own_by_method.items()},
        )

    def with_settings(self, settings: Settings) -> Self:
        """Exactly these settings, which nothing chooses again."""
        own = {name: value for name, value in self.own.items() if getattr(settings, name) == value}
        given = {name: getattr(settings, name) for name in settings.changed()}
        return replace(self, given=given, own=own, chosen_on=None)

    def with_words_of(self, other: "Choices") -> Self:
        """What has no bearing on a tree does not go back to an earlier one's."""
        return replace(self, accepted=other.accepted, title=other.title, questions=other.questions)

    def without_first_settings(self) -> Self:
        """Each method's usual controls, in place of those that were chosen for the table."""
        if self.chosen_on is None:
            return self
        return replace(self, given=_only(self.given, ABOUT_TARGET), chosen_on=None)

    def with_plan(self, **fields: Any) -> Self:
        if unknown := fields.keys() - RECORDED:
            raise DataError(f"A plan has no {unknown.pop()!r}.")
        plan = Plan("", **{**self.plan, **fields})
        if plan.target_classes not in (None, *TARGET_CLASSES):
            raise DataError(f"A target can be cut into {TARGET_CLASSES[0]} to {TARGET_CLASSES[-1]} ranges.")
        if plan.test_share not in [percent / 100 for percent in PERCENTS]:
            raise DataError(f"The share held out must be a whole percentage from {PERCENTS[0]} to {PERCENTS[-1]}.")
        return replace(self, plan=changed_fields(plan))

    def without_plan(self, *names: str) -> Self:
        return replace(self, plan=_without(self.plan, names))

    def predicting(self, target: str | None) -> Self:
        given, own = _without(self.given, ABOUT_TARGET), _without(self.own, ABOUT_TARGET)
        if self.own.get("class_weight") == "balanced":  # which names no class
            own["class_weight"] = "balanced"
        plan = _only(self.plan, ABOUT_ROWS)
        names_target = [name for name in NAMING_COLUMNS if target in checks.names(plan.get(name))]
        return replace(self, target=target, plan=_without(plan, names_target), given=given, own=own)

    def for_another(self, source: Source) -> "Choices":
        """Only what the visitor set about how to grow a tree, and the share held out."""
        own = _without(self.predicting(None).own, ABOUT_COLUMNS)
        plan = _only(self.plan, ("test_share",))
        return Choices(source, kind=self.kind, plan=plan, own=own, own_by_method=self.own_by_method, chosen_on="")


def changed_fields(plan: Plan) -> dict[str, Any]:
    """Those of a plan's recorded fields that are not at their defaults."""
    usual = Plan(plan.target)
    return {name: getattr(plan, name) for name in RECORDED if getattr(plan, name) != getattr(usual, name)}


def _suits(kind: TargetKind, name: str, value: Any) -> bool:
    return suits(kind, name) and (name not in CHOICES or value in choices_for(kind, name))


def _only(values: Mapping[str, Any], names: Collection[str]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name in names}


def _without(values: Mapping[str, Any], names: Collection[str]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name not in names}
