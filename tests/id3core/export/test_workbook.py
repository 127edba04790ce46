import io
import tempfile
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pytest
from explorer_cases import HOSTILE_TEXTS
from python_calamine import CalamineWorkbook

from id3core.errors import DataError
from id3core.export import workbook
from id3core.export.workbook import to_xlsx


def cells(content):
    return (
        CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )


@pytest.mark.parametrize("dtype", [object, "str", "category"])
def test_text_stays_text(dtype):
    content = to_xlsx(pd.DataFrame({"=1+1": pd.Series(HOSTILE_TEXTS, dtype=dtype)}))
    assert cells(content) == [[text] for text in ["=1+1", *HOSTILE_TEXTS]]
    sheet = openpyxl.load_workbook(io.BytesIO(content)).active
    assert {(cell.data_type, cell.hyperlink) for cell in sheet["A"]} == {("s", None)}


@pytest.mark.parametrize(
    ("value", "read"),
    [
        (7, 7),
        (np.float32(0.3), 0.3),
        (True, True),
        (Decimal("1.25"), 1.25),
        (pd.Timestamp("2024-02-29 13:05"), datetime(2024, 2, 29, 13, 5)),
        (date(2024, 2, 29), date(2024, 2, 29)),
        (time(13, 5), time(13, 5)),
        (timedelta(hours=30), timedelta(hours=30)),
        (1234567890123456789, "1234567890123456789"),
        (np.inf, "inf"),
        (date(1850, 1, 1), "1850-01-01"),
        (datetime(2024, 1, 1, tzinfo=UTC), "2024-01-01 00:00:00+00:00"),
        *((gap, "") for gap in (None, np.nan, pd.NA, pd.NaT)),
    ],
)
def test_a_value_keeps_its_kind_unless_a_spreadsheet_would_change_it(value, read):
    assert cells(to_xlsx(pd.DataFrame({"a": [value], "b": [1]})))[1] == [read, 1]


def test_no_row_touches_the_disk(monkeypatch):
    monkeypatch.delattr(tempfile, "mkstemp")
    assert cells(to_xlsx(pd.DataFrame({"a": ["private"]}))) == [["a"], ["private"]]


def test_what_would_not_fit_is_refused_and_not_cut_short(monkeypatch):
    with pytest.raises(DataError, match=r"row 3, column 1 .* CSV"):
        to_xlsx(pd.DataFrame({"a": ["short", "x" * 40_000]}))
    monkeypatch.setattr(workbook, "MAX_CELLS", 3)
    with pytest.raises(DataError, match=r"4 cells.* CSV"):
        to_xlsx(pd.DataFrame({"a": [1, 2], "b": [3, 4]}))
