"""The third of the training rows that reduced-error pruning holds back from growth."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from id3core.data.examples import Examples
from id3core.data.splitting.dealing import has_counts, held_out, strata_of

Rows = tuple[np.ndarray, np.ndarray | None]  # positions, and their weights


def thirds(examples: Examples, seed: int, row_hashes: Callable[[np.random.Generator], np.ndarray]) -> tuple[Rows, Rows]:
    """Two thirds to grow on, and one to hold back.

    `row_hashes` shuffles rows that are not tied by what they hold, so that their order in the table does not matter.
    """
    examples = replace(examples, ties=examples.ties.divisible())
    if examples.ties.groups is None and examples.ties.times is None:
        return _every_third(examples, row_hashes(np.random.default_rng(seed)))
    is_held = held_out(examples, 1 / 3, seed)
    return _rows(examples, ~is_held), _rows(examples, is_held)


def _rows(examples: Examples, chosen: np.ndarray) -> Rows:
    rows = np.flatnonzero(chosen).astype(np.int32)
    return rows, None if examples.weights is None else examples.weights.take(rows)


def _every_third(examples: Examples, hashes: np.ndarray) -> tuple[Rows, Rows]:
    """Every third row of each stratum is held back, or every third case where the rows count cases."""
    order = np.lexsort((examples.labels, hashes, strata_of(examples))).astype(np.int32)
    weights = None if examples.weights is None else examples.weights.take(order)
    cases = weights if weights is not None and has_counts(examples) else np.ones(len(order))
    held = np.diff(cases.cumsum() // 3, prepend=0)

    def part(own: np.ndarray) -> Rows:
        has_some = own > 0
        return order[has_some], None if weights is None else (weights / cases * own)[has_some]

    return part(cases - held), part(held)
