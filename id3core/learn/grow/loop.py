"""Which nodes to examine and which splits to keep: all of them, or as many as fit a limit on leaves."""

import numpy as np

from id3core.learn.grow.best_first import best_first
from id3core.learn.grow.best_subtree import Pool
from id3core.learn.grow.growing_tree import Growth
from id3core.tree.tree import Reason

# The best subtree is sought among splits that gain as much as those of a best-first tree this many times as large.
POOL_SIZE = 3


def grow(growth: Growth, class_weights: np.ndarray | None) -> np.ndarray:
    """Returns the splits to keep."""
    settings = growth.splitter.search.settings
    if settings.max_leaves is None:
        while len(growth.waiting):
            growth.examine()
        kept = np.flatnonzero(growth.verdict == Reason.SPLIT)
    elif settings.leaf_choice == "gain" and settings.lookahead == 1:
        kept = np.concatenate(_best_first(growth, settings.max_leaves))
    else:
        larger = _best_first(growth, POOL_SIZE * settings.max_leaves)
        pool = Pool(growth, settings, [growth.gain.take(splits).min(initial=np.inf) for splits in larger])
        while _examine_below(growth, pool.worth_growing()):
            pass
        kept = pool.best_subtrees(class_weights)
    growth.steering.check_all_applied(growth.leaf_reasons(), growth.node.take(kept))
    return kept


def _best_first(growth: Growth, max_leaves: int) -> list[np.ndarray]:
    """Each root's splits. A round supposes that the waiting nodes are leaves, and examines all that it would keep.

    That does many nodes at a time, and once it would keep no waiting node it has the very tree that taking them one by
    one would give.
    """
    while True:
        stands = np.append(growth.verdict == Reason.SPLIT, False).take(growth.best)
        gains = np.where(growth.steering.is_steered(growth.node), np.inf, growth.gain)
        lists = np.where(stands, growth.best, -1).tolist(), gains.tolist(), growth.first_child.tolist()
        kept = [np.fromiter(best_first(root, *lists, max_leaves), np.intp) for root in range(growth.n_roots)]
        if not _examine_below(growth, np.concatenate(kept)):
            return kept


def _examine_below(growth: Growth, splits: np.ndarray) -> bool:
    """Examines any roots and children of these splits that are waiting, and says whether there were some."""
    is_wanted = np.zeros(len(growth.node) + 1, bool)
    is_wanted[splits] = is_wanted[-1] = True
    if (wanted := is_wanted.take(growth.origin.take(growth.waiting.nodes))).any():
        growth.examine(wanted)
    return bool(wanted.any())
