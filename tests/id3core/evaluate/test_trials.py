import numpy as np
import pandas as pd
import pytest
from awkward_tables import seeds
from random_tables import features_of, random_table

from id3core import Settings, train
from id3core.data.examples import examples_from
from id3core.data.splitting.folds import folds_of
from id3core.evaluate.trials import run_trials
from id3core.settings.switches import without_idle
from id3core.tuning.candidates import SearchSpace


def graded(seed, n_classes=2, n_rows=240):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.choice([*"pqr"], (n_rows, 4)), columns=[*"abcd"])
    signal = (table["a"] == "p") + 0.6 * (table["b"] != "q") + random.normal(0, 0.5, n_rows)
    return table.assign(w=random.integers(1, 4, n_rows), y=pd.qcut(signal, n_classes, labels=False))


def models_and_tests(table, folds, settings):
    return [
        (train(table.iloc[rows], "y", **without_idle(settings).changed()), table.iloc[test]) for rows, test in folds
    ]


@pytest.mark.parametrize("seed", seeds(2, 6))
def test_every_candidate_of_a_method_scores_as_its_own_tree_does(seed):
    table = random_table(seed).dropna(subset="y")
    settings = Settings(method=["id3", "id3", "id3", "c4.5", "cart", "chaid"][seed], features=features_of(table))
    examples, folds = folds_of(examples_from(table, "y", settings), 2, seed)
    variants = [one.settings for one in SearchSpace(examples, settings, within_method=True).candidates()]
    trials = run_trials(examples, folds, variants)
    for at in range(0, len(variants), 7):
        for fold, (model, test) in enumerate(models_and_tests(table, folds, variants[at])):
            assert trials.losses[fold, at] == (model.predict(test) != test["y"]).sum()
            assert (trials.leaves[fold, at], trials.nodes[fold, at]) == (model.n_leaves, model.n_nodes)


def apart_and_sharing(table, settings):
    examples, folds = folds_of(examples_from(table, "y", settings), 3, 0)
    return (run_trials(examples, folds, [settings], shares_encoding=shares) for shares in (False, True))


@pytest.mark.parametrize("changes", [{}, {"weights": "w"}, {"category_splits": "groups", "max_leaves": 5}], ids=str)
def test_folds_that_grow_together_give_the_trees_of_folds_that_grow_apart(changes):
    apart, together = apart_and_sharing(graded(0, 3), Settings(features=[*"abcd"], **changes))
    assert np.array_equal(apart.losses, together.losses) and np.array_equal(apart.leaves, together.leaves)


@pytest.mark.parametrize("changes", [{"extra_rows": 3000}, {"binning": "mdl"}], ids=str)
def test_what_is_made_from_the_classes_is_never_shared_between_folds(changes):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.random((200, 6))).assign(y=random.integers(2, size=200))
    apart, shared = apart_and_sharing(table, Settings(**{"binning": "threshold", "post_prune": False} | changes))
    assert np.array_equal(apart.losses, shared.losses) and np.array_equal(apart.nodes, shared.nodes)


@pytest.mark.parametrize(("n_classes", "positive"), [(2, None), (3, 1), (3, None)])
def test_the_loss_of_probabilities_is_that_of_each_variants_own_tree(n_classes, positive):
    table = graded(1, n_classes)
    settings = Settings(weights="w", category_splits="groups", post_prune=False, positive=positive)
    variants = [settings.but(max_leaves=leaves, shrinkage=rows) for leaves in (6, 20, 2) for rows in (0, 30)]
    examples, folds = folds_of(examples_from(table, "y", settings), 3, 0)
    trials = run_trials(examples, folds[:1], variants, of_probabilities=True)
    for at, variant in enumerate(variants):
        ((model, test),) = models_and_tests(table, folds[:1], variant)
        chances, classes = model.predict_proba(test), [positive] if positive else range(n_classes)
        errors = [((test["y"] == one) - chances[one]) ** 2 @ test["w"] for one in classes]
        assert trials.losses[0, at] == pytest.approx(sum(errors))
        assert trials.leaves[0, at] == model.n_leaves
