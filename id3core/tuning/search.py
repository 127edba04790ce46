"""The one procedure: cross-validate every candidate, and take the lowest error after a charge for size."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from math import inf, sqrt
from typing import Any

import numpy as np
import pandas as pd

from id3core.data.examples import Examples, examples_from
from id3core.data.frames import as_frame
from id3core.data.splitting.finding import with_structure
from id3core.data.splitting.folds import Fold, independent_rows, inner_folds, one_fold, sample_of
from id3core.data.splitting.structure import Asked, structure_of
from id3core.evaluate.trials import Trials, run_trials
from id3core.learn.fit import check_validation
from id3core.learn.training_rows import class_weights
from id3core.progress import Progress, parts_of
from id3core.settings import Settings
from id3core.settings.switches import without_idle
from id3core.settings.targets import settings_for
from id3core.tuning.candidates import Candidate, SearchSpace
from id3core.tuning.ways import PAGE_LEAVES, SLIDE_LEAVES, Changes

MOST_ROWS = 25_000  # a larger table is searched on a sample
# The error that a tree must save to be worth twice the leaves.
DOUBLING, RANKING_DOUBLING, AMOUNT_DOUBLING, SMALL_DOUBLING = 0.005, 0.003, 0.01, 0.025
LUCK = 0.4  # in standard errors
MOST_GIVEN_UP = 0.02  # by the small tree


@dataclass(frozen=True)
class Search:
    candidates: list[Candidate]
    trials: Trials
    examples: Examples  # those that were dealt into folds
    most_accurate: int  # this and `smallest` are positions in `candidates`
    smallest: int


def structured(table: Any, target: Any, settings: Settings, group: Asked, order: Asked) -> tuple[pd.DataFrame, Changes]:
    """The table with its structure, and the changes by which `train` leaves out a group that was not yet marked."""
    marked = with_structure(table, target, settings, group, order)
    settled = (*structure_of(as_frame(table)).left_out, *settings.exclude, *(settings.features or ()))
    unknown = [name for name in structure_of(marked).left_out if name not in settled]
    return marked, {"exclude": (*settings.exclude, *unknown)} if unknown else {}


def space_of(
    table: pd.DataFrame,
    target: Any,
    settings: Settings,
    keep: Collection[str],
    validation: pd.DataFrame | None,
    *,
    within_method: bool,
    ranking: bool = False,
) -> SearchSpace:
    """A `validation` table keeps the reduced-error pruning that uses it."""
    examples = examples_from(table, target, settings)
    settings = settings_for(examples.target_kind, settings)
    check_validation(settings, validation)
    ranking = ranking and bool(examples.classes)  # the most accurate amounts are also the best to sort by
    if validation is not None:
        keep = {*keep, "pre_prune", "pre_prune_rule", "post_prune", "prune_rule"}
    return SearchSpace(examples, settings, keep, within_method or "method" in keep, ranking)


def is_candidate(settings: Settings, table: pd.DataFrame, target: Any, start: Settings, prefer: str) -> bool:
    """Whether a search from `start` tries these settings. If so they came from one, and another leads nowhere new."""
    if prefer == "ranking" or settings.grown_for == "ranking":
        return prefer == settings.grown_for
    if settings.method != "id3" or settings.prune_rule != "cost-complexity":  # which spares reading a large table
        return False
    space = space_of(table, target, start, (), None, within_method=False)
    return without_idle(settings) in map(space.settings_of, space.candidates())


def search(space: SearchSpace, candidates: list[Candidate], validation: Any, progress: Progress | None) -> Search:
    seed = space.settings.seed
    sample = sample_of(space.examples, MOST_ROWS, seed)
    # More rows bear a larger tree, so where size is open a sample's winning way is judged again on all of them.
    is_priced = len({candidate.settings.leaf_price for candidate in candidates}) > 1
    is_small = min(space.most_leaves, space.settings.max_leaves or inf) <= PAGE_LEAVES
    again = len(sample) < len(space.examples) and is_priced and not is_small
    steps = parts_of(progress, [1, again])

    sample, folds = inner_folds(sample, seed, _most_folds(sample, candidates))
    found = _judged(space, candidates, sample, folds, validation, next(steps))
    if not again:
        return found
    winning_way = candidates[found.most_accurate].way
    finalists = [candidate for candidate in candidates if candidate.way == winning_way]
    examples, folds = one_fold(space.examples, seed)
    return _judged(space, finalists, examples, folds, validation, next(steps))


def _most_folds(examples: Examples, candidates: list[Candidate]) -> int:
    """Plain trees grow together, but each fold needs extra rows of its own, and a forest to make them."""
    if not any(candidate.settings.extra_rows for candidate in candidates):
        return 10
    return 5 if len(examples) <= 500 else 3


def _judged(
    space: SearchSpace,
    candidates: list[Candidate],
    examples: Examples,
    folds: list[Fold],
    validation: Any,
    progress: Progress | None,
) -> Search:
    worth = _worth_of_rows(examples, space.settings)
    trials = run_trials(
        examples,
        folds,
        [candidate.settings for candidate in candidates],
        worth=worth,
        validation=validation,
        of_probabilities=space.ranking,
        shares_encoding=True,
        progress=progress,
    )
    errors = _smoothed(trials.errors, candidates)
    leaves = trials.leaves.mean(axis=0)
    n_tested = independent_rows(examples, np.concatenate([test for _, test in folds]), worth)
    # Roughly, both for a share of wrong answers and for a share of the squared error.
    standard_error = max(sqrt(errors.min() / n_tested), 1 / n_tested)
    errors[leaves > max(space.most_leaves, leaves.min())] = inf
    most_accurate = _best_for_size(errors, leaves, _charge(space, standard_error))

    # Beyond noise, the small tree may neither lose half the lead over guessing nor double the error.
    lead = trials.guessing_error - errors.min()
    slack = max(standard_error, min(MOST_GIVEN_UP, lead / 2, errors.min()))
    is_as_good = errors <= max(errors.min() + slack, errors[most_accurate])
    smallest = _best_for_size(np.where(is_as_good, errors, inf), leaves, SMALL_DOUBLING)
    return Search(candidates, trials, examples, most_accurate, smallest)


def _worth_of_rows(examples: Examples, settings: Settings) -> np.ndarray | None:
    """What each row counts for when it is tested, or None for 1."""
    of_class = class_weights(examples, settings)
    if of_class is None:
        return examples.weights
    return of_class[examples.labels] * (1 if examples.weights is None else examples.weights)


def _smoothed(errors: np.ndarray, candidates: list[Candidate]) -> np.ndarray:
    """Each error averaged with those of the same tree pruned a little more or less, as a lone dip is mostly luck."""
    sequences = defaultdict(list)
    for position, candidate in enumerate(candidates):
        sequences[candidate.way, candidate.settings.shrinkage].append(position)
    smooth = np.empty(len(errors))
    for positions in sequences.values():
        steps = np.arange(len(positions))
        nearness = np.exp(-np.square(steps[:, None] - steps) / 2)
        smooth[positions] = errors[positions] @ nearness / nearness.sum(axis=0)
    return smooth.round(9)


def _charge(space: SearchSpace, standard_error: float) -> float:
    """What each doubling of the leaves adds to a candidate's error."""
    limit = space.settings.max_leaves
    if limit is None and not space.examples.classes:
        return AMOUNT_DOUBLING  # another leaf nearly always helps a little, and by more than luck
    if limit is None:
        most = RANKING_DOUBLING if space.ranking else DOUBLING
        # A method's own tree is there to be read, so many rows do not make its size cheap.
        return most if space.within_method else min(most, LUCK * standard_error)
    if limit <= SLIDE_LEAVES and not space.within_method:
        return -standard_error  # so few leaves seldom overfit, and a smaller tree's narrow win is mostly luck
    return 1e-7  # size is free, and only breaks a tie


def _best_for_size(errors: np.ndarray, leaves: np.ndarray, charge: float) -> int:
    """The first of equals wins."""
    return int(np.argmin(errors + charge * np.log2(leaves + 1)))
