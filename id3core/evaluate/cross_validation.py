"""Accuracy measured on every row, each by a tree that never saw it."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any, Unpack

import numpy as np
import pandas as pd

from id3core.data.examples import Examples, examples_from
from id3core.data.frames import as_frame
from id3core.data.splitting.finding import with_structure
from id3core.data.splitting.folds import Fold, folds_of, table_positions
from id3core.data.splitting.structure import Asked, structure_of
from id3core.data.spoilers import depends_on_classes
from id3core.errors import DataError
from id3core.evaluate.given_folds import given_folds
from id3core.evaluate.notes import class_list, left_out_notes
from id3core.evaluate.trials import Trials, run_trials
from id3core.learn.fit import check_validation
from id3core.progress import Progress, parts_of
from id3core.settings import AUTO, Settings
from id3core.settings.documenting import takes_settings
from id3core.settings.keywords import Keywords
from id3core.settings.switches import warn_of_idle


@dataclass(frozen=True)
class CrossValidation:
    accuracy: float  # right answers over rows tested, all folds together
    spread: float  # the standard deviation of `fold_accuracies`
    fold_accuracies: tuple[float, ...]
    baseline: float  # the accuracy of always guessing each fold's training majority
    leaves: float  # this and `nodes` are means over the folds' trees
    nodes: float
    notes: tuple[str, ...]


@takes_settings
def cross_validate(
    table: pd.DataFrame,
    target: Any,
    folds: Any = 10,
    seed: int = 0,
    progress: Progress | None = None,
    *,
    group: Asked = AUTO,
    order: Asked = AUTO,
    validation: pd.DataFrame | None = None,
    **settings: Unpack[Keywords],
) -> CrossValidation:
    """Measure how accurate a tree with these settings is on rows that it has not seen.

    The columns to leave out, fills, cuts, categories and the tree are learned again in each fold.

    Parameters
    ----------
    table
        A pandas DataFrame, or any frame that speaks Arrow.
    target
        The name of the column to predict.
    folds
        A number of folds, or your own: a fold id for each row (a sequence, or a string of digits), (train, test) pairs
        of row positions, or one of scikit-learn's splitters.
    group
        As for `holdout`. Each group stays in one fold.
    order
        As for `holdout`. Each fold is trained on earlier rows only.
    progress
        A function that is called with the share of the work that is done.
    validation
        Other rows, for every fold's reduced-error pruning to count errors on.
    """
    asked = Settings(seed=seed, **settings)
    check_validation(asked, validation)
    warn_of_idle(settings, asked)
    is_own = not isinstance(folds, Integral)
    table = as_frame(table) if is_own and group == order == AUTO else with_structure(table, target, asked, group, order)
    examples = examples_from(table, target, asked)
    asked = asked.but(target_kind=examples.target_kind)
    given = given_folds(table, examples, folds) if is_own else None

    def in_folds(examples: Examples) -> tuple[Examples, list[Fold]]:
        return (examples, given) if given else _made_folds(examples, folds, seed)

    examples, parts = in_folds(examples)
    groups = _by_features(table, examples, parts, asked)
    by_fold: dict[int, Trials] = {}
    for (names, members), step in zip(groups.items(), parts_of(progress, list(map(len, groups.values()))), strict=True):
        is_usual = names == examples.schema.features
        own = examples if is_usual else in_folds(examples_from(table, target, asked.but(features=names)))[0]
        own_folds = [parts[at] for at in members]
        trials = run_trials(own, own_folds, [asked.but(edits=())], validation=validation, progress=step)
        by_fold |= {fold: trials.on_fold(place) for place, fold in enumerate(members)}
    trials = Trials.joined([by_fold[fold] for fold in sorted(by_fold)])
    return CrossValidation(
        accuracy=float(trials.scores[0]),
        spread=float(trials.spread[0]),
        fold_accuracies=tuple(trials.fold_scores[:, 0].tolist()),
        baseline=_guessed_right(examples, parts) / float(trials.tested.sum()),
        leaves=float(trials.leaves.mean()),
        nodes=float(trials.nodes.mean()),
        notes=_notes(examples, len(parts), asked, "" if is_own else structure_of(table).sentence),
    )


def _made_folds(examples: Examples, n_folds: int, seed: int) -> tuple[Examples, list[Fold]]:
    if not 2 <= n_folds <= len(examples):
        raise DataError(
            f"{n_folds} folds cannot be made from the rows that have a target ({len(examples):,}). "
            "Use at least 2 folds, and at most one for each row."
        )
    return folds_of(examples, int(n_folds), seed)


def _by_features(
    table: pd.DataFrame, examples: Examples, folds: list[Fold], settings: Settings
) -> dict[tuple[str, ...], list[int]]:
    """The folds that use each set of features. A fold's test rows must have no say in which are left out."""
    target = table.columns[examples.schema.layout.index(str(examples.schema.target))]
    if settings.features is not None or not depends_on_classes(table, target):
        return {examples.schema.features: list(range(len(folds)))}
    groups: dict[tuple[str, ...], list[int]] = {}
    for at, (train, _) in enumerate(folds):
        own = examples_from(table.iloc[table_positions(examples)[train]], target, settings, check=False)
        groups.setdefault(own.schema.features, []).append(at)
    return groups


def _guessed_right(examples: Examples, folds: list[Fold]) -> float:
    def amounts(rows: np.ndarray) -> np.ndarray:
        weights = None if examples.weights is None else examples.weights[rows]
        return np.bincount(examples.labels[rows], weights, len(examples.classes))

    return float(sum(amounts(test)[amounts(train).argmax()] for train, test in folds))


def _notes(examples: Examples, n_folds: int, settings: Settings, found: str) -> tuple[str, ...]:
    sizes, notes = np.bincount(examples.labels), [found] if found else []
    if (rare := sizes < n_folds).any():
        notes.append(
            f"There are fewer rows of {class_list(examples.classes, rare)} than folds, so some folds test none."
        )
    if (lone := sizes == 1).any():
        notes.append(f"With one row, {class_list(examples.classes, lone)} can never be predicted when tested.")
    if settings.edits:
        notes.append("Edits belong to one tree, so the folds' trees are grown without them.")
    return (*notes, *left_out_notes(examples.schema.left_out, examples.unlabelled, "features"))
