"""How sure a tree is: which columns other samples of its rows would choose, and what a forest would score."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from id3core.data.examples import Examples
from id3core.data.splitting.finding import with_structure
from id3core.data.splitting.folds import resample
from id3core.data.splitting.structure import Asked
from id3core.errors import DataError
from id3core.evaluate.forest_score import ForestScore, forest_score
from id3core.explain.conditions import rule_texts
from id3core.explain.replay import training_examples
from id3core.learn.fit import grow_parts, route_examples
from id3core.learn.training_rows import Part, prepare
from id3core.progress import Progress, parts_of
from id3core.settings import AUTO, Settings
from id3core.tree.fitted import FittedTree, HoldsTree, fitted_of

LEVELS, MOST_NODES = 3, 15
ROWS_AT_ONCE = 500_000
ENOUGH_DRAWN = 1_000_000  # rows in all the resamples, past which a large table gets fewer than a hundred
# What is left of the settings only chooses one split.
ONE_SPLIT: dict[str, Any] = {
    "max_depth": 1,
    "max_leaves": None,
    "pre_prune": False,
    "post_prune": False,
    "extra_rows": 0,
    "edits": (),
}


@dataclass(frozen=True, eq=False)
class Stability:
    """`nodes` has a row for each of the tree's upper splits.

    Its columns are `node`, `rule`, `rows`, `column`, `share` and `rivals`. `share` is how often the resamples chose
    that column at that node, and `rivals` maps each other column that they chose to its share, the commonest first.
    """

    nodes: pd.DataFrame = field(repr=False)
    resamples: int
    forest: ForestScore | None  # None without test rows
    notes: tuple[str, ...]


def stability(
    model: FittedTree | HoldsTree,
    training: pd.DataFrame,
    test: pd.DataFrame | None = None,
    *,
    resamples: int | None = None,
    group: Asked = AUTO,
    order: Asked = AUTO,
    progress: Progress | None = None,
) -> Stability:
    """Choose the tree's upper splits again on resamples of its training rows, and set a forest beside it.

    Each node is split afresh from the resampled rows that reach it, so its share holds given the splits above it.

    Parameters
    ----------
    model
        A trained model.
    training
        The rows that it was trained on.
    test
        Other rows, on which to score the tree and a forest.
    resamples
        How many to draw. Without it 100, or down to 20 for a large table.
    group
        As for `holdout`. Whole groups are drawn.
    order
        As for `holdout`. Whole stretches of time are drawn.
    progress
        A function that is called with the share of the work that is done.
    """
    if resamples is not None and not (isinstance(resamples, Integral) and resamples > 0):
        raise DataError(f"resamples cannot be {resamples!r}. Use a whole number above 0.")
    fitted = fitted_of(model)
    training = with_structure(training, fitted.target, fitted.settings, group, order)
    settings, examples = training_examples(fitted, training)
    resamples = resamples or int(np.clip(ENOUGH_DRAWN // len(examples), 20, 100))
    steps = parts_of(progress, [2, 1])

    tree = fitted.tree
    nodes = _upper_splits(fitted)
    tallies = _chosen_columns(fitted, nodes, examples, settings, resamples, next(steps))
    columns = [fitted.column_at(node).name for node in nodes]
    shares = [{name: times / resamples for name, times in tally.most_common()} for tally in tallies]
    own_shares = [rivals.pop(column, 0.0) for column, rivals in zip(columns, shares, strict=True)]
    table = {"node": nodes, "rule": rule_texts(fitted, nodes), "rows": tree.stats.totals[nodes], "column": columns}
    table |= {"share": own_shares, "rivals": shares}

    forest = None if test is None else forest_score(fitted, examples, test, next(steps))
    return Stability(pd.DataFrame(table), resamples, forest, _notes(fitted.settings))


def _upper_splits(fitted: FittedTree) -> list[int]:
    """Where branches are many, those with the most rows. They are in the order of a walk down the tree."""
    tree = fitted.tree
    nodes = np.flatnonzero(tree.is_split & (tree.depths < LEVELS))
    largest = nodes[np.argsort(-tree.stats.totals[nodes], kind="stable")[:MOST_NODES]]
    return sorted(largest.tolist(), key=tree.path)


def _chosen_columns(
    fitted: FittedTree,
    nodes: list[int],
    examples: Examples,
    settings: Settings,
    resamples: int,
    progress: Progress | None,
) -> list[Counter[str]]:
    """For each node, how many resamples chose each column. One whose rows there cannot be split chooses none."""
    tallies: list[Counter[str]] = [Counter() for _ in nodes]
    if not nodes:
        return tallies
    settings = settings.but(**ONE_SPLIT)
    prepared = prepare(examples, settings)
    stops = route_examples(fitted, examples)
    reaches = [fitted.tree.below(node)[stops] for node in nodes]
    random = np.random.default_rng(settings.seed)
    at_once = max(1, ROWS_AT_ONCE // len(examples))
    for done in range(0, resamples, at_once):
        if progress:
            progress(done / resamples)
        drawn = [pair for _ in range(min(at_once, resamples - done)) for pair in _drawn(examples, reaches, random)]
        stumps = grow_parts(prepared, settings, [part for _, part in drawn])
        for (place, _), stump in zip(drawn, stumps, strict=True):
            if stump.fitted.tree.is_split[0]:
                tallies[place][stump.fitted.column_at(0).name] += 1
    return tallies


def _drawn(examples: Examples, reaches: list[np.ndarray], random: np.random.Generator) -> Iterator[tuple[int, Part]]:
    """One resample's rows under each mask in `reaches`, with that mask's place."""
    drawn = resample(replace(examples, features=(), positions=None), random)
    assert drawn.positions is not None and drawn.weights is not None
    for place, reach in enumerate(reaches):
        is_there = reach[drawn.positions]
        if is_there.any():
            yield place, Part(drawn.positions[is_there].astype(np.int32), drawn.weights[is_there])


def _notes(settings: Settings) -> tuple[str, ...]:
    helps = {
        "made-up rows": settings.extra_rows > 0,
        "looking ahead": settings.max_leaves is not None and settings.lookahead > 1,
        "your edits": bool(settings.edits),
    }
    return tuple(
        f"The resamples choose without {name}, so they can favour other columns than this tree does."
        for name, is_used in helps.items()
        if is_used
    )
