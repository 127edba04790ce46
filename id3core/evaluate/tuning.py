"""A search of the settings, as a table of its candidates. The procedure itself is in `id3core.tuning`."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from id3core.data.splitting.structure import Asked
from id3core.evaluate.trials import run_trials
from id3core.progress import Progress, parts_of
from id3core.settings import AUTO, Settings
from id3core.tuning.candidates import SearchSpace, label_of
from id3core.tuning.search import Search, search, space_of, structured
from id3core.tuning.ways import Changes

DEFAULTS = Settings()


@dataclass(frozen=True, eq=False)
class Tuning:
    """`candidates` has a row for each tree that was validated: `label`, `validation`, `leaves` and `changes`.

    `settings.but(**changes)` gives a tree with that many leaves on all the rows, unless the table was so large as
    to be sampled. `validation` is optimistic for the chosen ones, since they were chosen by it.
    """

    candidates: pd.DataFrame
    most_accurate: int  # this and `smallest` are row positions in `candidates`
    smallest: int
    measure: str  # what `validation` holds: "accuracy", "balanced accuracy", "weighted accuracy", "Brier skill" or "R²"

    def changes_of(self, row: int) -> Changes:
        return dict(self.candidates["changes"].iloc[row])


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
    group: Asked = AUTO,
    order: Asked = AUTO,
) -> Tuning:
    """Cross-validate many settings, and give the candidates that `tune` chooses among.

    Give it training rows only.

    Columns, cuts, weights and limits stay as in `settings`, and so does any setting named in `keep`. `within_method`
    searches only the controls of the settings' method. `ranking` compares probabilities in place of answers.
    A `validation` table keeps the reduced-error pruning that uses it. `group` and `order` are as in `holdout`.
    """
    table, without_group = structured(table, target, settings, group, order)
    settings = settings.but(**without_group)
    space = space_of(table, target, settings, keep, validation, within_method=within_method, ranking=ranking)
    steps = parts_of(progress, [3, 1])
    found = search(space, space.candidates(), validation, next(steps))
    leaves = _leaves_on_all_rows(found, validation, next(steps))
    shown = _one_for_each_size(found, leaves)
    candidates = {
        "label": [label_of(found.candidates[position].settings) for position in shown],
        "validation": found.trials.scores[shown],
        "leaves": leaves[shown],
        "changes": [without_group | found.candidates[position].changes for position in shown],
    }
    most_accurate, smallest = shown.index(found.most_accurate), shown.index(found.smallest)
    return Tuning(pd.DataFrame(candidates), most_accurate, smallest, _measure(space))


def _leaves_on_all_rows(found: Search, validation: Any, progress: Progress | None) -> np.ndarray:
    everything = np.arange(len(found.examples))
    variants = [candidate.settings for candidate in found.candidates]
    one_tested = [(everything, everything[:1])]
    trials = run_trials(found.examples, one_tested, variants, validation=validation, progress=progress)
    return trials.leaves[0].astype(int)


def _one_for_each_size(found: Search, leaves: np.ndarray) -> list[int]:
    """Prunings of one way to grow that leave as many leaves are the same tree. The best stands for them all.

    One leaf takes the heaviest pruning instead, so that it is one leaf in the folds too.
    """
    chosen = [found.most_accurate, found.smallest]
    stands_by = np.where(leaves == 1, found.trials.leaves.mean(axis=0), found.trials.errors)
    standing: dict[tuple[int, int], int] = {}
    for position in (*chosen, *stands_by.argsort(kind="stable").tolist()):
        standing.setdefault((found.candidates[position].way, leaves[position]), position)
    return sorted({*standing.values(), *chosen}, key=lambda at: (found.candidates[at].way, leaves[at]))


def _measure(space: SearchSpace) -> str:
    if space.examples.target_kind == "amount":
        return "R²"
    if space.ranking:
        return "Brier skill"
    by_class_weight: dict[Any, str] = {None: "accuracy", "balanced": "balanced accuracy"}
    return by_class_weight.get(space.settings.class_weight, "weighted accuracy")
