import numpy as np
import pandas as pd
import pytest

import id3core


def customers(n, seed, rates=(0.15, 0.85)):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.integers(8, size=(n, 5)), columns=["a", "b", "c", "d", "real"])
    return table.assign(y=np.where(random.random(n) < np.where(table["real"] < 4, *rates), "yes", "no"))


def test_held_out_rows_see_through_overfitted_splits():
    model = id3core.train(customers(600, 0), "y", post_prune=False)
    shares = model.importances(customers(2000, 1))
    assert model.importances()["real"] < 0.6
    assert shares.index[0] == "real" and shares["real"] > 0.9
    assert shares.is_monotonic_decreasing and shares.sum() == pytest.approx(1)


def test_a_tree_whose_leaves_all_answer_alike_has_them_too():
    model = id3core.train(customers(2000, 0, (0.02, 0.3)), "y", post_prune=False, max_depth=1)
    assert set(model.predict(rows := customers(1000, 1, (0.02, 0.3)))) == {"no"}
    assert model.importances(rows).to_dict() == {"real": 1, "a": 0, "b": 0, "c": 0, "d": 0}


def test_a_row_counts_by_its_weight():
    table = pd.DataFrame([(a, b, a * 2 + b, 1) for a in (0, 1) for b in (0, 1)] * 5, columns=["a", "b", "y", "w"])
    model = id3core.train(table, "y", weights="w")
    assert model.importances(table)["a"] == pytest.approx(0.5, abs=0.02)
    assert model.importances(table.assign(w=table["a"])).to_dict() == {"b": 1, "a": 0}
