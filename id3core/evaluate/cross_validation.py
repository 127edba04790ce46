"""A figure measured on every row, each by a tree that never saw it."""

from dataclasses import dataclass, field
from math import sqrt
from numbers import Integral
from typing import Any, Unpack

import numpy as np
import pandas as pd

from id3core.data.examples import Examples, examples_from
from id3core.data.frames import as_frame
from id3core.data.screening import depends_on_target
from id3core.data.splitting.finding import checked_group, checked_order, with_structure
from id3core.data.splitting.folds import Fold, folds_of, table_positions
from id3core.data.splitting.structure import Asked, structure_of
from id3core.data.target import check_is_a_name
from id3core.errors import DataError, warn
from id3core.evaluate.given_folds import given_folds, takes_groups
from id3core.evaluate.metrics import SCORES
from id3core.evaluate.notes import class_list, left_out_notes, notes_on_idle, unlabelled_notes_of
from id3core.evaluate.trials import Trials, run_trials
from id3core.learn.fit import check_validation
from id3core.progress import Progress, parts_of
from id3core.settings import AUTO, Settings
from id3core.settings.documenting import takes_settings
from id3core.settings.keywords import Keywords


@dataclass(frozen=True)
class CrossValidation:
    """The headline figure is the `accuracy` for classes, and the `rmse` for an amount, which also has `r2`."""

    measure: str  # "accuracy" or "typical error"
    headline: float  # of all the folds' rows together
    spread: float  # the standard deviation of `fold_figures`
    fold_figures: tuple[float, ...]
    baseline: float  # the headline figure of always guessing each fold's training majority or mean
    leaves: float  # this and `nodes` are means over the folds' trees
    nodes: float
    notes: tuple[str, ...]
    own_figures: dict[str, Any] = field(repr=False, compare=False)  # under the names that suit the kind of target

    def figures(self) -> dict[str, Any]:
        """As plain values."""
        shared = ("spread", "baseline", "leaves", "nodes", "notes")
        return self.own_figures | {name: getattr(self, name) for name in shared}

    def __getattr__(self, name: str) -> Any:
        own = vars(self).get("own_figures", {})
        if name not in own:
            raise AttributeError(f"This cross-validation has no {name!r}. It has {', '.join(own)}.")
        return own[name]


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
    """Measure how well a tree with these settings does on rows that it has not seen.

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
    table = _marked(table, target, asked, folds, group, order)
    examples = examples_from(table, target, asked)
    warn(notes_on_idle(settings, asked, examples.target_kind))
    asked = asked.but(target_kind=examples.target_kind)
    given = None if isinstance(folds, Integral) else given_folds(table, examples, folds)

    def in_folds(examples: Examples) -> tuple[Examples, list[Fold]]:
        return (examples, given) if given else _made_folds(examples, folds, seed)

    dealt, parts = in_folds(examples)
    folds_by_features = _by_features(table, dealt, parts, asked)
    steps = parts_of(progress, [len(members) for members in folds_by_features.values()])
    by_fold: dict[int, Trials] = {}
    for (names, members), step in zip(folds_by_features.items(), steps, strict=True):
        own = dealt
        if names != dealt.schema.features:
            own, _ = in_folds(examples_from(table, target, asked.but(features=names)))
        own_folds = [parts[at] for at in members]
        trials = run_trials(own, own_folds, [asked.but(edits=())], validation=validation, progress=step)
        by_fold |= {fold: trials.on_fold(place) for place, fold in enumerate(members)}
    trials = Trials.joined([by_fold[fold] for fold in sorted(by_fold)])
    found = [] if given or not structure_of(table) else [structure_of(table).sentence]
    return _result(dealt, parts, trials, (*found, *_notes(examples, len(parts), asked)))


def _marked(table: Any, target: Any, settings: Settings, folds: Any, group: Asked, order: Asked) -> pd.DataFrame:
    """The user's own folds are kept, so nothing is looked for then."""
    check_is_a_name(target)
    is_told = (checked_group(group), checked_order(order)) != (AUTO, AUTO)
    if is_told or isinstance(folds, Integral) or takes_groups(folds):
        return with_structure(table, target, settings, group, order)
    return as_frame(table)


def _result(examples: Examples, folds: list[Fold], trials: Trials, notes: tuple[str, ...]) -> CrossValidation:
    is_amount = examples.target_kind == "amount"

    def figure(loss: float, tested: float) -> float:
        return float(sqrt(loss / tested) if is_amount else (tested - loss) / tested)

    losses = trials.losses[:, 0]
    by_fold = tuple(map(figure, losses, trials.tested))
    headline = figure(losses.sum(), trials.tested.sum())
    guessing = sum(_guessing_loss(examples, train, test) for train, test in folds)
    own_figures: dict[str, Any] = {"accuracy": headline, "fold_accuracies": by_fold}
    if is_amount:
        tested = np.concatenate([test for _, test in folds])
        unexplained = losses.sum() / (_guessing_loss(examples, tested, tested) or 1)
        own_figures = {"rmse": headline, "r2": float(1 - unexplained), "fold_rmses": by_fold}
    return CrossValidation(
        measure=SCORES[examples.target_kind].measure,
        headline=headline,
        spread=float(np.std(by_fold, ddof=min(len(by_fold) - 1, 1))),
        fold_figures=by_fold,
        baseline=figure(guessing, trials.tested.sum()),
        leaves=float(trials.leaves.mean()),
        nodes=float(trials.nodes.mean()),
        notes=notes,
        own_figures=own_figures,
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
    if settings.features is not None or not depends_on_target(table, target):
        return {examples.schema.features: list(range(len(folds)))}
    groups: dict[tuple[str, ...], list[int]] = {}
    for at, (train, _) in enumerate(folds):
        own = examples_from(table.iloc[table_positions(examples)[train]], target, settings, check=False)
        groups.setdefault(own.schema.features, []).append(at)
    return groups


def _guessing_loss(examples: Examples, train: np.ndarray, test: np.ndarray) -> float:
    """Of giving the test rows the training rows' majority or mean."""
    labels = examples.labels
    weights = np.ones(len(examples)) if examples.weights is None else examples.weights
    if examples.target_kind == "amount":
        mean = np.average(labels[train], weights=weights[train])
        return float(weights[test] @ np.square(labels[test] - mean))
    majority = np.bincount(labels[train], weights[train]).argmax()
    return float(weights[test] @ (labels[test] != majority))


def _notes(examples: Examples, n_folds: int, settings: Settings) -> list[str]:
    notes = _rare_class_notes(examples, n_folds) if examples.classes and not examples.ties.counts else []
    if settings.edits:
        notes.append("Edits belong to one tree, so the folds' trees are grown without them.")
    return notes + left_out_notes(examples.schema.left_out, "features") + unlabelled_notes_of(examples)


def _rare_class_notes(examples: Examples, n_folds: int) -> list[str]:
    sizes, notes = np.bincount(examples.labels), []
    if (rare := sizes < n_folds).any():
        notes.append(
            f"There are fewer rows of {class_list(examples.classes, rare)} than folds, so some folds test none."
        )
    if (lone := sizes == 1).any():
        notes.append(f"With one row, {class_list(examples.classes, lone)} can never be predicted when tested.")
    return notes
