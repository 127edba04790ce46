"""Ways of counting that only large tables reach, against obvious ones."""

import numpy as np
import pytest

from id3core.data.columns import Column
from id3core.learn.coded import Coded
from id3core.learn.count.block import Block
from id3core.learn.count.column_groups import ColumnGroup


@pytest.mark.parametrize(("n_nodes", "longest"), [(3, 5), (300, 5), (300, 100)])
def test_each_node_gets_the_lowest_figure_of_its_rows(n_nodes, longest):
    random = np.random.default_rng(0)
    lengths = random.integers(1, longest, n_nodes)
    block = Block(np.arange(lengths.sum()), None, lengths)
    tables = random.normal(size=(4, lengths.sum()))
    by_node = np.split(tables, block.ends[:-1], axis=1)
    assert np.array_equal(block.lowest(tables).T, [part.min(axis=1) for part in by_node])


@pytest.mark.parametrize("n_columns", [1, 3, 5, 8, 9])
def test_columns_of_very_many_numbers_keep_their_codes(n_columns):
    random = np.random.default_rng(0)
    numbers = np.arange(70_000.0)
    codes = random.integers(len(numbers), size=(n_columns, 50), dtype=np.uint32)
    column = Column("x", "number", "threshold", 0.0, 0)
    group = ColumnGroup([Coded(column, "threshold", own, numbers) for own in codes], [*range(n_columns)], "threshold")
    rows = random.permutation(50)
    places = random.integers(n_columns, size=50)

    assert np.array_equal(group.cells.codes_of(rows, np.int64), codes[:, rows])
    assert np.array_equal(group.codes_at(rows, np.ones(50, int), places), codes[places, rows])
    counts = group.cells.add_up_densely(rows, np.zeros(50, int), 1, [1]).reshape(n_columns, -1)
    assert np.array_equal(counts, [np.bincount(own, minlength=len(numbers)) for own in codes])
