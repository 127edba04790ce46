import gc
import pickle
from pathlib import Path

import pytest

import id3core
from id3core.evaluate.verdict import verdict

CHURN = Path(__file__).parents[3] / "sample_data" / "churn.csv"


def kind_on(model, rows):
    return verdict(model.fitted, id3core.score(model, rows)).kind


@pytest.mark.parametrize(
    "grow",
    [
        lambda rows: id3core.train(rows, "churn", max_leaves=8),
        lambda rows: id3core.train(rows, "churn", post_prune=False, max_leaves=8).pruned().with_answers(positive="Yes"),
        lambda rows: id3core.tune(rows, "churn", method="id3"),
    ],
)
def test_a_part_of_the_training_table_is_no_test(grow):
    train, test = id3core.holdout(id3core.read_table(CHURN), "churn")
    model = grow(train)
    assert [kind_on(model, rows) for rows in (train.head(199), train.sample(400, random_state=0))] == ["untested"] * 2
    assert kind_on(model, test) == "sound"
    assert "never saw" not in model.to_html(test=train.head(199))


def test_a_model_neither_keeps_nor_pickles_its_table():
    table = id3core.read_table(CHURN)
    model = id3core.train(table, "churn", max_leaves=8)
    assert model.fitted.training_table.get() is table
    assert pickle.loads(pickle.dumps(model)).fitted.training_table.get() is None
    del table
    gc.collect()
    assert model.fitted.training_table.get() is None
