"""From labelled rows to a finished tree: encode, grow, prune."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from id3core.allocator import reuse_scratch
from id3core.data.examples import Examples
from id3core.data.weights import as_rows
from id3core.errors import DataError
from id3core.learn.encode import encode_feature
from id3core.learn.grow.best_first import best_first
from id3core.learn.grow.edits import Edits
from id3core.learn.grow.final_cuts import with_final_cuts
from id3core.learn.grow.grower import Grower
from id3core.learn.grow.loop import grow
from id3core.learn.prune.pruning import post_prune, pre_prune_on
from id3core.learn.training_rows import Part, TrainingRows, preparation, prepare
from id3core.progress import Heartbeat, Progress, parts_of
from id3core.settings import Settings
from id3core.settings.targets import settings_for
from id3core.tree.answering import Answering
from id3core.tree.fitted import FittedTree, as_table
from id3core.tree.tree import NodeStats, Reason

# These act only after growth, unless they hold rows back from it.
AFTER_GROWTH = ("post_prune", "prune_rule", "confidence", "leaf_price")


@dataclass(frozen=True)
class Grown:
    """A tree before post-pruning. Settings with the same `growth_settings` can all be finished from it."""

    fitted: FittedTree
    judged: NodeStats | None  # the rows that pruning counts errors on, where those are not the tree's own
    gains: np.ndarray  # (nodes,) rows times gain, for each node's best split

    def finished(self, settings: Settings) -> FittedTree:
        settings = settings_for(self.fitted.target_kind, settings)
        if settings.weight_kind != self.fitted.settings.weight_kind:
            settings = settings.but(weight_kind=self.fitted.settings.weight_kind)
        tree = self.fitted.tree.answering(settings, self.fitted.classes)
        tree = post_prune(tree, settings, self.judged) if settings.post_prune else tree
        return replace(self.fitted, settings=settings, tree=tree)

    def limited(self, max_leaves: int) -> "Grown":
        """Cut back to the splits that gain most, as growing under that lower limit would have."""
        tree = self.fitted.tree
        split_at = np.where(tree.is_split, np.arange(len(tree)), -1).tolist()
        kept = best_first(0, split_at, self.gains.tolist(), tree.first_child.tolist(), max_leaves)
        dropped = tree.is_split.copy()
        dropped[list(kept)] = False
        return replace(self, fitted=replace(self.fitted, tree=tree.cut(dropped, Reason.MAX_LEAVES)))


def fit(examples: Examples, settings: Settings, progress: Progress | None = None, validation: Any = None) -> FittedTree:
    """`validation` is a table for reduced-error pruning to judge on, in place of a third of the training rows."""
    check_validation(settings, validation)
    return grow_unpruned(examples, settings, progress, validation).finished(settings)


def check_validation(settings: Settings, validation: Any) -> None:
    if validation is not None and not settings.needs_validation:
        raise DataError(
            "A validation table is only used for reduced-error pruning, which is off. Turn it on with "
            "post_prune=True and prune_rule='reduced-error', or with pre_prune=True and pre_prune_rule='reduced-error'."
        )


def grow_unpruned(
    examples: Examples, settings: Settings, progress: Progress | None = None, validation: Any = None
) -> Grown:
    return next(grow_each(examples, [settings], progress, validation))


def grow_each(
    examples: Examples, variants: Sequence[Settings], progress: Progress | None = None, validation: Any = None
) -> Iterator[Grown]:
    """Neighbours in `variants` share their encoding and extra rows where they can."""
    # Each variant has two steps, to prepare its rows and to grow.
    costs = [(4, 3) if settings.extra_rows else (0, 1) for settings in variants]
    steps = parts_of(progress, [cost for pair in costs for cost in pair])
    prepared_for = None
    for settings in variants:
        # A refused setting or a misspelt class should not have to wait for growth.
        Answering.of(settings_for(examples.target_kind, settings), examples.classes)
        preparing = next(steps)
        if preparation(settings) != prepared_for:
            prepared = prepare(examples, settings, preparing, has_validation=validation is not None)
            prepared_for = preparation(settings)
        yield from grow_parts(prepared, settings, [prepared.growing], next(steps), validation)


def grow_parts(
    prepared: TrainingRows,
    settings: Settings,
    parts: list[Part],
    progress: Progress | None = None,
    validation: Any = None,
) -> list[Grown]:
    """A tree from each part of the rows. They grow together, which on a small table takes little longer than one."""
    reuse_scratch()
    examples = prepared.examples
    settings = settings_for(examples.target_kind, settings)
    if examples.weight_kind == "relative":  # so that the model says how its weights were taken
        settings = settings.but(weight_kind="relative")
    heartbeat = Heartbeat(progress)
    expander = prepared.expander(settings, heartbeat)
    edits = Edits(expander, examples.features)
    grower = Grower(expander, edits, prepared.roots(parts), heartbeat)
    kept = grow(grower, prepared.data.coded, prepared.class_weights)

    every_column = [*prepared.data.coded, *(hand.coded for hand in edits.hand_columns)]
    gains = grower.tree.best_gains()
    found = []
    for tree, nodes in grower.tree.trees(kept, every_column, shares_gaps=settings.missing == "share"):
        tree, columns = with_final_cuts(tree, prepared.data.coded, edits.hand_columns, settings.cut_at)
        tree = replace(tree, stats=tree.stats.whole_if_possible(), class_weights=prepared.class_weights)
        tree = tree.answering(settings, examples.classes)
        fitted = FittedTree(examples.schema, columns, examples.classes, settings, tree)
        judged = None
        if prepared.data.is_own is not None:
            # Scaled to the number of own rows, so that a leaf's price means the same with extra rows as without.
            all_rows = grower.tree.stats()[1].take(nodes)
            judged = all_rows.scaled(tree.stats.totals[0] / all_rows.totals[0])
        grown = Grown(fitted, judged, gains.take(nodes))
        found.append(_validated(grown, prepared, validation) if settings.needs_validation else grown)
    return found


def _validated(grown: Grown, prepared: TrainingRows, validation: Any) -> Grown:
    """Pre-pruned on the validation rows, or with them as the rows to judge on, as the settings ask."""
    fitted, settings = grown.fitted, grown.fitted.settings
    held = validation_counts(fitted, prepared, validation)
    if settings.pre_prune and settings.pre_prune_rule == "reduced-error":
        fitted = replace(fitted, tree=pre_prune_on(fitted.tree, settings, held))
    return Grown(fitted, held if settings.prune_rule == "reduced-error" else grown.judged, grown.gains)


def validation_counts(fitted: FittedTree, prepared: TrainingRows, validation: Any) -> NodeStats:
    """The validation rows that pass through each node: those of the table, or else the ones held back."""
    if prepared.held_back is not None:
        held = prepared.examples.take(prepared.held_back.rows)
        return fitted.tree.tallied(route_examples(fitted, held), held.labels, prepared.held_back.weights)
    try:
        table = as_table(validation)
        weights = as_rows(fitted.row_weights(table), prepared.examples.weight_kind)
        return fitted.tree.tallied(fitted.route(table), fitted.labels_in(table), weights)
    except DataError as error:
        raise DataError(f"In the validation table: {error}") from error


def growth_settings(settings: Settings) -> Settings:
    """The settings without those that act only after growth."""
    if settings.needs_validation:
        return settings
    return settings.but(**{name: getattr(Settings, name) for name in AFTER_GROWTH} | {"post_prune": False})


def route_examples(fitted: FittedTree, examples: Examples) -> np.ndarray:
    """Where each row stops, for rows taken from the same `Examples` as the tree's own."""
    return fitted.router.route(lambda at: encode_feature(fitted.columns[at], examples.features[at]), len(examples))
