import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from id3core.data.cells import kind_of, time_text, to_codes, to_numbers
from id3core.data.float32 import widened

SHORT = ["Yes", "No", "", "Unknown", "12345678", "é晴"]
RARE = ["123456789", "1234567890123456", "1234567890123456x", "No\0", "Yes ", *map(str, range(300))]


@pytest.mark.parametrize(
    "common", [SHORT, ["v0", "v1"], [""], ["Month-to-month", "Month-to-monty", "One"], ["class_0001", "class_0002"]]
)
@pytest.mark.parametrize("rare", [[], [None], [*RARE, None], ["v0\0"]])
def test_short_texts_get_the_codes_of_their_own_values(common, rare):
    random = np.random.default_rng(len(rare))
    cells = np.array(common, object)[random.integers(len(common), size=40_000)]
    cells[random.choice(len(cells), len(rare), replace=False)] = rare
    whole = pd.Series(cells, dtype="string[pyarrow]")
    for series in (whole, whole[7:], pd.concat([whole[:20_001], whole[5:]])):
        codes, values = to_codes(series)
        assert np.array([*values, None], object)[codes].tolist() == series.to_numpy(object, na_value=None).tolist()


def test_a_float32_is_the_decimal_that_it_prints_as():
    random = np.random.default_rng(0)
    every_size = random.integers(2**32, size=20_000, dtype=np.uint32).view(np.float32)
    typed = [random.normal(size=5000).round(places).astype(np.float32) for places in (1, 3, 9)]
    narrow = np.concatenate([every_size, *typed, np.float32([0, np.inf, 0.001, 1000, 0.3])])
    np.testing.assert_array_equal(widened(narrow), narrow.astype(str).astype(float))


@pytest.mark.parametrize(
    ("cells", "dtype", "kind", "number"),
    [
        ([2, 0.5], object, "number", 2),
        ([Decimal("0.1"), 3], object, "number", 0.1),
        ([Decimal("0.1")], pd.ArrowDtype(pa.decimal128(5, 2)), "number", 0.1),
        ([0.3], "Float32", "number", 0.3),
        ([0.3], "float[pyarrow]", "number", 0.3),
        ([7], "Int8", "number", 7),
        ([datetime.date(1970, 1, 2)], object, "date", 86_400e6),
        ([datetime.date(1970, 1, 2)], "date32[pyarrow]", "date", 86_400e6),
        (["1970-01-01 03:00+02:00"], "datetime64[ns, Europe/Athens]", "date", 3_600e6),
        (["1970Q2"], "period[Q]", "date", 90 * 86_400e6),
        ([datetime.time(0, 1)], object, "time", 60e6),
        ([datetime.time(0, 1)], "time64[us][pyarrow]", "time", 60e6),
        ([datetime.timedelta(days=-1, hours=23)], object, "time", -3_600e6),
        (["1 day"], "timedelta64[s]", "time", 86_400e6),
    ],
)
def test_a_column_counts_as_what_it_holds(cells, dtype, kind, number):
    series = pd.Series([None, *cells], dtype=dtype)
    assert kind_of(series) == kind
    np.testing.assert_array_equal(to_numbers(series, kind)[:2], [np.nan, number])


@pytest.mark.parametrize("cells", [["1", "2"], [True, False], [1, "x"], [1, True], [None, None]])
def test_text_flags_and_mixtures_are_categories(cells):
    assert kind_of(pd.Series(cells, dtype=object)) == "category"


def test_times_are_shown_as_times():
    seconds = (34_200, 93_910, -0.25)
    assert [time_text(second * 1e6) for second in seconds] == ["09:30", "26:05:10", "-00:00:00.25"]
