"""Finding the settings that suit a table, and training with them."""

from collections.abc import Collection
from typing import Any, Unpack

import pandas as pd

from id3core.data.examples import examples_from
from id3core.data.splitting.finding import with_structure
from id3core.data.splitting.structure import Asked, structure_of
from id3core.errors import DataError, warn
from id3core.evaluate.notes import left_out_notes, unlabelled_notes_of
from id3core.learn.fit import fit
from id3core.model import Model
from id3core.progress import Progress, parts_of
from id3core.settings import AUTO, Settings
from id3core.settings.documenting import takes_settings
from id3core.settings.keywords import Keywords
from id3core.settings.switches import idle_notes
from id3core.tuning.candidates import PREFERENCES
from id3core.tuning.search import search, space_of, structured
from id3core.tuning.ways import why_left_out


@takes_settings
def tune(
    table: pd.DataFrame,
    target: Any,
    prefer: str = "accuracy",
    seed: int = 0,
    progress: Progress | None = None,
    *,
    validation: pd.DataFrame | None = None,
    group: Asked = AUTO,
    order: Asked = AUTO,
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
        "accuracy" for the lowest error, "size" for the smallest that is about as good, or "ranking" for a small
        tree with the best probabilities.
    progress
        A function that is called with the share of the work that is done.
    validation
        Other rows, for reduced-error pruning to count errors on. Give `train` the same ones to reproduce the tree.
    group
        The column that names a person, shop or country, whose rows then stay together in every fold.
    order
        The column that says when. Each fold is then tested on later rows than it was trained on. Unless they are
        given, both are looked for, and None for both deals the rows at random.
    """
    settings = Settings(seed=seed, **fixed)
    if settings.edits:
        raise DataError("Edits belong to one tree, and tuning grows others. Tune first, and then edit.")
    if validation is not None and not settings.needs_validation and not {"post_prune", "prune_rule"} & set(fixed):
        settings = settings.but(post_prune=True, prune_rule="reduced-error")
    as_given = table
    table, without_group = structured(table, target, settings, group, order)
    settings = settings.but(**without_group)
    steps = parts_of(progress, [3, 1])
    best = best_settings(table, target, settings, prefer, keep=fixed, validation=validation, progress=next(steps))
    examples = examples_from(table, target, best)
    fitted = fit(examples, best, next(steps), validation)
    model = Model(fitted.trained_on(as_given))

    reasons = why_left_out(table, [name for name in best.exclude if name not in settings.exclude])
    notes = left_out_notes([*examples.schema.left_out, *reasons.items()], "features")
    notes += unlabelled_notes_of(examples)
    if without_group and group == AUTO:
        notes.append(structure_of(table).sentence)
    warn([*notes, *idle_notes(fixed, model.settings)])
    return model


def best_settings(
    table: pd.DataFrame,
    target: Any,
    settings: Settings,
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
    table = with_structure(table, target, settings)
    ranking = prefer == "ranking"
    space = space_of(table, target, settings, keep, validation, within_method=within_method, ranking=ranking)
    found = search(space, space.candidates(), validation, progress)
    winner = found.candidates[found.smallest if prefer == "size" else found.most_accurate]
    return space.settings_of(winner)
