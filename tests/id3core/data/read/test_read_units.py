"""Units, percentages and remarks, in the training file and in a second one."""

import numpy as np
import pandas as pd
import pytest
from routes import in_python, reloaded
from saved_files import column, contents, file, reading, saved, workbook

import id3core
from id3core import DataError


def trained(cells):
    labels = ["low"] * (len(cells) // 2) + ["high"] * (len(cells) - len(cells) // 2)
    text = pd.DataFrame({"x": cells, "y": labels}).to_csv(index=False)
    table = reading(text).table
    return table, id3core.train(table, "y", features=["x"], bins=2)


def second(cells, like, **options):
    """The values, or None if the reader asks."""
    result = column(cells, like=like, **options)
    return None if result.questions else contents(result.table)["x"]


@pytest.mark.parametrize(
    ("training", "cells", "expected"),
    [
        (range(1, 100), ["85%", "100%", "1%", "40"], [85, 100, 1, 40]),
        (range(101), ["85%", "0.5%"], [85, 0.5]),
        (np.arange(101) / 100, ["85%", "1%", "0%", "0.4"], [0.85, 0.01, 0, 0.4]),
        (np.arange(25, 80) / 10, ["5%", "7.5%"], [5, 7.5]),
        (np.arange(50) / 10, ["3%"], None),
        (np.arange(10, 90) / 100, ["0.5%"], None),
        (np.arange(101) / 100, ["0.5%", "0.8%"], None),
    ],
)
def test_the_training_range_gives_percentages_their_scale(training, cells, expected):
    table, model = trained(list(training))
    for like in (table, model, reloaded(model)):
        assert second(cells, like) == expected
    if expected:
        rows = [{"x": cell} for cell in cells]
        answers = model.predict(pd.DataFrame({"x": expected})).tolist()
        assert model.predict(rows).tolist() == answers


def test_where_both_scales_fit_the_user_chooses():
    _, model = trained(np.arange(50) / 10)
    (question,) = column(["3%"], like=model).questions
    assert [second(["3%"], model, **question.answered(choice, {})) for choice in question.choices] == [[3], [0.03]]
    with pytest.raises(DataError, match="two scales"):
        id3core.read_table(file("x\n3%\n"), like=model)
    with pytest.raises(DataError, match="3%"):
        model.predict({"x": "3%"})


@pytest.mark.parametrize("seed", range(8))
def test_a_cell_is_read_the_same_beside_any_neighbours(seed):
    random = np.random.default_rng(seed)
    low, high = [(0, 100), (1, 99), (0.1, 0.9), (2, 30)][seed // 2]
    _, model = trained([f"{value:.2f}{'%' * (seed % 2)}" for value in np.linspace(low, high, 40)])
    pool = ["0", "0.05", "0.5", "1", "30", "0.5%", "1%", "85%"]
    readings = {cell: set() for cell in pool}
    for _ in range(25):
        cells = random.choice(pool, random.integers(1, 4)).tolist()
        for cell, value in zip(cells, second(cells, model) or (), strict=False):
            readings[cell].add(value)
    assert max(map(len, readings.values())) == 1


def test_a_workbook_that_shows_percentages_leaves_no_doubt():
    _, model = trained([f"{value}%" for value in range(101)])
    book = workbook(("Sheet", [[None, "x"], [None, 0.125], [None, 1], [None, 0.005]]))
    assert id3core.read(saved(book), like=model).questions
    for cell in book.active["B"][1:]:
        cell.number_format = "0.0%"
    assert id3core.read_table(saved(book), like=model).x.tolist() == [12.5, 100, 0.5]


@pytest.mark.parametrize("cells", [["110 lb"], ["50 kg", "60 kg", "110 lb"]])
def test_another_unit_is_refused(cells):
    table, model = trained([f"{value} kg" for value in range(40, 90)] + ["ask Ann"])
    for like in (table, model, reloaded(model)):
        with pytest.raises(DataError, match="“110 lb” is not in “kg”"):
            column(cells, like=like)
    with pytest.raises(DataError, match="110 lb"):
        model.predict({"x": "110 lb"})
    assert second(["50 Kgs", "60"], model) == [50, 60]


@pytest.mark.parametrize(
    ("form", "cells"),
    [
        ("{} min", ["90 seconds", "45 seconds", "3"]),
        ("{} kg", ["11 st 4 lb"]),
        ("2024-03-{:02}", ["2024 W12", "2024 W13"]),
        ("{}:30", ["0.5", "0.25"]),
    ],
)
def test_a_column_that_is_written_another_way_is_not_scored_as_gaps(form, cells):
    _, model = trained([form.format(number) for number in range(1, 23)])
    with pytest.raises(DataError, match="must hold"):
        model.predict(column(cells, like=model).table)


def test_another_unit_is_refused_when_the_file_was_read_without_the_model():
    _, model = trained([f"{value} kg" for value in range(40, 90)])
    with pytest.raises(DataError, match="are in lb"):
        model.predict(column([f"{value} lb" for value in range(90, 130)]).table)


@pytest.mark.parametrize("remark", ["ask Quillon", "Quillon, room 12 or 14", "12 says Quillon", "12 (per Quillon)"])
@pytest.mark.parametrize("form", ["{}", "${}", "2024-03-{:02}"])
def test_a_remark_is_a_gap_and_is_not_kept(remark, form):
    table, model = trained([*map(form.format, range(1, 29)), remark])
    assert table.x.isna().sum() == 1
    assert "Quillon" not in model.to_json() + model.to_python() + model.to_sql("t") + str(table.attrs)
    rows = [{"x": remark}, {"x": "some other words"}]
    assert reloaded(model).predict(rows).tolist() == in_python(model, rows) == [model.predict({"x": None}).item()] * 2


def test_an_answer_about_a_column_changes_only_that_column():
    born, hired = ["17/06/98", "25/12/47", "14/03/85", "16/12/62"], ["28/03/12", "20/03/24", "19/03/08", "15/03/21"]
    text = pd.DataFrame({"born": born, "hired": hired}).to_csv(index=False)
    (question,) = reading(text).questions
    tables = [reading(text, **question.answered(choice, {})).table for choice in question.choices]
    assert [table.born[1].year for table in tables] == [1947, 2047]
    assert [table.hired.dt.year.tolist() for table in tables] == [[2012, 2024, 2008, 2021]] * 2


@pytest.mark.parametrize(
    "text",
    [
        "price,rate\n750,1.234\n12.500,2.345\n3.000,3.456\n",
        "region,rate,n\nNA,NA,NA\nEU,high,2\nAPAC,low,3\n",
    ],
)
def test_answers_about_marks_and_markers_leave_other_columns_alone(text):
    first = reading(text)
    (question,) = first.questions
    for choice in question.choices:
        answered = reading(text, **question.answered(choice, {}))
        assert not answered.questions
        assert contents(answered.table)["rate"] == contents(first.table)["rate"]


def test_one_number_may_be_the_marker():
    assert contents(column([4, -999], missing=-999).table)["x"] == [4, None]


@pytest.mark.parametrize(
    "option", [{"missing": {"x": [4]}}, {"kinds": "category"}, {"delimiter": 9}, {"encoding": 1252}, {"sheet": 1.5}]
)
def test_an_option_of_the_wrong_type_is_named(option):
    with pytest.raises(DataError, match=next(iter(option))):
        reading("x,y\n4,a\n", **option)


@pytest.mark.parametrize(("mark", "advice"), [(",", "."), (".", ",")])
def test_the_advice_for_pandas_thousands_works(mark, advice):
    text = f"x;y\n1{mark}234;a\n5{mark}678;b\n"
    with pytest.raises(DataError, match=f"decimal='[{advice}]'"):
        reading(text, thousands=mark)
    assert reading(text, decimal=advice).table.x.tolist() == [1234, 5678]
