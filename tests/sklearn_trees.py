"""Seeded scikit-learn trees and pipelines with their tables, and rows that probe their edges."""

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeClassifier, ExtraTreeRegressor

N_ROWS = 120
NUMBERS = ["length", "count", "wide", "narrow"]
CATEGORIES = ["city", "size", "code"]
CITIES = ["Paris", "Rome", "O'Fallon", "Zürich", "New York", "Oslo"]


def _pick(random, options):
    return options[random.integers(len(options))]


def _table(random, with_gaps):
    table = pd.DataFrame(
        {
            "length": random.normal(5, 2, N_ROWS).round(1),
            "count": random.integers(6, size=N_ROWS),
            "wide": random.normal(size=N_ROWS) * 10.0 ** random.integers(-3, 12),
            "narrow": random.random(N_ROWS).astype(np.float32),
            "flag": random.random(N_ROWS) < 0.5,
            "city": random.choice(CITIES, N_ROWS, p=[0.3, 0.3, 0.2, 0.14, 0.03, 0.03]),
            "size": pd.Categorical(random.choice(["small", "medium", "large"], N_ROWS)),
            "code": random.choice([3, 7, 20], N_ROWS),
        }
    )
    signal = table["length"] + table["count"] + 3 * (table["city"] == "Paris") + random.normal(0, 2, N_ROWS)
    for name in ("length", "city", "code") if with_gaps else ():
        is_gap = random.random(N_ROWS) < _pick(random, [0, 0.2])
        table[name] = table[name].mask(is_gap)
        signal += 3 * is_gap
    return table, signal


def _encoder(random):
    rare = _pick(random, [{}, {}, {"min_frequency": 8}])
    one_hot = {"drop": _pick(random, [None, "first"]), "sparse_output": False, **rare}
    return _pick(
        random,
        [
            OneHotEncoder(**one_hot),
            OneHotEncoder(handle_unknown="ignore", **one_hot),
            OneHotEncoder(handle_unknown="infrequent_if_exist", **one_hot),
            OrdinalEncoder(),
            OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=_pick(random, [-1, np.nan]), **rare),
        ],
    )


def _preparation(random):
    strategy = _pick(random, ["mean", "median", "constant"])
    numbers = _pick(random, ["passthrough", SimpleImputer(strategy=strategy, add_indicator=random.random() < 0.5)])
    filling = _pick(random, ["passthrough", SimpleImputer(strategy="most_frequent")])
    parts = [
        ("numbers", numbers, NUMBERS),
        ("words", make_pipeline(filling, _encoder(random)), CATEGORIES[:2]),
        ("codes", _encoder(random), CATEGORIES[2:]),
    ]
    return ColumnTransformer(parts, remainder=_pick(random, ["passthrough", "drop"]))


def _learner(random, is_amount):
    limits = {"max_depth": _pick(random, [3, 7, None]), "random_state": 0, "min_samples_leaf": _pick(random, [1, 3])}
    if is_amount:
        criterion = _pick(random, ["squared_error", "squared_error", "absolute_error"])
        kind = _pick(random, [DecisionTreeRegressor, ExtraTreeRegressor, RandomForestRegressor])
        return kind(criterion=criterion, **limits)
    class_weight = _pick(random, [None, "balanced"])
    kind = _pick(random, [DecisionTreeClassifier, DecisionTreeClassifier, ExtraTreeClassifier, RandomForestClassifier])
    return kind(criterion=_pick(random, ["gini", "entropy"]), class_weight=class_weight, **limits)


def fitted_case(seed):
    """An estimator, its X and y, and a function that gives its answers for a table."""
    random = np.random.default_rng(seed)
    X, signal = _table(random, with_gaps=seed % 4 > 0)
    is_amount = seed % 3 == 2
    labels = _pick(random, [["no", "yes"], [3, 1, 2], [False, True], ["a", "b", "c", "d"]])
    y = signal * 1000 if is_amount else pd.Series(labels).take(pd.qcut(signal**2, len(labels), labels=False))
    y = pd.Series(y.to_numpy(), name="y")
    steps = [("prepare", _preparation(random))] if seed % 5 else []
    X = X if steps else X.drop(columns=["city", "size"])
    learner = _learner(random, is_amount)
    is_forest = hasattr(learner, "n_estimators")
    weights = _pick(random, [None, None, random.integers(1, 4, N_ROWS), random.random(N_ROWS) + 0.1])
    whole = Pipeline([*steps, ("tree", learner.set_params(n_estimators=2) if is_forest else learner)])
    whole.fit(X, y, tree__sample_weight=weights)
    tree = learner.estimators_[1] if is_forest else learner
    estimator = Pipeline([*steps, ("tree", tree)]) if steps else tree

    def answers(rows):
        """The predictions, and the probabilities of a classifier."""
        inputs = rows.to_numpy(float) if is_forest and not steps else rows
        if is_amount:
            return estimator.predict(inputs).tolist(), None
        shares = estimator.predict_proba(inputs)
        return learner.classes_[shares.argmax(axis=1)].tolist(), shares

    return estimator, X, y, answers


def edge_rows(estimator, model, X, seed, n=250):
    """Training rows, with cells swapped for each threshold, its 32-bit and 64-bit neighbours, gaps and new values."""
    random = np.random.default_rng(seed)
    rows = X.sample(n, replace=True, random_state=seed).reset_index(drop=True)
    thresholds = (estimator[-1] if isinstance(estimator, Pipeline) else estimator).tree_.threshold
    for column in model.fitted.used_columns:
        if column.name == "flag":
            continue
        if column.kind == "number":
            own = thresholds[[np.isclose(one, column.cuts, rtol=1e-6).any() for one in thresholds]]
            wide, narrow = np.concatenate([own, column.cuts]), own.astype(np.float32)
            beside = [np.nextafter(some, some.dtype.type(end)) for some in (wide, narrow) for end in (-np.inf, np.inf)]
            candidates = [np.concatenate([wide, narrow, *beside]).tolist(), [np.nan]]
        else:
            candidates = [[np.nan], [99 if column.name == "code" else "Lima"]]
        for cells in filter(None, candidates):
            is_swapped = random.random(n) < (0.5 if len(cells) > 1 else 0.1)
            others = pd.Series(cells).take(random.integers(len(cells), size=n)).to_numpy()
            kind = object if column.name in ("city", "size") else float
            changed = rows.assign(**{column.name: rows[column.name].astype(kind).mask(is_swapped, others)})
            rows = changed if _takes(estimator, changed) else rows
    # A float32 column would round the neighbours, and SQLite stores it as other numbers than it prints.
    return rows.astype({"narrow": float})


def _takes(estimator, rows):
    try:
        if isinstance(estimator, Pipeline):
            estimator[0].transform(rows)
    except (ValueError, TypeError):
        return False
    return True
