"""A plan carried out: the one way from tables to a tested tree, for the dashboard, the command and a script."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from time import perf_counter

import pandas as pd

from id3core.data.cells import Value
from id3core.data.examples import examples_from
from id3core.evaluate.cross_validation import CrossValidation, cross_validate
from id3core.evaluate.metrics import Score, score
from id3core.evaluate.ranking import answering
from id3core.evaluate.verdict import Verdict, verdict
from id3core.explain.working import Workings
from id3core.learn.fit import fit
from id3core.model import Model
from id3core.progress import Progress, parts_of
from id3core.run.parts import Parts, divide
from id3core.run.plan import Files, Plan, from_record, to_record
from id3core.settings import Settings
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
        return verdict(self.model.fitted, self.on_test, searched=bool(self.plan.tune) and not self.plan.within_method)

    @property
    def notes(self) -> tuple[str, ...]:
        """What to know about the test rows and the score on them."""
        notes = [*self.parts.notes, *(self.on_test.notes if self.on_test else ())]
        if self.parts.validation is not None and not self.model.settings.needs_validation:
            notes.append("The validation table is not used, since reduced-error pruning is off.")
        return tuple(dict.fromkeys(notes))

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
        return _recorded(replace(self, plan=plan, model=Model(fitted)))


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
    return run_on(plan, divide(plan, table, test, validation), files=files, progress=progress)


def run_on(plan: Plan, parts: Parts, *, files: Files | None = None, progress: Progress | None = None) -> Run:
    """`run_plan`, for tables that are already divided."""
    start, steps = perf_counter(), parts_of(progress, [9 * bool(plan.tune), 1])
    settings = _settings(plan, parts, next(steps))
    examples = examples_from(parts.train, plan.target, settings)
    fitted = fit(examples, settings, next(steps), parts.validation_for(settings))
    model = Model(answering(fitted, settings.positive, settings.cutoff, plan.costs))
    return _recorded(Run(plan, parts, model, perf_counter() - start, files or {}))


def _recorded(run: Run) -> Run:
    fitted = replace(run.model.fitted, record=to_record(run.settled, run.files))
    return replace(run, model=Model(fitted))


def _settings(plan: Plan, parts: Parts, progress: Progress | None) -> Settings:
    if plan.tune is None:
        return plan.settings
    return best_settings(
        parts.train,
        plan.target,
        plan.settings,
        plan.tune,
        within_method=plan.within_method,
        keep=plan.keep,
        validation=parts.validation_for(plan.settings),
        progress=progress,
    )


def plan_of(model: Model) -> tuple[Plan, Files]:
    """The plan that grew a saved model, and the files that it was run on."""
    return from_record(model.fitted.record, model.target, model.settings)


def same_tree(one: Model, other: Model) -> bool:
    """Whether both ask the same questions, and hold the same counts."""
    return one.to_text() == other.to_text()
