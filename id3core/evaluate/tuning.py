"""Searching the settings for the most accurate tree, the smallest that is about as good, or the best ranking."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from id3core.data.examples import Examples, examples_from
from id3core.errors import DataError
from id3core.evaluate import choice
from id3core.evaluate.candidates import Brief, Ladder, label_of
from id3core.evaluate.fold_trees import Ground
from id3core.evaluate.folds import Fold, inner_folds, one_fold, sample_of
from id3core.evaluate.growers import SLIDE_LEAVES, Changes
from id3core.evaluate.race import Finisher, on_folds, race
from id3core.evaluate.rank_trials import run_rank_trials
from id3core.learn.fit import check_validation
from id3core.learn.training_rows import class_weights
from id3core.progress import Progress, parts_of
from id3core.settings import Settings

DEFAULTS = Settings()
PREFERENCES = ("accuracy", "size", "ranking")
# A larger table is searched on a sample of this many rows. One method's few controls need fewer.
MOST_ROWS, MOST_ROWS_FOR_A_METHOD = 60_000, 25_000
RANKING_FOLDS = 5
MEASURES: dict[Any, str] = {None: "accuracy", "balanced": "balanced accuracy"}  # by `class_weight`


@dataclass(frozen=True, eq=False)
class Tuning:
    """`candidates` has a row for each tree that was tested to the end: `label`, `validation`, `leaves` and `changes`.

    `settings.but(**changes)` gives a tree with that many leaves on all the rows, unless the table was so large as
    to be sampled. `validation` is optimistic for the chosen ones, since they were chosen by it.
    """

    candidates: pd.DataFrame
    most_accurate: int  # this and `smallest` are row positions in `candidates`
    smallest: int
    measure: str = "accuracy"  # what `validation` holds: also "balanced accuracy", "weighted accuracy" or "AUC"
    finish: Changes = field(default_factory=dict)  # changes to the most accurate that are too slow to validate

    def changes_of(self, row: int) -> Changes:
        return self.candidates["changes"].iloc[row] | (self.finish if row == self.most_accurate else {})


def best_settings(
    table: pd.DataFrame,
    target: Any,
    settings: Settings = DEFAULTS,
    prefer: str = "accuracy",
    *,
    within_method: bool = False,
    keep: Collection[str] = (),
    validation: pd.DataFrame | None = None,
    progress: Progress | None = None,
) -> Settings:
    """The settings that `tune` trains with."""
    if prefer not in PREFERENCES:
        raise DataError(f"prefer cannot be {prefer!r}. Use 'accuracy' or 'size', or 'ranking' for probabilities.")
    how: dict[str, Any] = {"within_method": within_method, "ranking": prefer == "ranking", "validation": validation}
    tuning = search_settings(table, target, settings, progress, keep, **how)
    return settings.but(**tuning.changes_of(tuning.smallest if prefer == "size" else tuning.most_accurate))


def first_settings(
    table: pd.DataFrame,
    target: Any,
    settings: Settings,
    keep: Collection[str],
    validation: pd.DataFrame | None = None,
    progress: Progress | None = None,
) -> Settings:
    """ID3's most accurate bins and pruning. Where those leave one leaf, as with a rare class, the best at ranking."""
    steps = parts_of(progress, [2, 1])
    tuning = search_settings(table, target, settings, next(steps), keep, within_method=True, validation=validation)
    has_split = tuning.candidates["leaves"].iloc[tuning.most_accurate] > 1
    if has_split or validation is not None or {"pre_prune", "post_prune"}.intersection(keep):
        return settings.but(**tuning.changes_of(tuning.most_accurate))
    brief = Brief(examples_from(table, target, settings), settings, keep, within_method=True)
    ground, ladders = _sampled(brief, None), brief.for_separating()
    folds = inner_folds(ground.examples.labels, settings.seed, most=RANKING_FOLDS)
    trials = run_rank_trials(ground, folds, [one for ladder in ladders for one in ladder.variants], next(steps))
    changes = [step for ladder in ladders for step in ladder.steps]
    best = choice.best_for_size(trials.auc, trials.leaves.mean(axis=0), choice.RANKING_DOUBLING)
    return settings.but(**changes[best])


def search_settings(
    table: pd.DataFrame,
    target: Any,
    settings: Settings = DEFAULTS,
    progress: Progress | None = None,
    keep: Collection[str] = (),
    *,
    within_method: bool = False,
    ranking: bool = False,
    validation: pd.DataFrame | None = None,
) -> Tuning:
    """Cross-validate many settings, and give every candidate that `tune` chooses among.

    Give it training rows only.

    Columns, cuts, weights and limits stay as in `settings`, and so does any setting named in `keep`. `within_method`
    searches only the controls of the settings' method. `ranking` compares probabilities in place of answers.
    A `validation` table keeps the reduced-error pruning that uses it.
    """
    examples = examples_from(table, target, settings)
    check_validation(settings, validation)
    if validation is not None:
        keep = {*keep, "pre_prune", "pre_prune_rule", "post_prune", "prune_rule"}
    brief = Brief(examples, settings, keep, within_method or "method" in keep)
    return (_for_ranking if ranking else _for_accuracy)(brief, validation, progress)


def _ground(examples: Examples, settings: Settings, validation: Any) -> Ground:
    worth, of_class = examples.weights, class_weights(examples, settings)
    if of_class is not None:
        worth = of_class[examples.labels] * (1 if worth is None else worth)
    return Ground(examples, worth, validation, shares_encoding=True)


def _sampled(brief: Brief, validation: Any) -> Ground:
    most_rows = MOST_ROWS_FOR_A_METHOD if brief.within_method else MOST_ROWS
    return _ground(sample_of(brief.examples, most_rows, brief.settings.seed), brief.settings, validation)


def _for_accuracy(brief: Brief, validation: Any, progress: Progress | None) -> Tuning:
    ground, seed = _sampled(brief, validation), brief.settings.seed
    ladders = brief.for_accuracy()
    # A leaf's best price depends on the number of rows, so a sample's winners are judged again on all of them.
    has_price = "leaf_price" in ladders[0].steps[0] and ladders[0].variants[0].leaf_choice == "gain"
    again = has_price and len(ground.examples) < len(brief.examples)
    steps = parts_of(progress, [1, again])
    folds = inner_folds(ground.examples.labels, seed)
    tuning, ladders = _chosen(race(ground, folds, ladders, next(steps)), brief, ground, folds)
    if again:
        ground, folds = _ground(brief.examples, brief.settings, validation), one_fold(brief.examples.labels, seed)
        tuning, _ = _chosen(on_folds(ground, folds, ladders, next(steps)), brief, ground, folds)
    return tuning


def _chosen(finishers: list[Finisher], brief: Brief, ground: Ground, folds: list[Fold]) -> tuple[Tuning, list[Ladder]]:
    """The candidates, and the ladders of the two that are chosen."""
    places = [(finisher, step) for finisher in finishers for step in choice.distinct(finisher.steady, finisher.leaves)]
    steady, accuracy, leaves = (
        np.array([getattr(finisher, name)[step] for finisher, step in places])
        for name in ("steady", "accuracy", "leaves")
    )
    n_tested, settings = ground.effective_rows(folds), brief.settings
    finish: Changes = {}
    if settings.max_leaves is None:
        charge = choice.ACCURATE_DOUBLING if brief.within_method else choice.luck_charge(steady, n_tested)
        best = choice.best_for_size(steady, leaves, charge)
    elif settings.max_leaves <= SLIDE_LEAVES:
        # So few leaves seldom overfit, and the first grower's fullest tree is a better bet than a narrow winner.
        fullest = sum(finisher is finishers[0] for finisher, _ in places) - 1
        best = choice.unless_beaten(fullest, steady, n_tested)
        if best == fullest:
            finish = brief.steadied(finishers[0].ladder)
    else:
        best = choice.best_for_size(steady, leaves, choice.TIE_BREAK)
    shares = np.bincount(ground.examples.labels, ground.worth)
    smallest = choice.smallest_as_good(steady, leaves, best, shares.max() / shares.sum(), n_tested)
    candidates = _candidates([(finisher.ladder, step) for finisher, step in places], accuracy, leaves)
    measure = MEASURES.get(settings.class_weight, "weighted accuracy")
    winners = [one.ladder for one in finishers if one is places[best][0] or one is places[smallest][0]]
    return Tuning(candidates, best, smallest, measure, finish), winners


def _for_ranking(brief: Brief, validation: Any, progress: Progress | None) -> Tuning:
    ground, ladders = _sampled(brief, validation), brief.for_ranking()
    folds = inner_folds(ground.examples.labels, brief.settings.seed, most=RANKING_FOLDS)
    trials = run_rank_trials(ground, folds, [variant for ladder in ladders for variant in ladder.variants], progress)
    places = [(ladder, step) for ladder in ladders for step in range(len(ladder.steps))]
    n_growers = len({ladder.variants[0].but(shrinkage=0) for ladder in ladders})
    at = np.arange(len(places)).reshape(n_growers, -1, len(ladders[0].steps))  # growers, shrinkages, sizes
    # Shrinkage hardly changes the order of the leaves, so the AUC picks the tree and the Brier score its shrinkage.
    best_fitting = np.take_along_axis(at, trials.brier[at].argmin(axis=1, keepdims=True), axis=1).ravel()
    leaves, is_limited = trials.leaves.mean(axis=0), brief.settings.max_leaves is not None
    best = choice.best_ranking(trials.auc[at[:, 0]], leaves[at[:, 0]], ground.effective_rows(folds), is_limited)
    candidates = _candidates([places[one] for one in best_fitting], trials.auc[best_fitting], leaves[best_fitting])
    return Tuning(candidates, best, best, "AUC")


def _candidates(places: list[tuple[Ladder, int]], figures: np.ndarray, leaves: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "label": [label_of(ladder.variants[step]) for ladder, step in places],
            "validation": figures,
            "leaves": leaves.round().astype(int),
            "changes": [ladder.steps[step] for ladder, step in places],
        }
    )
