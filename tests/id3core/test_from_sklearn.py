import numpy as np
import pandas as pd
import pytest
from awkward_tables import seeds
from databases import engine  # noqa: F401
from routes import module_of, reloaded
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingRegressor, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn_trees import edge_rows, fitted_case

import id3core

pytestmark = pytest.mark.filterwarnings("ignore:Found unknown categories")
CITIES = pd.DataFrame({"city": ["Paris", "Paris", "Rome", "Oslo", "Lima"]})
IS_PARIS = pd.Series(["yes", "yes", "no", "no", "no"], name="buys")


@pytest.fixture(scope="module")
def iris():
    data = load_iris(as_frame=True)
    return data.data, pd.Series(data.target_names[data.target], name="species")


def imported(steps, X, y):
    estimator = make_pipeline(*steps, DecisionTreeClassifier(random_state=0)).fit(X, y)
    return id3core.from_sklearn(estimator, X, y)


@pytest.mark.parametrize("seed", seeds(4, 30))
def test_the_model_the_saved_model_and_the_python_give_its_answers(seed):
    estimator, X, y, answers = fitted_case(seed)
    model = id3core.from_sklearn(estimator, X, y)
    for rows in (X, edge_rows(estimator, model, X, seed)):
        expected, shares = answers(rows)
        in_python = list(map(module_of(model)["answer"], rows.to_dict("records")))
        assert [answer.prediction for answer in in_python] == expected
        for one in (model, reloaded(model)):
            assert one.predict(rows).tolist() == expected
            if shares is not None:
                assert one.predict_proba(rows).to_numpy() == pytest.approx(shares, abs=1e-8)
        if shares is not None:
            assert [answer.probability for answer in in_python] == pytest.approx(shares.max(axis=1), abs=1e-8)


@pytest.mark.parametrize("seed", seeds(2, 8))
def test_the_sql_gives_its_answers(engine, seed):  # noqa: F811
    estimator, X, y, answers = fitted_case(seed)
    model = id3core.from_sklearn(estimator, X, y)
    rows = edge_rows(estimator, model, X, seed).astype({"size": object} if "size" in X else {})
    expected, shares = answers(rows)
    found = [row[rows.shape[1] :] for row in engine(model, rows, details=True)]
    if shares is None:
        assert [float(row[0]) for row in found] == pytest.approx(expected, rel=1e-15)
    else:
        assert [row[0] for row in found] == expected
        assert [float(row[1]) for row in found] == pytest.approx(shares.max(axis=1), abs=1e-6)


@pytest.mark.parametrize("sparse_output", [True, False])
def test_a_one_hot_split_is_in_the_users_own_words(sparse_output):
    model = imported([OneHotEncoder(sparse_output=sparse_output)], CITIES, IS_PARIS)
    assert model.rules()["if"].tolist() == ["city is not Paris", "city = Paris"]
    assert model.predict({"city": "Quito"}).item() == "no"
    assert "\"city\" <> 'Paris'" in model.to_sql("t") and 'row["city"] != "Paris"' in model.to_python()


def test_an_ordinal_encoders_order_is_kept_and_a_new_category_is_a_fallback():
    sizes = ["tiny", "small", "medium", "large", "huge"]
    model = imported([OrdinalEncoder(categories=[sizes])], pd.DataFrame({"size": sizes}), list("aaabb"))
    assert model.rules()["if"].tolist() == ["size is tiny through medium", "size is large or huge"]
    assert model.explain({"size": "vast"}).fallback


def test_cuts_read_as_short_numbers_and_the_words_are_true_on_them(iris):
    X, y = iris[0][["petal length (cm)"]].set_axis(["petal"], axis=1), iris[1]
    tree = DecisionTreeClassifier(max_leaf_nodes=3).fit(X, y)
    model = id3core.from_sklearn(tree, X, y)
    assert model.rules()["if"].tolist() == ["petal < 2.45", "2.45 ≤ petal ≤ 4.75", "petal > 4.75"]
    on_cuts = pd.DataFrame({"petal": [2.45, 4.75]})
    assert model.predict(on_cuts).tolist() == tree.predict(on_cuts).tolist() == ["versicolor"] * 2


def test_class_weights_leave_the_counts_as_rows(iris):
    tree = DecisionTreeClassifier(class_weight={"setosa": 5}, max_depth=2).fit(*iris)
    model = id3core.from_sklearn(tree, *iris)
    assert model.fitted.tree.counts[0].tolist() == [50, 50, 50]
    assert model.predict_proba(iris[0]).to_numpy() == pytest.approx(tree.predict_proba(iris[0]))


def test_a_number_that_an_imputer_takes_for_a_gap():
    X = pd.DataFrame({"age": [-1, 20, 30, 60, 70, 80]})
    model = imported([SimpleImputer(missing_values=-1)], X, list("baabbb"))
    for one in (model, reloaded(model)):
        assert one.predict(pd.DataFrame({"age": [-1, -2]})).tolist() == ["b", "a"]


@pytest.mark.parametrize("held", [np.asarray, sparse.csr_matrix, np.ndarray.tolist])
def test_a_table_without_names(iris, held):
    X, y = iris[0].to_numpy(), iris[1].to_numpy()
    tree = DecisionTreeClassifier().fit(held(X), y)
    model = id3core.from_sklearn(tree, held(X), y)
    assert (model.target, model.fitted.schema.features) == ("target", ("x0", "x1", "x2", "x3"))
    assert model.predict(X).tolist() == tree.predict(X).tolist()


def test_trees_of_boosting_and_a_single_leaf(iris):
    X, y = iris[0].iloc[:, :3], iris[0].iloc[:, 3]
    stump = AdaBoostClassifier(n_estimators=3).fit(X, iris[1]).estimators_[2]
    assert id3core.from_sklearn(stump, X, iris[1]).predict(X).tolist() == stump.predict(X.to_numpy()).tolist()
    boosted = GradientBoostingRegressor(n_estimators=2, loss="huber").fit(X, y).estimators_[1, 0]
    for tree in (boosted, DecisionTreeRegressor(min_samples_split=999).fit(X.to_numpy(), y)):
        assert reloaded(id3core.from_sklearn(tree, X, y)).predict(X).tolist() == tree.predict(X.to_numpy()).tolist()


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_it_draws_explains_and_exports_like_any_other(seed, tmp_path):
    estimator, X, y, _ = fitted_case(seed)
    model, table = id3core.from_sklearn(estimator, X, y), X.assign(y=y)
    assert "scikit-learn" in model.to_html(test=table)
    assert model.explain(X.iloc[0]).reason and model.to_text() and model.to_dot()
    assert len(model.rules(test=table)) == model.n_leaves
    assert model.importances().sum() == pytest.approx(1)
    assert model.differences(table).empty
    assert id3core.score(model, table).n_rows == len(table)
    model.to_excel(tmp_path / "tree.xlsx")


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([StandardScaler()], r"step 'standardscaler' \(StandardScaler\) cannot be carried over"),
        ([make_column_transformer((FunctionTransformer(np.log), [0]))], "step 'functiontransformer'"),
        ([make_column_transformer((StandardScaler(), [0]), remainder="passthrough")], "step 'standardscaler'"),
    ],
)
def test_a_step_that_cannot_be_carried_over_is_named(iris, steps, message):
    with pytest.raises(id3core.DataError, match=message):
        imported(steps, *iris)


def test_other_refusals(iris):
    X, y = iris
    tree = DecisionTreeClassifier().fit(X, y)
    cases = {
        r"Give one of its trees": (RandomForestClassifier(2).fit(X, y), X, y),
        r"'logisticregression'.*not one decision tree": (make_pipeline(LogisticRegression()), X, y),
        r"must be fitted first": (DecisionTreeClassifier(), X, y),
        r"'onehotencoder'.*must be fitted first": (make_pipeline(OneHotEncoder(), tree), X, y),
        r"2 targets": (DecisionTreeRegressor().fit(X, X.iloc[:, :2]), X, y),
        r"X lacks columns.*petal width": (tree, X.iloc[:, :3], y),
        r"one value for each of the 150 rows": (tree, X, y[:10]),
        r"y has 'SETOSA'": (tree, X, y.str.upper()),
        r"does not take this X": (tree, X.assign(**{X.columns[0]: "long"}), y),
    }
    for message, arguments in cases.items():
        with pytest.raises(id3core.DataError, match=message):
            id3core.from_sklearn(*arguments)


def test_encoded_dates_are_refused_with_their_own_remedy():
    X = pd.DataFrame({"day": pd.to_datetime(["2024-01-01", "2024-01-02"] * 2)})
    with pytest.raises(id3core.DataError, match="'day' holds encoded dates"):
        imported([OneHotEncoder()], X, list("ab") * 2)


def test_none_and_nan_that_an_encoder_tells_apart_are_refused():
    X = pd.DataFrame({"city": pd.Series(["Paris", None, np.nan] * 2, dtype=object)})
    with pytest.raises(id3core.DataError, match="'city'"):
        imported([OneHotEncoder()], X, list("aba") * 2)
