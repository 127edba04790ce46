"""The settings of the first tree that a table is given, before anybody has chosen any."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import pandas as pd

from id3core.data.splitting.finding import with_structure
from id3core.progress import Progress, parts_of
from id3core.settings import Settings
from id3core.tuning.candidates import SIGNIFICANCES
from id3core.tuning.search import search, space_of
from id3core.tuning.ways import METHOD_WAYS, PAGE_LEAVES

_PRUNING = ("pre_prune", "significance", "post_prune", "prune_rule", "confidence", "leaf_price")
# For each method, all that `first_settings` can change, apart from `exclude`.
CONTROLS: dict[str, tuple[str, ...]] = {method: (control, *_PRUNING) for method, (control, _) in METHOD_WAYS.items()}
CONTROLS["chaid"] = ("significance", "max_depth")


def first_settings(
    table: pd.DataFrame,
    target: Any,
    settings: Settings,
    keep: Collection[str] = (),
    validation: pd.DataFrame | None = None,
    progress: Progress | None = None,
) -> Settings:
    """The method's own controls that validate best. Where those leave one leaf, the best at telling risks apart."""
    table = with_structure(table, target, settings)
    space = space_of(table, target, settings, keep, validation, within_method=True)
    if not space.examples.classes:
        # Another leaf nearly always fits an amount a little better, and the first tree is there to be read.
        space = replace(space, most_leaves=PAGE_LEAVES)
    steps = parts_of(progress, [2, 1])
    found = search(space, space.candidates(), validation, next(steps))

    is_one_leaf = found.trials.leaves[:, found.most_accurate].mean() < 2
    may_pre_prune = "pre_prune" in CONTROLS[settings.method] and not {"pre_prune", "post_prune"} & set(space.keep)
    if is_one_leaf and may_pre_prune and space.examples.classes:
        # Pre-pruning alone keeps a split between unlike risks, although both sides give the same answer.
        strict = [{"pre_prune": True, "significance": level, "post_prune": False} for level in SIGNIFICANCES[2:]]
        ranked = search(replace(space, ranking=True), space.crossed(space.ways(), strict), None, next(steps))
        if ranked.trials.errors[ranked.most_accurate] < ranked.trials.guessing_error:
            found = ranked
    return space.settings_of(found.candidates[found.most_accurate])
