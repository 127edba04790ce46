"""Ways of counting that only large tables reach, against obvious ones."""

import numpy as np
import pytest

from id3core.learn.count.block import Block


@pytest.mark.parametrize(("n_nodes", "longest"), [(3, 5), (300, 5), (300, 100)])
def test_each_node_gets_the_lowest_figure_of_its_rows(n_nodes, longest):
    random = np.random.default_rng(0)
    lengths = random.integers(1, longest, n_nodes)
    block = Block(np.arange(lengths.sum()), None, lengths)
    tables = random.normal(size=(4, lengths.sum()))
    by_node = np.split(tables, block.ends[:-1], axis=1)
    assert np.array_equal(block.lowest(tables).T, [part.min(axis=1) for part in by_node])
