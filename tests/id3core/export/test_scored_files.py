import codecs
import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

import id3core
from id3core.export.scored_file import scored_file
from id3core.export.spreadsheet import to_csv


def cells_of(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_rows_keep_their_order_cells_and_names(tennis):
    model = id3core.train(tennis, "PlayTennis")
    rows = tennis.iloc[[5, 0, 0], ::-1].assign(Outlook=["Rain", "Fog", None], Prediction="mine", prediction_2=0)
    scored = model.score_rows(rows)
    assert scored[rows.columns].equals(rows)
    assert scored.iloc[:, -5:].astype(object).to_dict("list") == {
        "prediction_3": ["No", "Yes", "Yes"],
        "probability": [1, 9 / 14, 1],
        "rule": [2, None, 3],
        "fallback": [False, True, False],
        "reason": ["Outlook = Rain and Wind = Strong", "no branch for this Outlook", "Outlook = Rain and Wind = Weak"],
    }
    assert model.score_rows(rows.head(0)).shape == (0, scored.shape[1])


def test_cells_stand_in_for_the_rows(tennis):
    model, cells = id3core.train(tennis, "PlayTennis"), pd.DataFrame({"as typed": ["007", " x "]})
    assert model.score_rows(tennis.tail(2), cells).iloc[:, :2].to_numpy().tolist() == [["007", "Yes"], [" x ", "No"]]
    with pytest.raises(id3core.DataError, match="same rows"):
        model.score_rows(tennis, cells)


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_formulas_stay_text_and_numbers_stay_numbers(dtype):
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "-1e", "＝1", '=HYPERLINK("a","b")', "-1\n+A1"]
    harmless = ["-5", "+5", "-1,5", "-1,234.50", "-1e-3", "-5 %", "-$5", "-5 €", "-", "a=b", "2024-01-31", "<=50K"]
    written = cells_of(to_csv(pd.DataFrame({"=name": pd.Series(formulas + harmless, dtype=dtype)})))
    assert written == [["'=name"], *(["'" + text] for text in formulas), *([text] for text in harmless)]


def test_every_kind_of_column():
    frame = pd.DataFrame(
        {
            "float": [-0.1, np.nan],
            "int": pd.array([-(2**62), None], "Int64"),
            "bool": [True, False],
            "day": pd.to_datetime(["2024-01-31", None]),
            "mixed": [1, True],
            "tuple": [(1, 2), None],
            "none": [None, None],
            7: pd.Categorical([-1, None]),
        }
    )
    assert to_csv(frame).decode().split("\r\n") == [
        "float,int,bool,day,mixed,tuple,none,7",
        '-0.1,-4611686018427387904,True,2024-01-31,1,"(1, 2)",,-1',
        ",,False,,True,,,",
        "",
    ]


@pytest.mark.parametrize("seed", range(10))
def test_text_comes_back_unchanged(seed, monkeypatch):
    monkeypatch.setattr("id3core.export.spreadsheet.ROWS_AT_ONCE", 7)
    random = np.random.default_rng(seed)
    letters = list("ab ,;\"\n'晴")
    rows = [["".join(random.choice(letters, random.integers(4))) for _ in range(1 + seed % 3)] for _ in range(30)]
    assert cells_of(to_csv(pd.DataFrame(rows, dtype="string")))[1:] == rows


def test_excel_is_told_the_encoding_when_it_matters():
    assert to_csv(pd.DataFrame({"a": ["é"]})).startswith(codecs.BOM_UTF8)
    assert to_csv(pd.DataFrame({"ID": [1]})).startswith(codecs.BOM_UTF8)
    assert to_csv(pd.DataFrame({"a": [], "b": []})) == b"a,b\r\n"


def test_a_scored_workbook_shows_the_cells_as_they_were():
    text = "x,card,version,price\n1,4111111111111111,1.10,1.10\n2,,1.1,2.25\n3,5500005555555559,2.0,30.00\n"
    model = id3core.train(pd.DataFrame({"x": [1, 3], "y": ["a", "b"]}), "y")
    reading = id3core.read(io.BytesIO(text.encode()), like=model)
    content = scored_file(model.score_rows(reading.table, reading.cells()), reading, "xlsx")
    x, card, version, price, *_ = openpyxl.load_workbook(io.BytesIO(content)).active.iter_cols(min_row=2)
    assert [cell.value for cell in x] == [1, 2, 3]
    assert [cell.value or None for cell in card] == ["4111111111111111", None, "5500005555555559"]
    assert [cell.value for cell in version] == ["1.10", 1.1, 2]
    assert [(cell.value, cell.number_format) for cell in price] == [(1.1, "0.00"), (2.25, "General"), (30, "0.00")]


def test_long_codes_that_a_gap_made_floats_are_written_as_text():
    content = id3core.to_xlsx(pd.DataFrame({"card": [4111111111111111, None]}))
    assert openpyxl.load_workbook(io.BytesIO(content)).active["A2"].value == "4111111111111111"


def test_an_amount_is_scored_with_its_spread():
    table = pd.DataFrame({"x": list("aabb"), "price": [10.0, 12.0, 30.0, 30.0]})
    model = id3core.train(table, "price", target_kind="amount", post_prune=False)
    scored = model.score_rows(pd.DataFrame({"x": ["a", "new"]}))
    assert scored.columns.tolist() == ["x", "prediction", "spread", "rule", "fallback", "reason"]
    assert scored[["prediction", "fallback"]].to_numpy().tolist() == [[11, False], [20.5, True]]
    assert scored["spread"][0] == 1
    assert model.differences(table).empty
