import numpy as np
import pandas as pd
import pytest
from awkward_tables import awkward_model, probes

import id3core

SUNNY = {"Outlook": "Sunny", "Temperature": "Cool", "Humidity": "High", "Wind": "Strong"}


@pytest.fixture
def model(tennis):
    return id3core.train(tennis, "PlayTennis")


def test_a_reason_in_words(model):
    prediction = model.explain(SUNNY)
    assert (prediction.label, prediction.probabilities, prediction.fallback) == ("No", {"No": 1, "Yes": 0}, False)
    assert prediction.reason.startswith("No, because Outlook = Sunny and Humidity = High. Of the 3 training rows")


def test_a_fill_is_named_only_where_it_was_used(model):
    reason = model.explain(SUNNY | {"Outlook": None, "Humidity": None}).reason
    assert "Outlook was empty, and was filled with Rain" in reason and "Humidity" not in reason


def test_a_fallback(model):
    prediction = model.explain(SUNNY | {"Humidity": "Dry"})
    assert (prediction.label, prediction.probability, prediction.fallback) == ("No", 0.6, True)
    assert "Where Outlook = Sunny, no training row had Humidity = Dry" in prediction.reason


def test_bad_rows(model, tennis):
    with pytest.raises(id3core.DataError, match="one row"):
        model.explain(tennis)
    with pytest.raises(id3core.DataError, match="'Wind'"):
        model.predict({"Outlook": "Overcast", "Humidity": "High"})


@pytest.mark.parametrize("seed", range(24))
def test_one_row_goes_where_it_goes_in_a_table(seed):
    model, table = awkward_model(seed)
    rows = probes(model, table, seed, n=30)
    nodes = model.fitted.route(rows).tolist()
    assert [model.fitted.route(row)[0] for row in rows.to_dict("records")] == nodes
    assert [model.fitted.route(row)[0] for _, row in rows.iterrows()] == nodes
    assert [model.explain(rows.iloc[[at]]).node for at in range(len(rows))] == nodes


def test_the_training_rows_differ_in_nothing():
    for seed in range(12):
        model, table = awkward_model(seed, post_prune=False)
        assert set(model.differences(table)["what differs"]) <= {"every cell is empty"}


def test_differences():
    table = pd.DataFrame({"plan": list("aabb"), "age": [1, 5, 1, 5], "same": "x", "y": list("pqrs")})
    model = id3core.train(table, "y", post_prune=False)
    rows = pd.DataFrame({"AGE": [0, 9, 8, np.nan], "plan": list("acdd"), "same": list("xxxz"), "y": list("ppzz")})
    assert model.differences(rows).to_numpy().tolist() == [
        ["plan", "new categories", "d, c", 3],
        ["age", "below the lowest training value, 1", "0", 1],
        ["age", "above the highest training value, 5", "9, 8", 2],
        ["age", "empty cells, where training had none", "filled with 3", 1],
        ["same", "new categories (the tree does not ask about this column)", "z", 1],
        ["y", "new classes, which the tree never predicts", "z", 2],
    ]
    broken = model.differences(pd.DataFrame({"tariff": ["a"], "age": ["old"]}))
    assert broken["what differs"].str[:7].tolist() == ["lacking", "cannot ", "lacking"]
    assert "tariff" in broken["examples"][0] and "old" in broken["examples"][1]
