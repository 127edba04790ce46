from collections import Counter

import numpy as np
import pandas as pd
import pytest
from awkward_tables import seeds
from random_tables import features_of, random_settings, random_table
from sklearn.ensemble import RandomForestClassifier

from id3core import DataError, score, train
from id3core.evaluate.stability import stability


def rivals(n_rows=400, seed=0):
    """`strong` nearly settles the class. Where it does not, `one` and `two` say equally much."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.choice([*"pq"], (n_rows, 4)), columns=["noise", "strong", "one", "two"])
    chance = np.where(table["strong"] == "p", 0, 0.5 + 0.2 * (table["one"] == "p") + 0.2 * (table["two"] == "p"))
    return table.assign(y=random.random(n_rows) < chance)


def test_shares_are_those_of_trees_trained_on_resamples_of_a_nodes_rows():
    table, random = rivals(), np.random.default_rng(5)
    root, below = list(stability(train(table, "y"), table, resamples=400).nodes.itertuples())[:2]
    assert (root.column, root.share, root.rivals) == ("strong", 1, {})

    resamples = (table.sample(frac=1, replace=True, random_state=random).query("strong == 'q'") for _ in range(100))
    chosen = Counter(train(rows, "y", max_depth=1, post_prune=False).fitted.column_at(0).name for rows in resamples)
    assert below.rule == "strong = q" and 0.5 < below.share < 1
    for name, share in ({below.column: below.share} | below.rivals).items():
        assert share == pytest.approx(chosen[name] / 100, abs=0.12)


def test_a_persons_many_rows_do_not_make_a_split_look_sure():
    random = np.random.default_rng(1)
    people = pd.DataFrame(random.choice([*"pq"], (40, 5)), columns=[*"abcdy"]).assign(person=range(40))
    table = people.loc[people.index.repeat(25)].reset_index(drop=True)
    model = train(table, "y", exclude=["person"])
    by_row, by_person = (stability(model, table, group=group, order=None) for group in (None, "person"))
    assert by_person.nodes["share"][0] < 0.85 < 0.95 < by_row.nodes["share"][0]


@pytest.mark.filterwarnings("ignore::id3core.DataWarning")
@pytest.mark.parametrize("seed", seeds(4, 12))
def test_any_tree_has_shares_that_add_up_to_at_most_one(seed):
    table, reports = random_table(seed), []
    settings = random_settings(seed) if seed % 2 else {"method": ["c4.5", "cart", "chaid"][seed % 3]}
    model = train(table, "y", features=features_of(table), **settings)
    found = stability(model, table, table, resamples=5, progress=reports.append)
    assert found.nodes.empty == (model.n_leaves == 1)
    assert all(node.share + sum(node.rivals.values()) <= 1 + 1e-9 for node in found.nodes.itertuples())
    assert found.forest.tree == model.accuracy(table)
    assert reports == sorted(reports)


def test_the_forest_is_as_good_as_scikit_learns_and_reads_unseen_values():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(1600, 6)), columns=[*"abcdef"])
    table["y"] = table.sum(axis=1) > 0
    training, test = table[:600].assign(shade="red", unused=0), table[600:].assign(shade="blue")
    model = train(training, "y", method="cart")
    forest = stability(model, training, test, resamples=1).forest
    peer = RandomForestClassifier(48, random_state=0).fit(training[[*"abcdef"]], training["y"])
    assert forest.forest == pytest.approx(peer.score(test[[*"abcdef"]], test["y"]), abs=0.03)
    assert forest.tree == score(model, test).accuracy < forest.forest - 0.05
    assert f"{forest.forest:.1%}" in str(forest)


def test_it_says_what_the_resamples_go_without_and_refuses_a_bad_number():
    table = rivals()
    model = train(table, "y", extra_rows=500)
    found = stability(model, table, resamples=2)
    assert found.forest is None and "made-up rows" in found.notes[0]
    with pytest.raises(DataError, match="whole number"):
        stability(model, table, resamples=0)
