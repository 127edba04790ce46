"""From labelled rows to a finished tree: encode, grow, limit, prune."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from id3core.data.examples import Examples
from id3core.learn.best_first import limit_leaves
from id3core.learn.encode import Encoded, encode, encode_feature
from id3core.learn.extra.rows import with_extra_rows
from id3core.learn.grow import grow
from id3core.learn.prune import post_prune
from id3core.learn.steering import protected_nodes
from id3core.progress import Progress, parts_of
from id3core.settings import Settings
from id3core.tree.fitted import FittedTree


@dataclass(frozen=True)
class Material:
    """What growth and pruning work from. A node's working is redone from the same value."""

    growing: Encoded
    held_back: Encoded | None  # for reduced-error pruning
    class_weights: np.ndarray | None


def prepare(examples: Examples, settings: Settings, progress: Progress | None = None) -> Material:
    data = encode(examples, settings)
    weights, held, held_back = class_weights(data.labels, data.n_classes, settings), held_out_rows(data, settings), None
    if held is not None:
        data, held_back = data.take(np.flatnonzero(~held)), data.take(np.flatnonzero(held))
    return Material(with_extra_rows(data, settings, weights, progress), held_back, weights)


@dataclass(frozen=True)
class Grown:
    """A tree before post-pruning. Settings with the same `growth_settings` can all be finished from it."""

    fitted: FittedTree
    judging: np.ndarray | None  # see `post_prune`

    def finished(self, settings: Settings) -> FittedTree:
        tree = post_prune(self.fitted.tree, settings, self.judging) if settings.post_prune else self.fitted.tree
        return replace(self.fitted, settings=settings, tree=tree.answering(settings, self.fitted.classes))


def fit(examples: Examples, settings: Settings, progress: Progress | None = None) -> FittedTree:
    return grow_unpruned(examples, settings, progress).finished(settings)


def grow_unpruned(examples: Examples, settings: Settings, progress: Progress | None = None) -> Grown:
    return next(grow_each(examples, [settings], progress))


def grow_each(examples: Examples, variants: Sequence[Settings], progress: Progress | None = None) -> Iterator[Grown]:
    """Neighbours in `variants` that differ only in criterion or pre-pruning share their material."""
    steps = parts_of(progress, [cost for one in variants for cost in ((4, 3) if one.extra_rows else (0, 1))])
    prepared_for = None
    for settings in variants:
        preparing, key = next(steps), vars(settings) | {"criterion": None, "pre_prune": None}
        if key != prepared_for:
            material, prepared_for = prepare(examples, settings, preparing), key
        yield _grow_from(examples, material, settings, next(steps))


def _grow_from(examples: Examples, material: Material, settings: Settings, progress: Progress | None) -> Grown:
    data, judging = material.growing, None
    tree = grow(data, settings, material.class_weights, progress)
    if settings.max_leaves is not None:
        tree = limit_leaves(tree, settings.criterion, settings.max_leaves, protected_nodes(tree, settings))
    fitted = FittedTree(examples.source, data.columns, examples.classes, settings, tree)
    if data.n_extra:
        # Scaled to the number of own rows, so that a leaf's price means the same with extra rows as without.
        judging = tree.counts[:] * (data.n_own / len(data.labels))
        fitted = replace(fitted, tree=replace(tree, counts=_own_counts(fitted, data)))
    if (held := material.held_back) is not None:
        judging = fitted.counts_through(route_encoded(fitted, held), held.labels)
    return Grown(fitted, judging)


def _own_counts(fitted: FittedTree, data: Encoded) -> np.ndarray:
    """Ghosts included."""
    tree, own = fitted.tree, data.take(np.arange(data.n_own))
    return fitted.counts_through(route_encoded(fitted.uncut(), own), own.labels).astype(tree.counts.dtype)


def growth_settings(settings: Settings) -> Settings:
    """The settings without those that act only after growth."""
    if settings.post_prune and settings.prune_rule == "reduced-error":
        return settings
    plain = {name: getattr(Settings, name) for name in ("prune_rule", "confidence", "leaf_price")}
    return replace(settings, post_prune=False, **plain)


def route_encoded(fitted: FittedTree, data: Encoded) -> np.ndarray:
    return fitted.router.route(data.codes.__getitem__, len(data.labels))


def route_examples(fitted: FittedTree, examples: Examples) -> np.ndarray:
    """Where each row stops, for rows taken from the same `Examples` as the tree's own."""
    return fitted.router.route(lambda at: encode_feature(fitted.columns[at], examples.features[at]), len(examples))


def class_weights(labels: np.ndarray, n_classes: int, settings: Settings) -> np.ndarray | None:
    """Balanced weights give every class the same total, and keep the total of all rows."""
    if settings.class_weight is None:
        return None
    counts = np.bincount(labels, minlength=n_classes)
    return counts.sum() / np.count_nonzero(counts) / np.maximum(counts, 1)


def held_out_rows(data: Encoded, settings: Settings) -> np.ndarray | None:
    """A mask of the third of each class that reduced-error pruning keeps from growth.

    Rows are shuffled by a seeded hash of their codes, so their order in the table does not matter.
    """
    if not (settings.post_prune and settings.prune_rule == "reduced-error"):
        return None
    hashes = data.row_hashes(np.random.default_rng(settings.seed))
    held = np.zeros(len(hashes), bool)
    held[np.lexsort((hashes, data.labels))[2::3]] = True
    return held
