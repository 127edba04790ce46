import datetime

import numpy as np
import pyarrow as pa
import pytest

from id3core.data import written
from id3core.data.matching import match_labels, match_values
from id3core.data.schema import Field
from id3core.data.texts import read_texts


@pytest.mark.parametrize(
    ("text", "rule", "number"),
    [
        ("1,234.5", {}, 1234.5),
        ("19.500", {"decimal": ","}, 19500),
        ("2,5", {}, 2.5),
        ("1 234,5", {"decimal": ","}, 1234.5),
        ("12,34,567", {}, 1234567),
        ("−3e-2", {}, -0.03),
        ("($1,200)", {"unit": "$"}, -1200),
        ("-$5", {"unit": "$"}, -5),
        ("5-", {}, -5),
        ("Rp. 2.745.000,-", {"decimal": ",", "unit": "Rp."}, 2745000),
        ("₹420/-", {"unit": "₹"}, 420),
        ("CHF 5.–", {"unit": "CHF"}, 5),
        ("٦٥٧٫٥", {}, 657.5),
        ("$ -", {"unit": "$"}, 0),
        ("Rs.500", {"unit": "Rs."}, 500),
        ("40 m²", {"unit": "m2"}, 40),
        ("3 Kgs", {"unit": "kg"}, 3),
        ("3 Tagen", {"unit": "Tag"}, 3),
        ("3 kWh", {"unit": "kW"}, None),
        ("3 mi", {"unit": "min"}, None),
        ("3 mmHg", {"unit": "mm"}, None),
        ("$1.1K", {"unit": "$"}, 1100),
        ("300 K", {"unit": "K"}, 300),
        ("300 K", {"unit": "°C"}, None),
        ("5 M", {"unit": "m"}, None),
        ("5M", {"unit": "USD"}, 5_000_000),
        ("7%", {"unit": "%"}, 7),
        ("7%", {}, 0.07),
        ("7%", {"unit": None}, 7),
        ("<5", {}, 4.995),
        (">0", {}, 0.001),
        ("≤5", {}, 5),
        ("60+", {}, 60),
        ("'-5 kg", {"unit": "kg"}, -5),
        ("-Inf", {}, -np.inf),
        *((text, {"unit": "kg"}, None) for text in ("5 lb", "V57", "1.2.3", "12E345", "1-2", "1.-2.", "many", "")),
    ],
)
def test_numbers(text, rule, number):
    assert written.number(text, **rule) == number


@pytest.mark.parametrize(
    ("text", "rule", "moment"),
    [
        ("2024-01-31T10:00+02:00", {}, "2024-01-31 08:00"),
        ("31/01/2024 1:05 PM -0130", {}, "2024-01-31 14:35"),
        ("01/02/2024", {"day_first": True}, "2024-02-01"),
        ("01/02/47", {"day_first": False, "last_year": 2026}, "1947-01-02"),
        ("Tue, 3rd Sept 2024", {}, "2024-09-03"),
        ("030201", {"date_format": "%y%m%d"}, "2003-02-01"),
        ("20240131", {}, "2024-01-31"),
        ("45322.5", {}, "2024-01-31 12:00"),
        *((text, {}, None) for text in ("01/02/2024", "2023-02-29", "12", "soon")),
    ],
)
def test_dates(text, rule, moment):
    assert written.date(text, **rule) == (moment and np.datetime64(moment, "us").astype(float))


def test_times():
    texts = ["9:30", "12:05 am", "26:05:10", "1:02.5", "-1 days +23:00:00", str(datetime.timedelta(2, 1))]
    assert [written.time(text) / 1e6 for text in texts] == [34_200, 300, 93_910, 62.5, -3600, 172_801]
    assert (written.time("45:30", minutes_first=True), written.time("9:75")) == (2730e6, None)


NUMBER_PIECES = [["", "", "-", "+", "(", "<", " "], ["", "$", "$ ", "e"], ["1", "12", "999", "0", "1,234", "1.234", ""]]
NUMBER_PIECES += [["", ".5", ",5", " 000", "'000", "e3", "e999", "."], ["", "", "$", " kg", "%", "K", ")", "-", "NA"]]
DATE_PIECES = [["2024-01-31", "01/02/2024", "31.12.99", "3 Mar 2024", "2024-02-30", "45322", "NA", "", " 2024-01-31"]]
DATE_PIECES += [["", " 10:00", "T23:59:59.5", " 1:05 pm", ", 7:00", "T10"], ["", "", "Z", "+02:00", " UTC"]]


@pytest.mark.parametrize(
    "field",
    [
        *(Field("x", "number", ("999",), mark, unit) for mark in ".," for unit in ("", "$", "kg", "%", "e", None)),
        *(Field("x", "date", ("2024-01-31",), day_first=order) for order in (None, True, False)),
    ],
)
def test_many_texts_read_as_each_does_alone(field):
    def alone(text):
        try:
            return field.quantities.read(text)
        except ValueError:
            return np.nan

    random = np.random.default_rng(0)
    pieces = NUMBER_PIECES if field.kind == "number" else DATE_PIECES
    mixed = [None, *("".join(random.choice(some) for some in pieces) for _ in range(1500))]
    for texts in (mixed, ["2024-01-31", "2024-02-01 10:00:00.5", None] * 30):
        np.testing.assert_array_equal(read_texts(field, pa.array(texts)), list(map(alone, texts)))


@pytest.mark.parametrize(
    ("known", "incoming", "found"),
    [
        (["<=50K", "Never married"], [" <=50k.", "never\xa0 married", "Married"], [0, 1, -1]),
        (["FALSE", "TRUE"], [True, "false", 1, 0.0], [1, 0, 1, 0]),
        (["AA", "Aa", "B"], ["aa", "b", "Aa "], [-1, -1, 1]),
        (["007", "1.50"], [7, "7.0", 1.5], [0, 0, 1]),
        (["1.1", "1.10", "2"], ["1.10", "1.100", 2.0], [1, -1, 2]),
        (["+ve", "-ve"], ["'-ve", "ve", "?"], [1, -1, -1]),
    ],
)
def test_a_difference_is_forgiven_unless_it_tells_known_values_apart(known, incoming, found):
    assert match_values(known, incoming) == found


def test_names_match_whatever_their_case_spaces_and_underscores():
    labels = ["\ufeffID", "Monthly Charge", "A", "B "]
    assert match_labels(["id", "monthly_charge", "a", "A", "b", "B"], labels) == {
        "id": "\ufeffID",
        "monthly_charge": "Monthly Charge",
        "A": "A",
    }
