"""A plan carried out: the one way from tables to a tested tree, for the dashboard, the command and a script."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from time import perf_counter
from typing import Any

import pandas as pd

from id3core.data.cells import Value
from id3core.data.examples import examples_from
from id3core.data.target_bins import class_names, names_in_use
from id3core.errors import DataError, warn
from id3core.evaluate.cross_validation import CrossValidation, cross_validate
from id3core.evaluate.metrics import AmountScore, Score, score
from id3core.evaluate.notes import notes_on_idle, unlabelled_notes
from id3core.evaluate.ranking import answering
from id3core.evaluate.record import RunFacts
from id3core.evaluate.verdict import Verdict, finding_of, verdict
from id3core.explain.working import Workings
from id3core.learn.fit import fit
from id3core.model import Model
from id3core.progress import Progress, parts_of
from id3core.run.facts import facts_of, finding_sentence
from id3core.run.parts import Parts, divide
from id3core.run.plan import FEWEST_TO_HOLD_OUT, FIRST, Files, Plan, from_record, to_record
from id3core.settings import Settings
from id3core.tree.fitted import FittedTree
from id3core.tuning.first_tree import first_settings
from id3core.tuning.tune import best_settings


@dataclass(frozen=True, eq=False)
class Run:
    """A tree, the rows that it was trained and tested on, and how it did."""

    plan: Plan
    parts: Parts = field(repr=False)
    model: Model
    seconds: float  # for tuning and training
    files: Files = field(default_factory=dict, repr=False)

    @cached_property
    def on_training(self) -> Score:
        """The score on the rows that the tree grew on."""
        return score(self.model, self.parts.train)

    @cached_property
    def on_test(self) -> Score | None:
        """The score on rows that the tree never saw, or None if there are none."""
        return None if self.parts.test is None else score(self.model, self.parts.test)

    @property
    def score(self) -> Score:
        """`on_test`, or `on_training` where no rows were held out."""
        return self.on_test or self.on_training

    @cached_property
    def verdict(self) -> Verdict:
        """One sentence on whether the tree can be trusted."""
        searched = self.plan.tune not in (None, FIRST) and not self.plan.within_method
        return verdict(self.model.fitted, self.on_test, searched)

    @property
    def finding(self) -> str:
        """What ties the rows together, and the figure that a random split would have claimed. Often it is empty."""
        return finding_of(self.model.fitted)

    @cached_property
    def extremes_note(self) -> str:
        """Says so if a few extreme amounts drive the tree."""
        return self.on_training.extremes_note if isinstance(self.on_training, AmountScore) else ""

    @property
    def _unlabelled_notes(self) -> list[str]:
        """A split leaves out the rows without a target, and says so. Any other way to test passes them on."""
        fitted = self.model.fitted
        n_rows = int((~self.on_training.labelled).sum())
        notes = unlabelled_notes(n_rows, fitted.schema[fitted.target], fitted.target_kind)
        return [f"In the training table, {note}" for note in notes] if self.parts.way == "file" else notes

    @property
    def _weights_note(self) -> str:
        settings = self.model.settings
        if settings.weights is None:
            return ""
        if settings.weight_kind == "relative":
            return f"The weights in {settings.weights!r} are taken as relative, so their scale changes nothing."
        return f"The weights in {settings.weights!r} are taken as counts, so a weight of 3 stands for three rows."

    @property
    def notes(self) -> tuple[str, ...]:
        """What to know about the rows and the score on them."""
        notes = [
            *self.parts.notes,
            *self._unlabelled_notes,
            *(self.on_test.notes if self.on_test else ()),
            self.extremes_note,
            self._weights_note,
        ]
        if self.parts.validation is not None and not self.model.settings.needs_validation:
            notes.append("The validation table is not used, since reduced-error pruning is off.")
        return tuple(dict.fromkeys(filter(None, notes)))

    @property
    def settled(self) -> Plan:
        """The plan that gives this tree without a search."""
        searched = {"tune": None, "within_method": False, "keep": ()}
        return self.plan.but(settings=self.model.settings, test=self.parts.way, **searched)

    @cached_property
    def workings(self) -> Workings:
        """The arithmetic behind each node."""
        return Workings(self.model, self.parts.train, self.parts.validation_for(self.model.settings))

    def cross_validate(self, folds: int, progress: Progress | None = None) -> CrossValidation:
        """This tree's settings, cross-validated on its training rows."""
        settings, rows = self.model.settings, self.parts.train
        validation = self.parts.validation_for(settings)
        return cross_validate(
            rows, self.plan.target, folds, progress=progress, validation=validation, **settings.changed()
        )

    def with_answers(self, positive: Value | None, cutoff: float | None) -> "Run":
        """The same tree and rows, with another class of interest or cut-off. Nothing is trained again."""
        plan = self.plan.but(settings=self.plan.settings.but(positive=positive, cutoff=cutoff))
        fitted = answering(self.model.fitted, positive, cutoff, plan.costs)
        changed = replace(self, plan=plan, model=Model(fitted))
        return _recorded(changed, RunFacts.of(fitted))

    def with_known(self, columns: Iterable[str]) -> "Run":
        """The same run, with other columns confirmed as known before the answer is. Nothing is trained again."""
        plan = self.plan.but(known=columns)
        return _recorded(replace(self, plan=plan), facts_of(self.model.fitted, plan, self.parts, self.finding))


def run_plan(
    plan: Plan,
    table: pd.DataFrame,
    test: pd.DataFrame | None = None,
    validation: pd.DataFrame | None = None,
    *,
    files: Files | None = None,
    progress: Progress | None = None,
) -> Run:
    """Choose the test rows, tune if the plan asks, train, and score.

    `test` is a second table to test on, and `validation` one to prune on. `files` says where the tables came from,
    for the model's record of its run. `progress` is called with the share that is done.
    """
    run = run_on(plan, divide(plan, table, test, validation), files=files, progress=progress)
    warn(notes_on_idle(plan.settings.changed(), run.model.settings, run.model.fitted.target_kind))
    return run


def run_on(
    plan: Plan,
    parts: Parts,
    *,
    files: Files | None = None,
    progress: Progress | None = None,
    chosen_by: Plan | None = None,
) -> Run:
    """`run_plan`, for tables that are already divided. `chosen_by` is the plan of the first tree, if this is that."""
    is_compared = parts.way in ("holdout", "balanced") and bool(parts.structure) and not parts.structure.counts
    is_searched = plan.tune not in (None, FIRST)
    steps = parts_of(progress, [10 if is_searched else 1, is_compared])
    start = perf_counter()
    fitted = _grown(plan, parts, next(steps))
    run = Run(plan, parts, Model(fitted.trained_on(parts.train)), perf_counter() - start, files or {})

    # A whole search is too slow to repeat, so its winner's settings stand for it.
    repeated = run.settled if is_searched else chosen_by or plan
    at_random = _score_at_random(repeated, parts, next(steps)) if is_compared else None
    return _recorded(run, facts_of(fitted, plan, parts, finding_sentence(parts, at_random)))


def _grown(plan: Plan, parts: Parts, progress: Progress | None) -> FittedTree:
    steps = parts_of(progress, [9 * bool(plan.tune), 1])
    settings = chosen_settings(plan, parts, next(steps))
    examples = examples_from(parts.train, plan.target, settings)
    fitted = fit(examples, settings, next(steps), parts.validation_for(settings))
    return answering(fitted, settings.positive, settings.cutoff, plan.costs)


def _score_at_random(plan: Plan, parts: Parts, progress: Progress | None) -> Score | None:
    """What the plan would claim if the rows were split with no regard to their ties."""
    plan = plan.but(group=None, order=None, test=parts.way, settings=plan.settings.but(edits=()))
    try:
        at_random = replace(divide(plan, parts.table), validation=parts.validation)
        assert at_random.test is not None
        return score(_grown(plan, at_random, progress), at_random.test)
    except DataError:  # the comparison is an extra, and must not cost the user their tree
        return None


def _recorded(run: Run, facts: RunFacts) -> Run:
    fitted = replace(run.model.fitted, record=to_record(run.settled, run.files) | facts.record())
    return replace(run, model=Model(fitted))


def chosen_settings(plan: Plan, parts: Parts, progress: Progress | None = None) -> Settings:
    """The plan's settings, after any search that it asks for."""
    settings = parts.settings_for(plan.settings)
    validation = parts.validation_for(settings)
    if plan.tune is None or (plan.tune == FIRST and len(parts.table) < FEWEST_TO_HOLD_OUT):
        return settings
    if plan.tune == FIRST:
        # The same tree serves any class of interest and cut-off.
        plain = settings.but(positive=None, cutoff=None)
        first = first_settings(parts.train, plan.target, plain, plan.keep, validation, progress)
        return first.but(positive=settings.positive, cutoff=settings.cutoff)
    return best_settings(
        parts.train,
        plan.target,
        settings,
        plan.tune,
        within_method=plan.within_method,
        keep=plan.keep,
        validation=validation,
        progress=progress,
    )


def plan_of(model: Model) -> tuple[Plan, Files]:
    """The plan that grew a saved model, and the files that it was run on."""
    return from_record(model.fitted.record, model.target, _as_grown_today(model).settings)


def same_tree(one: Model, other: Model) -> bool:
    """Whether both ask the same questions, and hold the same counts."""
    return _as_grown_today(one).to_text() == _as_grown_today(other).to_text()


def _as_grown_today(model: Model) -> Model:
    """An older model numbers the ranges of its target. Its run, once brought back, does not."""
    fitted, settings = model.fitted, model.settings
    target = fitted.schema[fitted.target]
    if not target.cuts:
        return model
    renamed: dict[Any, Any] = dict(zip(names_in_use(target, fitted.classes), class_names(target), strict=True))
    changes = {name: renamed.get(getattr(settings, name)) for name in ("positive", "tie_class")}
    if isinstance(settings.class_weight, tuple):
        changes["class_weight"] = {renamed.get(label, label): weight for label, weight in settings.class_weight}
    classes = tuple(renamed.get(label, label) for label in fitted.classes)
    return Model(replace(fitted, classes=classes, settings=settings.but(**changes)))
