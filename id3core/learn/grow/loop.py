"""Which nodes to expand and which splits to keep: all of them, or as many as fit a limit on leaves."""

from collections.abc import Sequence

import numpy as np

from id3core.learn.coded import Coded
from id3core.learn.grow.best_first import best_first
from id3core.learn.grow.best_subtree import SubtreeSearch
from id3core.learn.grow.grower import Grower
from id3core.learn.grow.growing_tree import NO_SPLIT
from id3core.tree.tree import Reason

# The best subtree is sought among splits that gain as much as those of a best-first tree this many times as large.
LARGER_TREE = 3


def grow(grower: Grower, coded: Sequence[Coded], class_weights: np.ndarray | None) -> np.ndarray:
    """Returns the splits of `grower.tree` to keep."""
    settings, tree = grower.settings, grower.tree
    if settings.max_leaves is None:
        grower.expand_all()
        kept = (tree.verdict == Reason.SPLIT).nonzero()[0]
    elif settings.leaf_choice == "gain" and settings.lookahead == 1:
        kept = np.concatenate(_grow_best_first(grower, settings.max_leaves))
    else:
        larger_trees = _grow_best_first(grower, LARGER_TREE * settings.max_leaves)
        least_gains = [tree.gain.take(splits).min(initial=np.inf) for splits in larger_trees]
        search = SubtreeSearch(grower, least_gains)
        while grower.expand_below(search.splits_with_room()):
            pass
        kept = search.best_subtrees(coded, class_weights)
    if settings.edits:
        grower.edits.check_all_applied(tree.leaf_reasons(), tree.node.take(kept))
    return kept


def _grow_best_first(grower: Grower, max_leaves: int) -> list[np.ndarray]:
    """Each root's splits. A round supposes that the waiting nodes are leaves, and expands all that it would keep.

    That does many nodes at a time, and once it would keep no waiting node it has the very tree that taking them one by
    one would give.
    """
    tree = grower.tree
    while True:
        stands = np.append(tree.verdict == Reason.SPLIT, False).take(tree.best_split)
        split_at = np.where(stands, tree.best_split, NO_SPLIT).tolist()
        gains = np.where(grower.edits.lead_through(tree.node), np.inf, tree.gain).tolist()
        first_child = tree.first_child.tolist()
        orders = [best_first(root, split_at, gains, first_child, max_leaves) for root in range(tree.n_roots)]
        kept = [np.fromiter(order, np.intp) for order in orders]
        if not grower.expand_below(np.concatenate(kept)):
            return kept
