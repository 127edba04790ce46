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
    ],
)
def test_other_layouts(value):
    result = reading(json.dumps(value))
    assert contents(result.table) == CELLS
    assert not result.sheets


def test_rows_without_names():
    assert list(values(TABLE.to_json(orient="values")).values()) == list(CELLS.values())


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
