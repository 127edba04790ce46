import numpy as np
import pandas as pd
import pytest

from id3core import DataError, balanced_split, holdout


def classes_of(**sizes):
    labels = [None if label == "none" else label for label, n in sizes.items() for _ in range(n)]
    table = pd.DataFrame({"x": range(len(labels)), "y": labels}, index=[f"r{row}" for row in range(len(labels))])
    return table.sample(frac=1, random_state=0)


def test_a_holdout_is_stratified_and_uses_each_labelled_row_once():
    table = classes_of(a=80, b=20, none=3)
    table.attrs = {"missing": ["?"]}
    split = holdout(table, "y")
    assert split.test["y"].value_counts().to_dict() == {"a": 20, "b": 5}
    assert (split.left_out, split.unlabelled) == (0, 3)
    assert split.notes == ("3 rows without a class are left out.",)
    pd.testing.assert_frame_equal(split.train, table.dropna().drop(split.test.index))
    assert split.train.attrs == split.test.attrs == table.attrs


@pytest.mark.parametrize("split", [holdout, balanced_split])
def test_the_seed_decides_the_split(split):
    first, again, other = (split(classes_of(a=40, b=30), "y", seed=seed).test for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


@pytest.mark.parametrize("seed", range(30))
def test_every_class_keeps_a_training_row(seed):
    random = np.random.default_rng(seed)
    table = classes_of(a=2, **{name: random.integers(1, 9) for name in "bcde"})
    share = random.choice([0.01, 0.25, 0.5, 0.99])
    split = holdout(table, "y", share, seed)
    assert set(split.train["y"]) == set("abcde")
    assert abs(len(split.test) - np.clip(len(table) * share, 1, len(table) - 5)) <= 0.5


def test_a_class_that_is_not_tested_is_named():
    assert "the class 'b'" in holdout(classes_of(a=20, b=1), "y").notes[0]


def test_repeated_index_labels_do_not_repeat_rows():
    split = holdout(classes_of(a=8, b=8).set_axis([0] * 16), "y")
    assert sorted([*split.train["x"], *split.test["x"]]) == list(range(16))


def test_a_balanced_split_counts_its_surplus():
    split = balanced_split(classes_of(a=50, b=20, c=31, none=1), "y")
    assert split.train["y"].value_counts().to_dict() == dict.fromkeys("abc", 15)
    assert split.test["y"].value_counts().to_dict() == dict.fromkeys("abc", 5)
    assert (split.left_out, split.unlabelled) == (41, 1)
    assert split.train.index.intersection(split.test.index).empty


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: holdout(classes_of(a=1, b=1), "y"), "only one row"),
        (lambda: holdout(classes_of(a=9), "y", test_share=25), "between 0 and 1"),
        (lambda: holdout(classes_of(a=9), "y", seed=-1), "seed"),
        (lambda: holdout(classes_of(a=9), "Y"), "Did you mean 'y'"),
        (lambda: holdout(classes_of(none=9), "y"), "No row has a class"),
        (lambda: balanced_split(classes_of(a=9, b=1), "y"), "only one of the class 'b'"),
    ],
)
def test_what_cannot_be_split_says_why(attempt, cause):
    with pytest.raises(DataError, match=cause):
        attempt()
