import pickle

import numpy as np
import pandas as pd
import pytest
from random_tables import random_table

import id3core
from id3core.settings import METHODS

pytest.importorskip("sklearn")
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.ensemble import AdaBoostClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

from id3core.sklearn import ID3Classifier, ID3Regressor


@pytest.mark.slow
@pytest.mark.parametrize(
    "estimator",
    [
        *(ID3Classifier(method=method) for method in METHODS),
        *(ID3Regressor(method=method) for method in ("id3", "cart", "chaid")),
    ],
    ids=repr,
)
def test_scikit_learns_own_checks(estimator):
    check_estimator(estimator, on_skip=None)
    check_dataframe_column_names_consistency(type(estimator).__name__, estimator)


def test_boosting_our_stump_does_as_well_as_boosting_scikit_learns():
    X, y = make_classification(1200, n_features=8, n_informative=5, random_state=0)
    stumps = ID3Classifier(method="cart", max_depth=1), DecisionTreeClassifier(max_depth=1)
    boosted = [AdaBoostClassifier(stump, n_estimators=20, random_state=0).fit(X[:400], y[:400]) for stump in stumps]
    ours, theirs = (one.score(X[400:], y[400:]) for one in boosted)
    assert ours == pytest.approx(theirs, abs=0.01)
    assert ours > stumps[0].fit(X[:400], y[:400]).score(X[400:], y[400:])


@pytest.mark.parametrize("share", [0, 0.05])
def test_the_regressor_gives_scikit_learns_tree_also_for_whole_amounts(share):
    chance = np.random.default_rng(0)
    X = chance.normal(size=(300, 3)).astype(np.float32)
    y = (3 * X[:, 0] + X[:, 1] ** 2).round().clip(-4, 4).astype(int)
    limits = {"max_depth": 3, "min_weight_fraction_leaf": share}
    ours, theirs = ID3Regressor(method="cart", **limits).fit(X, y), DecisionTreeRegressor(**limits).fit(X, y)
    assert ours.predict(X) == pytest.approx(theirs.predict(X))
    assert (ours.get_depth(), ours.get_n_leaves()) == (theirs.get_depth(), theirs.get_n_leaves())


@pytest.mark.parametrize("estimator", [ID3Classifier, ID3Regressor])
def test_scikit_learns_words_are_answered_with_ours(estimator):
    with pytest.raises(id3core.DataError, match="Use seed"):
        estimator(random_state=0)
    with pytest.raises(id3core.DataError, match="Use leaf_price"):
        estimator().set_params(ccp_alpha=0.1)


def test_a_parameter_without_effect_names_its_switch():
    with pytest.warns(id3core.DataWarning, match="leaf_price has no effect without post_prune=True"):
        ID3Classifier(method="cart", leaf_price=1).fit([[0], [1]], [0, 1])


def test_is_the_library_with_its_defaults(tennis):
    features = tennis.drop(columns="PlayTennis")
    estimator = pickle.loads(pickle.dumps(ID3Classifier().fit(features, tennis["PlayTennis"])))
    assert estimator.model_.to_text() == id3core.train(tennis, "PlayTennis").to_text()
    assert estimator.model_.settings == id3core.Settings()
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
    assert [column.kind for column in model.fitted.columns] == ["category", "category", "number"]
    assert model.rules()["if"].tolist() == ["x0 = 1", "x0 = 2", "x0 = 3"]


def test_a_mask_is_not_taken_for_the_positions_0_and_1():
    with pytest.raises(id3core.DataError, match="mask"):
        ID3Classifier(categorical=[False, False, True]).fit([[1, 2, 3], [4, 5, 6]], ["a", "b"])


def test_weights_by_class():
    estimator = ID3Classifier(class_weight={"rare": 6}).fit(np.zeros((4, 1)), ["common"] * 3 + ["rare"])
    assert estimator.predict([[0]]).tolist() == ["rare"]
    assert estimator.predict_proba([[0]])[0] == pytest.approx([1 / 3, 2 / 3])


def test_weights_by_class_are_part_of_the_model():
    rows, labels = np.zeros((4, 1)), ["common"] * 3 + ["rare"]
    light, heavy = (ID3Classifier(class_weight={"rare": weight}).fit(rows, labels).model_ for weight in (2, 6))
    assert heavy.settings.changed() == {"class_weight": {"rare": 6}}
    assert light.fitted.fingerprint != heavy.fitted.fingerprint


@pytest.mark.parametrize("method", METHODS)
def test_a_method_sets_the_others_unless_they_are_given(tennis, method):
    features, labels = tennis.drop(columns=["Day", "PlayTennis"]), tennis["PlayTennis"]
    estimator = clone(ID3Classifier(missing="fill", max_depth=None).set_params(method=method))
    assert estimator.fit(features, labels).model_.settings == id3core.Settings(
        method=method, missing="fill", max_depth=None
    )


@pytest.mark.parametrize("seed", range(5))
def test_a_sample_weight_counts_as_copies(seed):
    table = random_table(seed)
    features, weights = table.drop(columns="y"), np.random.default_rng(seed).integers(4, size=len(table))
    weights[table["y"] == "c0"] = 0
    copies = table.loc[table.index.repeat(weights)]
    estimator = ID3Classifier(features=list(features))
    weighted = clone(estimator).fit(features, table["y"], sample_weight=weights)
    copied = clone(estimator).fit(copies.drop(columns="y"), copies["y"])
    assert weighted.predict(features).tolist() == copied.predict(features).tolist()
    shares = pd.DataFrame(weighted.predict_proba(features), columns=weighted.classes_)
    assert shares[copied.classes_].to_numpy() == pytest.approx(copied.predict_proba(features))
