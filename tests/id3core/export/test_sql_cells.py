"""The SQL gives the model's answer for a cell, or NULL. It never gives another."""

import unicodedata

import numpy as np
import pandas as pd
import pytest
from databases import engine  # noqa: F401
from routes import TABLE, as_texts, module_of
from saved_files import file
from untidy_files import CATEGORIES, LIMITED_IN_SQL, WRITERS

import id3core

# ruff: noqa: F811

LEVELS = range(0, 100, 3)
STRAYS = [
    *["2,500", "2.500", "-2.500", "0,125", "1,5", "12,34", "1234,567", "1,234.5", "1.234,5", "1.2.3", "5-", "--5"],
    *["(5)", "85%", "$5", "5 lb", "5m", "5M", "<5", ">=5", "5+", "e5", "5e", "1e1", "1-2", "1..5", "9t", "ab", "small"],
    *["31/01/2024", "01/02/2024", "2024-13-01", "2024-02-30", "0000-00-00", "2024-01-31 23:00-05:00", "2024-1-5"],
    *[
        "2h 50m",
        "9:75",
        "9:5",
        "1 day 02:00:00",
        "12:30 AM",
        "3:15 pm",
        "45:30",
        "75:30",
        "75:30.5",
        " 7\xa0",
        "\t7",
        "+7",
        "7.",
        "inf",
    ],
]


def file_of(name, cells=None):
    cells = [WRITERS[name](level) for level in LEVELS] if cells is None else cells
    return pd.DataFrame({"x": cells, "y": [f"class {at}" for at in range(len(cells))]}).to_csv(index=False)


def fine_model(text, **options):
    """Every training value has a leaf of its own, so that any misreading shows."""
    table = id3core.read_table(file(text), **options)
    return id3core.train(table, "y", features=["x"], binning="exact", post_prune=False), table


def answer_or_none(predict, cell):
    try:
        return predict({"x": cell})
    except ValueError:
        return None


@pytest.mark.slow
@pytest.mark.parametrize("name", WRITERS)
def test_each_style_is_read_from_text_and_after_the_engines_own_import(engine, name):
    text = file_of(name)
    model, table = fine_model(text)
    for rows in (as_texts(text), text):
        for found, right in zip(engine.predict(model, rows), model.predict(table).tolist(), strict=True):
            assert found == right or (found is None and name in LIMITED_IN_SQL)


@pytest.mark.parametrize("name", sorted(set(WRITERS) - CATEGORIES))
def test_a_cell_in_another_style_is_right_or_null(engine, name):
    model, _ = fine_model(file_of(name))
    cells = [*STRAYS, *(write(level) for write in WRITERS.values() for level in (7, 62))]
    in_python = module_of(model)["predict"]
    for cell, found in zip(cells, engine.predict(model, pd.DataFrame({"x": cells})), strict=True):
        right = answer_or_none(lambda row: model.predict(row).item(), cell)
        assert found in (right, None), cell
        assert answer_or_none(in_python, cell) in (right, None), cell


@pytest.mark.parametrize("words", [("No", "Yes"), ("F", "T"), ("false", "true"), ("NO", "yes")])
def test_words_that_an_import_makes_booleans(engine, words):
    model, _ = fine_model(file_of(None, [*words, "Not asked"]))
    assert engine.predict(model, file_of(None, words)) == ["class 0", "class 1"]
    flags = pd.DataFrame({"x": [False, True]})
    assert engine.predict(model, flags) == model.predict(flags).tolist() == ["class 0", "class 1"]


def test_a_boolean_that_could_be_two_values_is_null(engine):
    model, _ = fine_model(file_of(None, ["T", "Yes", "No"]))
    assert engine.predict(model, pd.DataFrame({"x": ["true", "false"]})) == [None, "class 2"]


@pytest.mark.parametrize("values", [["9:30", "10:30", "late"], ["1.5", "2.25", "other"]])
def test_a_category_that_was_stored_in_another_form_is_not_taken_for_a_new_one(engine, values):
    model, _ = fine_model(file_of(None, values), kinds={"x": "category"})
    assert engine.predict(model, pd.DataFrame({"x": ["10:30:00" if ":" in values[0] else "2.250"]})) == [None]


def check_right_or_null(engine, model, cells):
    """After the engine's own import of a file with just these cells. Gives how many were answered."""
    found, right = engine.predict(model, file_of(None, cells)), model.predict(pd.DataFrame({"x": cells})).tolist()
    assert [one or other for one, other in zip(found, right, strict=True)] == right
    return sum(map(bool, found))


@pytest.mark.parametrize("pattern", ["%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%m/%d/%Y", "%d/%m/%Y %I:%M:%S %p"])
def test_dates_that_an_import_may_put_in_another_order(engine, pattern):
    days = pd.date_range("2024-01-03", periods=40, freq="5D")
    cells = days.strftime(pattern)
    model, table = fine_model(file_of(None, cells))
    check_right_or_null(engine, model, cells[days.day <= 12])
    n_answered = check_right_or_null(engine, model, cells)
    if "%p" not in pattern:
        assert engine.predict(model, pd.DataFrame({"x": cells})) == table["y"].tolist()
        assert n_answered == (0 if engine.name == "duckdb" and "%y" in pattern else len(cells))
    assert engine.predict(model, pd.DataFrame({"x": days.astype(str)})) == table["y"].tolist()


def test_two_digits_of_a_year_mean_the_models_century(engine):
    cells = ["31/01/31", "31/01/99", "31/01/00", "31/01/30"]
    model, table = fine_model(file_of(None, cells), last_year=2030)
    assert engine.predict(model, pd.DataFrame({"x": cells})) == table["y"].tolist()


@pytest.mark.parametrize("trained", [[""], ["+02:00"], ["", "+02:00"]])
def test_an_import_that_moves_times_into_the_sessions_zone(engine, trained):
    def written(zones):
        hours = pd.date_range("2024-03-01", periods=96, freq="h")
        return [f"{hour}{zones[at % len(zones)]}" for at, hour in enumerate(hours)]

    text = pd.DataFrame({"x": written(trained), "y": ["early"] * 48 + ["late"] * 48}).to_csv(index=False)
    model = id3core.train(id3core.read_table(file(text)), "y", features=["x"], method="cart")
    with engine.away_from_utc():
        assert check_right_or_null(engine, model, written(trained)) >= 90 or len(trained) > 1
        for zone in ("", "-03:00"):
            check_right_or_null(engine, model, written([zone]))


def test_a_time_of_day_with_a_zone(engine):
    cells = [f"{hour:02}:30:00+02:00" for hour in range(20)]
    with engine.away_from_utc():
        check_right_or_null(engine, fine_model(file_of(None, cells))[0], cells)


@pytest.mark.parametrize(
    "cells", [["1.1", "1.10"], ["007", "7"], ["2D", "3D"], ["1E5", "2E3"], ["0x1F", "0x2A"], ["2024-01", "2024-02"]]
)
def test_categories_that_an_import_makes_numbers_or_dates(engine, cells):
    model, _ = fine_model(file_of(None, ["other", *cells]), kinds={"x": "category"})
    check_right_or_null(engine, model, cells)
    assert engine.predict(model, pd.DataFrame({"x": cells})) == ["class 1", "class 2"]


RESPELLINGS = [
    *[str.upper, str.swapcase, str.casefold, "{}.".format, "{}..".format, " {}\u200b".format, "0{}".format],
    lambda text: "".join(chr(ord(letter) + 0xFEE0) if "!" <= letter <= "~" else letter for letter in text),
    lambda text: unicodedata.normalize("NFKD", text),
    lambda text: text.replace(" ", "   "),
    lambda text: text.replace(" ", "\xa0").replace("-", "–"),
]


@pytest.mark.parametrize(
    ("values", "new"),
    [
        (["Monthly", "One year", "Pay-as-you-go"], ["Weekly", "Zürich", "n/a", "one"]),
        (["São Tomé", "Straße", "İzmir", "Нижний Новгород"], ["Lima", "сочи", "Izmir"]),
        (["北京", "ﾃﾞｰﾀ", "서울"], ["广州", "대구"]),
        (["0.5", "12", "True"], ["many"]),
        (["Aa", "aa", "a b", "a  b"], ["AA", "ab"]),
    ],
)
def test_a_known_category_in_other_characters_is_not_taken_for_a_new_one(engine, values, new):
    table = pd.DataFrame({"x": ["usual", "usual", *values], "y": ["fallback", "fallback", *values]})
    model = id3core.train(table, "y", features=["x"], post_prune=False)
    check_right_or_null(engine, model, [respelt(value) for value in values for respelt in RESPELLINGS])
    assert engine.predict(model, pd.DataFrame({"x": [*values, *new]})) == [*values, *["fallback"] * len(new)]


def test_a_stored_number_with_three_decimals_is_not_thousands(engine):
    model, _ = fine_model(file_of(None, ["0,5", "1,25", "1.100,5", "2.000,25"]))
    assert engine.predict(model, pd.DataFrame({"x": ["1.234", "-1.234"]})) == ["class 2", "class 0"]
    assert engine.predict(model, pd.DataFrame({"x": [1.234]})) == ["class 1"]


def test_a_four_byte_float_is_the_decimal_that_it_prints_as(engine):
    table = pd.DataFrame({"x": [0.1, 0.3, 0.4, 1234.562, 1234.564], "y": list("aabbc")})
    model = id3core.train(table, "y", cuts={"x": [0.3, 1234.563]}, post_prune=False)
    assert engine.predict(model, table.astype(str), {"x": "REAL"}) == list("aabbc")


def test_remarks_and_numbers_that_mark_a_gap(engine):
    cells = [*map(str, range(10, 50)), "ask the office", "-999"]
    text = pd.DataFrame({"x": cells, "y": ["low"] * 20 + ["high"] * 20 + ["gap"] * 2}).to_csv(index=False)
    model = id3core.train(id3core.read_table(file(text), missing=["-999"]), "y", method="cart", features=["x"])
    rows = pd.DataFrame({"x": ["not yet", "-999.00", "-99900", "12", "110 lb"]})
    assert engine.predict(model, rows) == ["gap", "gap", "low", "low", None]


def test_rows_keep_their_order_and_an_unreadable_one_has_no_details(engine):
    model = id3core.train(pd.DataFrame({"x": [0.25, 0.75], "y": ["a", "b"]}), "y")
    rows = pd.DataFrame({"x": [*map(str, np.random.default_rng(0).random(3000)), "many"]})
    found = engine(model, rows, details=True)
    assert [row[0] for row in found] == rows["x"].tolist()
    assert found[-1] == ("many", None, None, None, None)


@pytest.mark.parametrize("dialect", [None, "postgres"])
def test_each_column_is_cleaned_once_and_the_tree_reads_plainly(dialect):
    model = id3core.train(id3core.read_table("sample_data/churn.csv"), "churn", method="cart", max_leaves=30)
    cleaning, tree = model.to_sql(TABLE, dialect).split('"tenure" IS NULL THEN NULL')
    assert cleaning.count('AS "tenure text"') == 1
    assert 'WHEN "tenure" <= 12.5 THEN' in tree and "CAST" not in tree
    assert max(map(len, (cleaning + tree).splitlines())) <= 120
