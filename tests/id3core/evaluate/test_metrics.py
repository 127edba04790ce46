import numpy as np
import pandas as pd
import pytest
from random_tables import features_of, random_table
from scipy.stats import binomtest
from sklearn import metrics

from id3core import DataError, train
from id3core.evaluate.metrics import score
from id3core.evaluate.scores.spread import wilson_interval


@pytest.mark.filterwarnings("ignore:y_pred contains classes", "ignore:A single label")
@pytest.mark.parametrize("seed", range(25))
def test_figures_match_scikit_learn(seed):
    table = random_table(seed, max_rows=300)
    training, test = table.iloc[::2], table.iloc[1::2]
    model = train(training, "y", features=features_of(table), class_weight="balanced" if seed % 3 == 0 else None)
    result, actual, predicted = score(model, test), test["y"].to_numpy(), model.predict(test)
    names = result.confusion.index.tolist()
    assert result.accuracy == metrics.accuracy_score(actual, predicted)
    assert result.baseline == (actual == training["y"].mode()[0]).mean()
    assert result.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(actual, predicted))
    expected = metrics.confusion_matrix(actual, predicted, labels=names)[:, : len(model.classes)]
    np.testing.assert_array_equal(result.confusion, expected)
    expected = metrics.precision_recall_fscore_support(actual, predicted, labels=names, zero_division=np.nan)
    np.testing.assert_allclose(result.per_class[["precision", "recall", "f1", "rows"]].T, expected)
    for positive in model.classes if result.has_roc and len(names) == 2 else ():
        roc, shares = result.roc(positive), model.predict_proba(test)[positive]
        expected = metrics.roc_curve(actual, shares, pos_label=positive, drop_intermediate=False)
        np.testing.assert_allclose([roc.false_positive_rate, roc.true_positive_rate, roc.thresholds], expected)
        assert roc.auc == pytest.approx(metrics.roc_auc_score(actual == positive, shares))


@pytest.mark.parametrize(("right", "n"), [(0, 1), (0, 12), (5, 14), (14, 14), (850, 1000)])
def test_the_interval_is_wilsons(right, n):
    assert wilson_interval(right, n) == pytest.approx(tuple(binomtest(right, n).proportion_ci(method="wilson")))


def test_new_classes_gaps_and_fallbacks_are_counted_and_noted(tennis):
    rows = tennis.iloc[:5].assign(PlayTennis=["No", "Maybe", None, "Yes", "Yes"])
    rows.loc[4, "Outlook"] = "Snow"
    result = score(train(tennis, "PlayTennis"), rows)
    assert (result.n, result.right, result.wrong, result.fallbacks) == (4, 3, 1, 1)
    assert result.confusion.T.to_dict("list") == {"No": [1, 0], "Yes": [0, 2], "Maybe": [1, 0]}
    assert result.balanced_accuracy == pytest.approx(2 / 3)
    assert result.roc().auc == pytest.approx(5 / 6)  # the row of Maybe ties with the one case of No
    phrases = ["too small", "the class 'Maybe'", "no branch", "1 row without a class"]
    assert all(phrase in note for phrase, note in zip(phrases, result.notes, strict=True))


def test_a_class_never_predicted_is_noted(tennis):
    result = score(train(tennis, "PlayTennis", max_depth=0), pd.concat([tennis] * 20))
    assert result.notes == ("The tree never predicts the class 'No' for these rows.",)
    assert result.accuracy == result.baseline
    assert result.roc().auc == 0.5


def test_a_roc_curve_is_of_the_rarest_class_and_needs_rows_of_another(tennis):
    assert score(train(tennis, "Outlook"), tennis).roc().positive == "Overcast"
    with pytest.raises(DataError, match="rows of both"):
        score(train(tennis, "PlayTennis"), tennis.iloc[:2]).roc()
