"""Sums and other tables under the table."""

import warnings

import pytest
from saved_files import contents, reading, saved, values, workbook

import id3core

BELOW = {
    "a wider table": [["fit", "estimate", "error", "t", "p", "low", "high"], *[["size", 1, 2, 3, 4, 5, 6]] * 6],
    "a table of numbers": [["Residuals"], [], ["row", "fitted", "residual"], *[[at, 2.5, 0.5] for at in range(12)]],
    "summaries": [["Mean", 4.5, 7], ["SD", 1.5, 2]],
    "one sum": [["Entropy of the table", 0.94]],
    "sums to the side": [[None, None, None, None, "gain", 0.25], [None, None, None, None, "ratio", 0.1]],
}


def table_of(n_rows):
    return [["town", "size", "stops"], *([["hill", "port"][at % 2], 40 + at * 7 % 50, at % 4] for at in range(n_rows))]


def as_text(rows):
    width = max(map(len, rows))
    padded = ([*row, *[None] * (width - len(row))] for row in rows)
    return "".join(",".join("" if cell is None else str(cell) for cell in row) + "\n" for row in padded)


@pytest.mark.parametrize("n_rows", [10, 250])
@pytest.mark.parametrize("below", BELOW)
def test_the_first_table_is_the_data(below, n_rows):
    rows = [["Deliveries"], [], *table_of(n_rows), [], [], *BELOW[below]]
    for data in (as_text(rows), saved(workbook(("Sheet", rows))).getvalue()):
        result = reading(data)
        assert contents(result.table) == values(as_text(table_of(n_rows)))
        assert not result.losses


@pytest.mark.parametrize("odd_row", [["port", "unknown", 2], ["lake", 50, 1], ["town", "size", "stops"]])
def test_more_of_the_table_after_an_empty_row_is_kept(odd_row):
    rows = table_of(30)
    for at in (10, 31):
        table = reading(as_text([*rows[:at], [], odd_row, *rows[at:]])).table
        assert len(table) == 30 + (odd_row != rows[0])


def test_a_small_table_above_a_long_one_only_describes_it():
    above = [["sensor", "gain", "offset"], *([f"s{at}", 2, 0.5] for at in range(5)), []]
    assert values(as_text([*above, *table_of(100)])) == values(as_text(table_of(100)))


def test_joined_files_with_units_are_one_table():
    header, *rows = table_of(30)
    part = [header, [None, "kg", "km"], *rows]
    assert reading(as_text([*part, [], *part])).table["size"].count() == 60


def test_skipping_many_rows_gives_a_warning():
    below = [["shop", "width", "height"], *table_of(80)[1:]]
    result = reading(as_text([*table_of(60), [], *below]))
    assert len(result.table) == 60 and "rows 63, 64" in result.losses[0]


@pytest.mark.parametrize(("n_filled", "left_out"), [(3, ["sum", "figure"]), (12, [])])
def test_sums_beside_the_table_are_left_out_of_the_tree(n_filled, left_out):
    beside = [["sum", "figure"], *([["gain", "ratio"][at % 2], at / 7] for at in range(n_filled)), *[[]] * 12]
    table = reading(as_text([[*row, None, *more] for row, more in zip(table_of(12), beside, strict=False)])).table
    with warnings.catch_warnings(action="ignore"):
        used = [column.name for column in id3core.train(table, "town").fitted.columns]
    assert [name for name in ("sum", "figure") if name not in used] == left_out
