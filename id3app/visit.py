"""All that the dashboard holds for one visitor. It lives in their session, and goes when they leave."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from id3app.runs import Plan, Run, Testing
from id3app.samples import FIRST_SAMPLE, SAMPLES
from id3app.sources import File, Source, sample_file
from id3core import DataError, Settings
from id3core.learn.steering import with_edit
from id3core.settings import Edit

Value = TypeVar("Value")


@dataclass(frozen=True)
class PastRun:
    plan: Plan
    figures: dict[str, Any]


@dataclass
class Visit:
    """Streamlit keeps every widget's callback until the session ends, so callbacks reach tables and trees through this
    value and never hold them."""

    source: Source
    sample: str | None = None
    target: str | None = None  # None takes the guess
    target_classes: int | None = None
    left_out: tuple[str, ...] | None = None  # None leaves out the columns that spoil a tree
    settings: Settings = field(default_factory=Settings)
    testing: Testing = field(default_factory=Testing)
    train_now: bool = False
    run: Run | None = None
    stale: bool = False  # the run is not the one that the sidebar asks for
    history: list[PastRun] = field(default_factory=list)
    edit_stacks: dict[Hashable, list[tuple[Edit, ...]]] = field(default_factory=dict)
    selected: tuple[str, int] = ("", 0)  # a tree's fingerprint, and a node in it
    to_score: Source | None = None
    uploads_cleared: int = 0  # these two counts go into widgets' keys, to reset them
    kinds_refused: int = 0
    _memory: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)

    def remember(self, slot: str, key: Hashable, compute: Callable[[], Value]) -> Value:
        """The result for `key`, or its error. A slot holds one result, which bounds a visitor's memory."""
        held = self._memory.get(slot)
        if held is None or held[0] != key:
            del held
            self._memory.pop(slot, None)
            try:
                held = (key, compute())
            except DataError as error:
                held = (key, DataError(str(error)))  # without the traceback, which holds the failed work
            self._memory[slot] = held
        if isinstance(held[1], DataError):
            raise DataError(str(held[1]))
        return held[1]

    def recall(self, slot: str) -> tuple[Any, Any] | None:
        """A slot's key and result, if it has one."""
        held = self._memory.get(slot)
        return None if held is None or isinstance(held[1], DataError) else held

    def change(self, **changes: Any) -> None:
        self.settings = self.settings.but(**changes)

    def set_option(self, name: str, value: Any) -> None:
        self.source = self.source.with_option(name, value)
        if name in ("sheet", "header"):
            self._forget_columns()

    def set_names(self, names: File | None) -> None:
        self.source = replace(self.source, names=names)
        self._forget_columns()

    def _forget_columns(self) -> None:
        """The columns have other names now, so what was said about the old ones no longer applies."""
        self.source = self.source.with_option("kinds", None)
        self.target_classes = self.left_out = None

    def set_kind(self, column: str, kind: str) -> None:
        kinds = dict(self.source.option("kinds") or ()) | {column: kind}
        self.set_option("kinds", tuple(kinds.items()))

    def open_sample(self, sample: str) -> None:
        chosen = SAMPLES[sample]
        self.source, self.sample, self.to_score = Source(sample_file(sample)), sample, None
        self.target = self.target_classes = self.left_out = None
        self.settings, self.testing = Settings(**chosen.settings), Testing(**chosen.testing)
        self.uploads_cleared += 1
        self._memory.clear()

    def open_file(self, file: File) -> None:
        """The visitor's own settings stay. Those that came with a sample go."""
        if self.sample:
            preset = SAMPLES[self.sample]
            self.settings = _without(preset.settings, self.settings)
            self.testing = _without(preset.testing, self.testing)
        self.source, self.sample = Source(file), None
        self.train_now = False
        self._forget_columns()
        self._memory.clear()

    def close_file(self) -> None:
        """Back to the first sample, with the settings and the target kept for the next upload."""
        target, settings, testing = self.target, self.settings, self.testing
        self.open_sample(FIRST_SAMPLE)
        self.target, self.settings = target, settings
        self.testing = Testing() if testing.method == "file" else replace(testing, source=None)
        self.run, self.history = None, []

    def restore(self, plan: Plan) -> None:
        self.source, self.target, self.target_classes = plan.source, plan.target, plan.target_classes
        self.left_out, self.settings, self.testing = plan.left_out, plan.settings.but(edits=()), plan.testing
        self._train_with_edits_of(plan)

    def use(self, changes: dict[str, Any]) -> None:
        """Grow the tree behind a point of a comparison. It has no edits by hand, and Undo brings those back."""
        self.change(**changes)
        if self.run and self.run.training:
            plan = self.run.training.plan
            self._train_with_edits_of(replace(plan, settings=plan.settings.but(**changes | {"edits": ()})))

    def _train_with_edits_of(self, plan: Plan) -> None:
        if self.edit_stack(plan)[-1] != plan.settings.edits:
            self.edit_stack(plan).append(plan.settings.edits)
        self.train_now = True

    def edit(self, node: int, column: str | None) -> None:
        """Force a column at a node of the tree on screen, or with None make it a leaf."""
        if self.run and self.run.training:
            model = self.run.model
            self.edit_stack(self.run.training.plan).append(with_edit(model.settings, model.tree, node, column).edits)
            self.train_now = True

    def undo(self) -> None:
        if self.run and self.run.training and len(stack := self.edit_stack(self.run.training.plan)) > 1:
            stack.pop()
            self.train_now = True

    def edit_stack(self, plan: Plan) -> list[tuple[Edit, ...]]:
        """The hand edits to this plan's tree, with the earlier states for undo. They outlast changes of pruning."""
        pruning = ["pre_prune", "significance", "confidence", "leaf_price", "empty_branches", "edits"]
        if plan.settings.prune_rule != "reduced-error":  # that rule changes which rows the tree grows on
            pruning += ["post_prune", "prune_rule"]
        growth = plan.settings.but(**{name: getattr(Settings, name) for name in pruning})
        return self.edit_stacks.setdefault(hash(replace(plan, settings=growth)), [()])


def _without(preset: dict[str, Any], value: Any) -> Any:
    defaults = {name: getattr(type(value), name) for name, own in preset.items() if getattr(value, name) == own}
    return replace(value, **defaults)
