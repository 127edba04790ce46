import numpy as np
import pandas as pd
import pytest

import id3core
from id3core.data.columns import Column


def test_every_way_to_hold_text_gives_the_same_answers():
    model = id3core.train(pd.DataFrame({"word": ["red", "red", "blue", "green"], "y": list("aabc")}), "y")
    words = np.array(["red", "blue", "".join(["bl", "ue"]), "green", "new", "", None, np.nan], object)
    picked = np.random.default_rng(0).integers(len(words), size=40_000)
    shared = pd.Series(words[picked], dtype=object)
    for cells in (shared, shared.astype("string"), shared.astype("string").astype(object), shared.astype("category")):
        scored = model.score_rows(pd.DataFrame({"word": cells}).iloc[::2])
        assert scored["prediction"].tolist() == np.array(list("abbcaaaa"))[picked[::2]].tolist()
        assert scored["fallback"].tolist() == (picked[::2] == 4).tolist()


def test_empty_text_is_a_category_where_training_had_it():
    model = id3core.train(pd.DataFrame({"word": ["red", "red", ""], "y": list("aab")}), "y")
    assert model.predict([{"word": ""}, {"word": None}]).tolist() == ["b", "a"]


@pytest.mark.parametrize(
    ("cell", "label"),
    [("2024-01-01", "a"), ("2024-01-01T01:00+01:00", "a"), ("2024-01-01T00:00-01:00", "b"), (" 2024-01-02 ", "b")],
)
def test_dates_as_text_alone_and_in_a_table(cell, label):
    table = pd.DataFrame({"day": pd.to_datetime(["2024-01-01", "2024-01-02"]), "y": ["a", "b"]})
    model = id3core.train(table, "y", features=["day"])
    assert [*model.predict({"day": cell}), *model.predict([{"day": cell}] * 2)] == [label] * 3


def test_text_among_numbers_is_named():
    model = id3core.train(pd.DataFrame({"x": [1.5, 2.5], "y": ["a", "b"]}), "y")
    for rows in ({"x": "many"}, [{"x": 1}, {"x": "many"}]):
        with pytest.raises(id3core.DataError, match=r"'x' must hold numbers.*many"):
            model.predict(rows)


@pytest.mark.parametrize("scale", [1e-320, 1e-290, 1e-9, 1, 1e15, 1e290, 5e307])
@pytest.mark.parametrize("power", [1, 9])
def test_many_cuts_bin_as_a_binary_search_does(scale, power):
    random = np.random.default_rng(0)
    numbers = random.uniform(-1, 1, 70_000) ** power * 3 * scale
    cuts = np.unique(numbers[:254])
    numbers = np.r_[numbers, np.nextafter(cuts, np.inf), np.nextafter(cuts, -np.inf), -np.inf, np.inf, 1e308, np.nan]
    codes = Column("x", "number", "threshold", None, 0, cuts=tuple(cuts)).encode_numbers(numbers)
    assert codes.tolist() == [*cuts.searchsorted(numbers[:-1]), len(cuts) + 1]
