"""A conversion loses nothing, and what is ambiguous is asked."""

import datetime
import pickle
import random

import pandas as pd
import pytest
from saved_files import cells_as_read, column, contents, file, reading, saved, values, workbook

import id3core
from id3core.data.frames import schema_of
from id3core.data.read import read_table
from id3core.errors import DataWarning

AMOUNTS = random.Random(0).sample(range(20, 990), 30)


def answers(cells, **options):
    """The column under each choice of its one question. The first choice is how it was read meanwhile."""
    (question,) = column(cells, **options).questions
    answered = [column(cells, **question.answered(choice, options)) for choice in question.choices]
    assert not any(result.questions for result in answered)
    read_as = [contents(result.table)["x"] for result in answered]
    assert question.required or read_as[0] == cells_as_read(cells, **options)
    return read_as


@pytest.mark.parametrize(
    "form",
    [
        *(
            "{} кг",
            "{}元",
            "{}명",
            "{} лв.",
            "{} ₫",
            "{} m²",
            "{} µg/L",
            "{} Jahre",
            "{} ريال",
            "{}★",
            "{} km/h",
            '{}"',
        ),
        *(
            "₦{}",
            "R$ {}",
            "S/ {}",
            "Rp {}",
            "Rs. {}",
            "KSh {}",
            "CHF {}.00",
            "R{}",
            "RM{}.00",
            "~{}",
            "${}/h",
            "{},00 zł",
        ),
    ],
)
def test_any_shared_sign_or_word_is_a_unit(form):
    result = column([form.format(amount) for amount in AMOUNTS])
    assert result.table.x.tolist() == AMOUNTS
    assert not result.questions and not result.losses


@pytest.mark.parametrize("form", ["{} zł", "USD {}", "{} kg"])
def test_a_few_repeating_amounts_are_numbers(form):
    assert cells_as_read([form.format(amount) for amount in (20, 35, 90)] * 9) == [20, 35, 90] * 9


def test_round_prices_that_all_have_a_point_are_asked_about():
    prices = [2500, 19_990, 7000, 120_000]
    cells = [f"{price / 1000:.3f}" for price in prices]
    assert answers([f"$ {cell}" for cell in cells], delimiter=",")[0] == prices
    assert answers(cells, delimiter=",")[1] == prices


def test_a_unit_may_have_a_plural():
    assert cells_as_read(["1 año", *(f"{n} años" for n in range(2, 30))]) == list(range(1, 30))


def test_a_sign_on_some_cells_is_dropped():
    assert cells_as_read([f"{amount}{'†' * (amount % 3 == 0)}" for amount in AMOUNTS]) == AMOUNTS


@pytest.mark.parametrize(
    "cells",
    [
        [f"D{n}" for n in range(1, 15)],
        [f"P {n % 15 + 1}" for n in range(45)],
        [f"ID{amount + 1000}" for amount in AMOUNTS],
        [f"ID-{amount * 10}" for amount in AMOUNTS],
        [f"E{amount / 10}" for amount in AMOUNTS],
        [f"{amount}.jpg" for amount in AMOUNTS],
        ["3G", "4G", "5G"] * 5,
        [f"ID-{amount:04}" for amount in AMOUNTS],
        [f"#{1000 + n}" for n in range(30)],
        [f"customer {amount}" for amount in AMOUNTS],
        [f"{amount}-{chr(65 + amount % 26)}X" for amount in AMOUNTS],
        ["A11", "A12", "A13", "A14"] * 5,
        ["1st", "2nd", "3rd"] * 5,
        ["<=30", "31..40", ">40"] * 5,
        ["<18", "18", "19", ">19"] * 5,
        ["16:9", "16:10", "4:3"] * 5,
        ["1", "2", "1,2", "1,2,3", "2,3", "3"] * 5,
    ],
    ids=lambda cells: cells[0],
)
def test_codes_and_labels_stay_text_and_ask_nothing(cells):
    result = column(cells)
    assert contents(result.table)["x"] == cells and not result.questions


@pytest.mark.parametrize(("low", "high"), [("<20", ">990"), ("< 20", "> 990"), ("≤19", "1000+"), ("<0,5", ">=2000")])
def test_a_bound_is_a_low_or_high_value(low, high):
    result = column([low, high, "20", "990", *map(str, AMOUNTS)])
    lowest, highest, *others = result.table.x
    assert lowest < min(others) and highest > max(others)
    assert not result.losses and not result.questions


def test_cells_that_would_become_one_number():
    versions = ["3.1", "3.9", "3.10", "3.11"] * 3
    assert answers(versions, delimiter=",") == [versions, [3.1, 3.9, 3.1, 3.11] * 3]
    typed = ["0.5", "0.50", "2.25"]
    assert answers(typed) == [[0.5, 0.5, 2.25], typed]
    starred = ["7*", "7", *map(str, AMOUNTS)]
    assert answers(starred) == [[7, 7, *AMOUNTS], starred]


def test_cells_that_fit_another_reading():
    ticked = ["1", "2", "3", "1,3", "1,2", "2,3"]
    assert answers(ticked) == [ticked, [1, 2, 3, 1.3, 1.2, 2.3]]
    assert answers(["1", "2", "3,1", "2,3", "1,2"])[0][2] == "3,1"
    assert answers(["1.5", "2,5", "3.5"])[0] == [1.5, 2.5, 3.5]
    assert answers(["3 juta", "4 juta", "5 juta", *map(str, AMOUNTS)])[0] == [3, 4, 5, *AMOUNTS]


@pytest.mark.parametrize("beside", ["a", "4.5"])
def test_points_between_thousands(beside):
    text = "x,other\n" + "".join(f"{cell},{beside}\n" for cell in ("750", "12.500", "3.000", "900"))
    with pytest.warns(DataWarning, match=r"{'decimal': ','}} \(“12.500” is 12500\)"):
        assert read_table(file(text)).x.tolist() == [750, 12_500, 3000, 900]
    assert values(text, decimal=".")["x"] == [750, 12.5, 3, 900]


@pytest.mark.parametrize(
    "cells",
    [
        ["1.500", "2.250", "12.000"],
        ["0", "1.234", "5.678", "2.345", "7.891"],
        ["1", "1.0", "2.50", "3.25"],
        ["12", "1.125", "40"],
        ["1,3", "1,7", "2,3", "2,7", "3", "2"],
        ["1,5", "2,5", "5", "3"],
        ["1500", "1.5K", "2K", "900"],
    ],
    ids=str,
)
def test_ordinary_numbers_ask_nothing(cells):
    result = column(cells)
    assert result.table.x.dtype.kind in "if" and not result.questions


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["08:05", "17:30", "NA"], ["08:05:00", "17:30:00", None]),
        (["8:05 AM", "12:10 a.m.", "5:30:15 PM"], ["08:05:00", "00:10:00", "17:30:15"]),
        (["26:05:10", "-0:30:00"], ["26:05:10", "-00:30:00"]),
        (["59:30", "1:02:10"], ["00:59:30", "01:02:10"]),
        (["1:02.5", "0:58.25"], ["00:01:02.5", "00:00:58.25"]),
    ],
)
def test_times_and_durations(cells, expected):
    assert cells_as_read(cells) == [text and pd.Timedelta(text) for text in expected]


def test_times_in_a_workbook():
    rows = [[datetime.time(8, 5), datetime.timedelta(hours=26)], [datetime.time(17, 30), datetime.timedelta(minutes=9)]]
    table = read_table(saved(workbook(("Data", [["at", "took"], *rows]))))
    assert contents(table) == values("at,took\n08:05,26:00\n17:30,0:09\n")


def years(dates):
    return [date.year for date in dates]


def written(*years):
    return [f"25/03/{year % 100:02}" for year in years]


def test_two_digit_years_lie_close_together():
    now = datetime.date.today().year
    born, due = [now - 80, now - 50, now - 20], [now - 2, now + 1, now + 20]
    assert list(map(years, answers(written(*born)))) == [born, [now + 20, now - 50, now - 20]]
    assert years(answers(written(*due))[0]) == due
    assert not column(written(now - 60, now - 3)).questions


def test_a_second_file_keeps_the_training_files_century():
    training = column(["1931-03-25", "1975-03-25"]).table
    result = column(written(1935, 1945), like=training)
    assert years(result.table.x) == [1935, 1945] and not result.questions


@pytest.mark.parametrize("others", [("EU", "AS"), ("EU", "EU"), ("EMEA", "LATAM")])
def test_a_marker_that_looks_like_the_other_values(others):
    text = "region,age\nNA,30\n{},NA\n{},41\n".format(*others)
    result = reading(text)
    assert contents(result.table) == {"region": ["NA", *others], "age": [30, None, 41]}
    (question,) = result.questions
    answered = [values(text, **question.answered(choice, {})) for choice in question.choices]
    assert answered == [contents(result.table), {"region": [None, *others], "age": [30, None, 41]}]
    assert values("region,age\nNA,NA\n", like=result.table) == {"region": ["NA"], "age": [None]}


@pytest.mark.parametrize("others", [("YES", "NO"), ("M", "F"), ("MALE", "FEMALE"), ("north", "south")])
def test_a_marker_among_words_is_a_gap(others):
    result = reading("word,age\nNA,30\n{},NA\n{},41\n".format(*others))
    assert contents(result.table)["word"] == [None, *others] and not result.questions


def test_a_second_file_starts_from_the_first_ones_answers():
    first = reading("ciudad;peso\nŁ;1.500\nb;2.250\n".encode("cp1250"), encoding="cp1250", decimal=",").table
    second = reading("ciudad;peso\nŁ;3.125\n".encode("cp1250"), like=first)
    assert contents(second.table) == {"ciudad": ["Ł"], "peso": [3125]} and not second.questions


def test_a_currency_in_letters_needs_no_other_evidence():
    prices = [696, 701, 455, 318]
    assert values("".join(f"Rs. {price},a\n" for price in prices))["column_1"] == prices


def test_percentages_score_alike_from_text_and_workbooks():
    rows = [(share, "yes" if share > 40 else "no") for share in range(3, 90, 2)]
    text = file("share,buys\n" + "".join(f"{share}%,{buys}\n" for share, buys in rows))
    book = saved(workbook(("Data", [["share", "buys"], *([share / 100, buys] for share, buys in rows)])))
    for training, other in ((text, book), (book, text)):
        model = id3core.train(read_table(training), "buys", bins=10)
        assert model.accuracy(read_table(other, like=model)) == model.accuracy(read_table(training)) > 0.9


def test_the_schema_holds_each_rule_and_a_reading_can_be_pickled():
    result = pickle.loads(pickle.dumps(column(["Rp 1.250.000", "Rp 75.000", "Rp 9.000"])))
    rule = schema_of(result.table)["x"]
    assert (rule.kind, rule.unit, rule.decimal) == ("number", "Rp", ",")


def test_durations_in_words_are_times_and_one_amount_is_a_number():
    cells = ["2h 50m", "19h", "5m", "1 hr 5 min", "9h30", "PT7M14S", "1 hour, 2 minutes", "3m 20s"]
    seconds = [10_200, 68_400, 300, 3_900, 34_200, 434, 3_720, 200]
    assert column(cells).table["x"].dt.total_seconds().tolist() == seconds
    assert cells_as_read([f"{amount} min" for amount in AMOUNTS]) == AMOUNTS


def test_version_ten_does_not_come_before_version_nine_in_silence():
    cells = ["3.8", "3.9", "3.10", "3.11"]
    assert answers(cells) == [cells, [3.8, 3.9, 3.1, 3.11]]
