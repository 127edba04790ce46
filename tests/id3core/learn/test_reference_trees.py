import json

import numpy as np
import pandas as pd
import pytest

import id3core


@pytest.mark.parametrize("row", range(24))
def test_expected_trees(shared_data, row):
    suite = shared_data / "suite"
    expected = pd.read_csv(suite / "expected_trees.csv").iloc[row]
    table = pd.read_csv(suite / f"{expected['set']}.csv", dtype=str, keep_default_na=False, na_values=[""])
    fold = np.array(list(json.loads((suite / "folds.json").read_text())[expected["set"]]), dtype=int)
    model = id3core.train(table[fold >= 3], "class", pre_prune=expected.pre_prune, post_prune=expected.post_prune)
    test = table[fold < 3]
    found = (model.n_nodes, model.n_leaves, model.depth, (model.predict(test) == test["class"]).sum(), len(test))
    assert found == tuple(expected[["nodes", "leaves", "depth", "test_right", "test_rows"]])


@pytest.mark.parametrize("row", range(27))
def test_c45_has_the_leaves_and_nodes_of_j48(shared_data, row):
    suite = shared_data / "suite"
    expected = pd.read_csv(suite / "expected_c45.csv").iloc[row]
    categorical = [*json.loads((suite / "manifest.json").read_text())[expected["set"]]["categorical"], "class"]
    kinds = dict.fromkeys(categorical, str)
    table = pd.read_csv(suite / f"{expected['set']}.csv", dtype=kinds, keep_default_na=False, na_values=[""])
    model = id3core.train(table, "class", method="c4.5")
    assert (model.n_leaves, model.n_nodes) == (expected["leaves"], expected["nodes"])
