import pickle

import numpy as np
import pandas as pd
import pytest

import id3core

pytest.importorskip("sklearn")
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

from id3core.sklearn import ID3Classifier


def test_scikit_learns_own_checks():
    check_estimator(ID3Classifier(), on_skip=None)
    check_dataframe_column_names_consistency("ID3Classifier", ID3Classifier())


def test_is_the_library_with_its_defaults(tennis):
    assert id3core.Settings(**ID3Classifier().get_params()) == id3core.Settings()
    features = tennis.drop(columns="PlayTennis")
    estimator = pickle.loads(pickle.dumps(ID3Classifier().fit(features, tennis["PlayTennis"])))
    assert estimator.model_.to_text() == id3core.train(tennis, "PlayTennis").to_text()
    assert estimator.score(features, tennis["PlayTennis"]) == 1
    assert (estimator.feature_importances_ > 0).tolist() == [False, True, False, True, True]
    assert "PlayTennis" not in features


def test_in_a_search_on_text_and_gaps():
    table = pd.DataFrame({"x": [*range(39), None], "word": ["a", None] * 20})
    search = GridSearchCV(make_pipeline(ID3Classifier()), {"id3classifier__max_depth": [0, 2]}, cv=2)
    table = table.sample(frac=1, random_state=0)
    assert search.fit(table, table["x"] > 19).best_params_ == {"id3classifier__max_depth": 2}


def test_lists_keep_their_numbers_and_take_positions():
    rows = [[1, "a", 2.5], [2, "b", 3.5], [3, "a", 4.5]] * 2
    model = ID3Classifier(categorical=[0]).fit(rows, [5, 7, 9] * 2).model_
    assert [column.kind for column in model.columns] == ["category", "category", "number"]
    assert model.rules()["if"].tolist() == ["x0 = 1", "x0 = 2", "x0 = 3"]


def test_weights_by_class():
    estimator = ID3Classifier(class_weight={"rare": 6}).fit(np.zeros((4, 1)), ["common"] * 3 + ["rare"])
    assert estimator.predict([[0]]).tolist() == ["rare"]
    assert estimator.predict_proba([[0]])[0] == pytest.approx([1 / 3, 2 / 3])
