"""Finding the settings that suit a table, and training with them."""

from typing import Any, Unpack

import pandas as pd

from id3core.data.examples import examples_from
from id3core.errors import DataError
from id3core.evaluate.tuning import best_settings
from id3core.learn.fit import fit
from id3core.model import Model, warn_of_left_out
from id3core.progress import Progress, parts_of
from id3core.settings import Settings
from id3core.settings.documenting import takes_settings
from id3core.settings.keywords import Keywords


@takes_settings
def tune(
    table: pd.DataFrame,
    target: Any,
    prefer: str = "accuracy",
    seed: int = 0,
    progress: Progress | None = None,
    *,
    validation: pd.DataFrame | None = None,
    **fixed: Unpack[Keywords],
) -> Model:
    """Search the settings by cross-validation, and grow the best tree.

    Settings given as keywords are kept. With `method`, only that method's own controls are searched. With `max_leaves`,
    the tree is the best one within that limit. `train(table, target, **model.settings.changed())` gives the same tree.

    Parameters
    ----------
    table
        The training rows: a pandas DataFrame, or any frame that speaks Arrow.
    target
        The name of the column to predict.
    prefer
        "accuracy" for the most accurate tree, "size" for the smallest that is about as good, or "ranking" for a small
        tree with the best probabilities.
    progress
        A function that is called with the share of the work that is done.
    validation
        Other rows, for reduced-error pruning to count errors on. Give `train` the same ones to reproduce the tree.
    """
    settings = Settings(seed=seed, **fixed)
    if settings.edits:
        raise DataError("Edits belong to one tree, and tuning grows others. Tune first, and then edit.")
    if validation is not None and not settings.needs_validation and not {"post_prune", "prune_rule"} & set(fixed):
        settings = settings.but(post_prune=True, prune_rule="reduced-error")
    steps = parts_of(progress, [9, 1])
    best = best_settings(table, target, settings, prefer, keep=fixed, validation=validation, progress=next(steps))
    examples = examples_from(table, target, best)
    model = Model(fit(examples, best, next(steps), validation))
    warn_of_left_out(examples)
    return model
