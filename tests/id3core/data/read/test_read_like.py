"""A second file, read like the training table."""

import pandas as pd
import pytest
from saved_files import contents, reading, values

import id3core
from id3core.errors import DataError

TRAINING = "monthly_fee,code,gene,income\n1.5,1,AA,<=50K\nNA,2,BB,>50K\n3,1,AA,>50K\n4,2,BB,<=50K\n"
ROW = {"monthly_fee": [2], "code": ["1"], "gene": ["AA"], "income": ["<=50K"]}


@pytest.fixture(params=["table", "model"])
def like(request):
    table = reading(TRAINING, kinds={"code": "category"}).table
    table.attrs["target"] = "income"
    return table if request.param == "table" else id3core.train(table, target="income")


@pytest.mark.parametrize(
    "text",
    [
        "monthly_fee,code,gene,income\n2,1,AA,<=50K\n",
        " INCOME ;Gene;code;Monthly Fee\n<=50k.;AA;1.0;2,0\n",
        "2,1.0,AA,<=50K.\n",
        "|1x3 Cross validator\n2 1 aa <=50K\n",
    ],
)
def test_names_and_values_become_the_training_tables(text, like):
    assert values(text, like=like) == ROW


def test_respelling_is_noted_and_cells_stay(like):
    result = reading("CODE,income\n1.0,<=50K.\n", like=like)
    assert any("“<=50K.” as “<=50K”" in note for note in result.notes)
    assert contents(result.cells()) == {"CODE": ["1.0"], "income": ["<=50K."]}


def test_units_over_a_single_row(like):
    assert values("monthly_fee,code,gene,income\nEUR,,,\n2,1,AA,<=50K\n", like=like) == ROW


def test_the_training_names_outrank_a_second_row_of_words():
    rows = "170,60\n171,61\n180,70\n"
    training = reading("height,weight\n" + rows).table
    assert values("height,weight\ninches,pounds\n" + rows, like=training) == contents(training)


def test_codes_that_a_spreadsheet_stripped_of_their_zeros():
    training = reading("code,y\n007,a\n010,b\n120,a\n").table
    assert values("code\n7\n10\n120\n8\n", like=training) == {"code": ["007", "010", "120", "8"]}


def test_by_position(like):
    assert values("2,1,AA\n", like=like) == {name: ROW[name] for name in list(ROW)[:3]}
    assert values("k9,2,1,AA,<=50K\n", like=like) == {"extra_1": ["k9"], **ROW}
    assert values(",1,AA,\n,2,BB,\n", like=like)["gene"] == ["AA", "BB"]
    with pytest.raises(DataError, match="no header and 2 columns"):
        reading("2,1\n", like=like)


def test_kinds_and_markers_are_the_training_tables(like):
    result = reading("gene,monthly_fee,note\nNA,unknown,x\nAB,007,y\nAA,,z\n", like=like)
    assert contents(result.table) == {"gene": [None, "AB", "AA"], "monthly_fee": [None, 7, None], "note": list("xyz")}
    assert "unknown" in result.losses[0]


def test_no_row_of_data_is_dropped(like):
    text = "gene,monthly_fee,code\n,unknown,\nAA,1,1\nBB,2,2\nAA,3,1\nAA,4,1\nnew kind of gene here,,\n"
    assert len(reading(text, like=like).table) == 6


def test_a_known_value_is_not_a_marker():
    like = reading("region,n\nNA,1\nEU,2\nEU,3\n").table
    assert values("region,n\nNA,NA\nEU,2\n", like=like) == {"region": ["NA", "EU"], "n": [None, 2]}


def test_the_order_of_day_and_month_carries_over():
    like = reading("day,n\n25/01/2024,1\n").table
    assert values("day,n\n01/02/2024,1\n45322,2\n", like=like)["day"] == list(
        pd.to_datetime(["2024-02-01", "2024-01-31"])
    )


def test_labels_come_back_in_their_own_type():
    for labels, text in (([0, 1], "0.0\n2,1"), ([False, True], "FALSE\n2,true")):
        model = id3core.train(pd.DataFrame({"x": [1, 2] * 3, "y": labels * 3}), target="y")
        table = reading(f"x,y\n1,{text}\n", like=model).table
        assert table.y.tolist() == labels
        assert model.accuracy(table) == 1


def test_a_header_when_training_had_none():
    like = reading("1,a\n2,a\n").table
    assert values("size,kind\n3,a\n4,a\n", like=like) == {"column_1": [3, 4], "column_2": ["a", "a"]}


APRIL, MARCH = pd.Timestamp("2024-04-03"), pd.Timestamp("2024-03-04")
# Training's cells, an ambiguous cell, a neighbour that contradicts training, and the cell's value without and with it.
CONFLICTS = [
    (["25/01/2024", "26/01/2024"], "03/04/2024", "01/25/2024", APRIL, MARCH),
    (["1.5", "2000.25"], "1,234", "2,5", 1234, 1.234),
    (["1,5", "2000,25"], "1.234", "2.5", 1234, 1.234),
    (["10:15", "30:45"], "45:30", "1:02:10", pd.Timedelta("45:30:00"), pd.Timedelta("00:45:30")),
]


def with_cells(*cells):
    return "x;n\n" + "".join(f"{cell};1\n" for cell in cells)


@pytest.mark.parametrize(("trained", "cell", "neighbour", "as_trained", "as_shown"), CONFLICTS)
def test_a_neighbour_never_changes_a_cell_in_silence(trained, cell, neighbour, as_trained, as_shown):
    like = reading(with_cells(*trained)).table
    alone = reading(with_cells(cell), like=like)
    assert (alone.table.x[0], alone.questions) == (as_trained, [])
    assert not reading(with_cells(neighbour), like=like).questions

    beside = reading(with_cells(cell, neighbour), like=like)
    (question,) = beside.questions
    assert beside.table.x[0] == as_shown
    for choice, value in zip(question.choices, (as_shown, as_trained), strict=True):
        answered = reading(with_cells(cell, neighbour), like=like, **question.answered(choice, {}))
        assert (answered.table.x[0], answered.questions) == (value, [])


def test_another_delimiter_does_not_change_the_decimal_mark_in_silence():
    like = reading(with_cells("1,5", "2.000,25")).table
    assert [question.option for question in reading("x,n\n1.234,1\n", like=like).questions] == ["decimal"]
    assert not reading("x,n\n1.234,1\n", like=like, decimal=".").questions


def test_each_column_keeps_the_order_of_dates_that_it_had_in_training():
    like = reading("sent,paid\n25/01/2024,01/26/2024\n").table
    second = reading("sent,paid\n25/01/2024,03/04/2024\n", like=like)
    assert (second.table.paid[0], second.questions) == (MARCH, [])
