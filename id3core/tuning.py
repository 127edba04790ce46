"""Finding the settings that suit a table, and training with them."""

from typing import Any

import pandas as pd

from id3core.errors import DataError
from id3core.evaluate.tuning import best_settings
from id3core.model import Model, train
from id3core.progress import Progress, parts_of
from id3core.settings import Settings


def tune(
    table: pd.DataFrame,
    target: Any,
    prefer: str = "accuracy",
    seed: int = 0,
    progress: Progress | None = None,
    **fixed: Any,
) -> Model:
    """The most accurate tree, or with `prefer="size"` the smallest that is about as good.

    Settings given as keywords are kept. `train(table, target, **model.settings.changed())` gives the same tree.
    """
    settings = Settings().but(seed=seed, **fixed)
    if settings.edits:
        raise DataError("Edits belong to one tree, and tuning grows others. Tune first, and then edit.")
    steps = parts_of(progress, [9, 1])
    best = best_settings(table, target, settings, prefer, keep=fixed, progress=next(steps))
    return train(table, target, progress=next(steps), **best.changed())
