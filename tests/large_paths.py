"""Making small tables take the paths that growth and routing keep for large ones."""

from id3core import threads
from id3core.learn import encode, target
from id3core.learn.count import cells, column_groups, subtraction, tally
from id3core.learn.grow import grower, partition, scheduling
from id3core.learn.split import groupings
from id3core.tree import routing


def take_every_table_for_large(monkeypatch, few_dense_tables):
    for module, name, value in [
        (scheduling, "BLOCK_SIZE", 200),
        (grower, "ROWS_IN_A_ROUND", 0),
        (cells, "CELLS_AT_ONCE", 32),
        (groupings, "SUMS_AT_ONCE", 40),
        (tally, "MANY_SEGMENTS", 0),
        (encode, "MANY_ROWS", 0),
        (column_groups, "SMALL_TABLE", 0),
        (column_groups, "LARGEST_DENSE_TABLE", 100 if few_dense_tables else 2**22),
        (partition, "SLOTS_WORTH_A_TABLE", 0 if few_dense_tables else 32),
        (subtraction, "CELLS_WORTH_KEEPING", 0),
        (subtraction, "ROWS_AT_ONCE", 9),
        (target, "FEWEST_ROWS", 0),
        (routing, "LARGEST_TABLE", 0),
        (routing, "ROWS_AT_ONCE", 16),
        (threads, "ROWS_WORTH_THREADS", 0),
    ]:
        monkeypatch.setattr(module, name, value)
