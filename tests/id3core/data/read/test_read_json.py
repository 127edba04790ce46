"""The layouts in which JSON holds a table."""

import json

import pandas as pd
import pytest
from saved_files import contents, reading, values

TABLE = pd.DataFrame({"age": [20, 31, 45, 52], "town": ["hill", None, "port", "hill"], "member": ["no", "yes"] * 2})
CELLS = contents(TABLE)
NAMES, ROWS = list(CELLS), [list(row) for row in zip(*CELLS.values(), strict=True)]
RECORDS = [dict(zip(NAMES, row, strict=True)) for row in ROWS]
FIELDS = [{"name": name, "type": "text"} for name in NAMES]


@pytest.mark.parametrize("orient", ["columns", "index", "split", "records"])
def test_pandas_layouts(orient):
    assert values(TABLE.to_json(orient=orient)) == CELLS


@pytest.mark.parametrize("orient", ["columns", "index", "table"])
def test_rows_with_names(orient):
    assert values(TABLE.set_axis(list("wxyz")).to_json(orient=orient)) == {"index": list("wxyz"), **CELLS}


@pytest.mark.parametrize(
    "value",
    [
        CELLS,
        [NAMES, *ROWS],
        [None, *RECORDS[:2], None, *RECORDS[2:]],
        {"fields": FIELDS, "data": ROWS},
        {"meta": {"view": {"columns": FIELDS}}, "data": ROWS},
        {"ok": True, "result": {"fields": FIELDS, "records": RECORDS}},
        {"fields": [*FIELDS, {"name": "spare"}, {"name": "other"}], "records": RECORDS},
        {"columns": [{"field": name} for name in NAMES], "rows": ROWS},
        {"columnHeaders": [{"columnName": name} for name in NAMES], "rows": ROWS},
        {"about": {"names": NAMES, "units": ["years", None, None]}, "rows": ROWS},
        {"tags": ["people", "towns", "clubs"], "data": [NAMES, *ROWS]},
        [{"page": 1, "pages": 1}, RECORDS],
    ],
)
def test_other_layouts(value):
    result = reading(json.dumps(value))
    assert contents(result.table) == CELLS
    assert not result.sheets


def test_rows_without_names():
    assert list(values(TABLE.to_json(orient="values")).values()) == list(CELLS.values())


def test_the_names_of_rows_are_not_those_of_columns():
    square = pd.DataFrame([[1, 2], [3, 4]], index=["first", "second"])
    assert values(square.to_json(orient="split")) == {"column_1": [1, 3], "column_2": [2, 4]}


@pytest.mark.parametrize("other", [[{"rel": "self"}], {name: cells[:2] for name, cells in CELLS.items()}])
def test_an_object_of_columns_is_a_table_beside_others(other):
    result = reading(json.dumps({"other": other, "people": CELLS}))
    assert contents(result.table) == CELLS
    assert sorted(result.sheets) == ["other", "people"]


def test_descriptions_that_outnumber_the_rows_are_still_no_table():
    assert values(json.dumps({"fields": FIELDS, "rows": RECORDS[:1]}))["age"] == [20]


def test_other_lists_are_sheets():
    text = json.dumps({"test": RECORDS[:1], "train": RECORDS})
    result = reading(text)
    assert (contents(result.table), result.sheets, result.options.sheet) == (CELLS, ["test", "train"], "train")
    assert "“test”" in result.notes[0]
    assert values(text, sheet="test")["age"] == [20]


@pytest.mark.parametrize("wrapped", ["```json\n{}\n```\n", "// from the shop\n{}"])
def test_a_code_fence_or_a_comment_around_it(wrapped):
    assert values(wrapped.format(json.dumps(RECORDS, indent=1))) == CELLS
