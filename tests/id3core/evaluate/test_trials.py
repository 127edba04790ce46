import numpy as np
import pandas as pd
import pytest
from random_tables import features_of, random_table
from sklearn.metrics import roc_auc_score

from id3core import Settings, train
from id3core.data.examples import examples_from
from id3core.evaluate import choice
from id3core.evaluate.candidates import Brief
from id3core.evaluate.fold_trees import Ground
from id3core.evaluate.folds import stratified_folds
from id3core.evaluate.race import race
from id3core.evaluate.rank_trials import run_rank_trials
from id3core.evaluate.trials import run_trials


def graded(seed, n_classes=2, n_rows=240):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.choice([*"pqr"], (n_rows, 4)), columns=[*"abcd"])
    signal = (table["a"] == "p") + 0.6 * (table["b"] != "q") + random.normal(0, 0.5, n_rows)
    return table.assign(w=random.integers(1, 4, n_rows), y=pd.qcut(signal, n_classes, labels=False))


def models_and_tests(table, folds, settings):
    return [(train(table.iloc[rows], "y", **settings.changed()), table.iloc[test]) for rows, test in folds]


@pytest.mark.parametrize("seed", range(6))
def test_every_step_of_a_methods_ladders_scores_as_its_own_tree_does(seed):
    table = random_table(seed).dropna(subset="y")
    settings = Settings(method=["id3", "id3", "id3", "c4.5", "cart", "chaid"][seed], features=features_of(table))
    examples = examples_from(table, "y", settings)
    variants = [one for ladder in Brief(examples, settings, (), True).for_accuracy() for one in ladder.variants]
    folds = stratified_folds(examples.labels, 2, seed)
    trials = run_trials(Ground(examples, None), folds, variants)
    for at in range(0, len(variants), 5):
        for fold, (model, test) in enumerate(models_and_tests(table, folds, variants[at])):
            assert trials.right[fold, at] == (model.predict(test) == test["y"]).sum()
            assert trials.leaves[fold, at] == model.n_leaves


@pytest.mark.parametrize("changes", [{}, {"weights": "w"}, {"category_splits": "groups", "max_leaves": 5}], ids=str)
def test_folds_that_grow_together_give_the_trees_of_folds_that_grow_apart(changes):
    settings = Settings(features=[*"abcd"], **changes)
    examples = examples_from(graded(0, 3), "y", settings)
    folds = stratified_folds(examples.labels, 4, 0)
    apart, together = (
        run_trials(Ground(examples, examples.weights, shares_encoding=shares), folds, [settings])
        for shares in (False, True)
    )
    assert np.array_equal(apart.right, together.right) and np.array_equal(apart.leaves, together.leaves)


@pytest.mark.parametrize("changes", [{"extra_rows": 3000}, {"binning": "mdl"}], ids=str)
def test_what_is_made_from_the_classes_is_never_shared_between_folds(changes):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.random((200, 6))).assign(y=random.integers(2, size=200))
    settings = Settings(**{"binning": "threshold", "post_prune": False} | changes)
    examples = examples_from(table, "y", settings)
    folds = stratified_folds(examples.labels, 3, 0)
    apart, shared = (run_trials(Ground(examples, None, shares_encoding=on), folds, [settings]) for on in (False, True))
    assert np.array_equal(apart.right, shared.right) and np.array_equal(apart.nodes, shared.nodes)


@pytest.mark.parametrize(("n_classes", "positive"), [(2, None), (3, 1), (3, None)])
def test_ranking_figures_are_those_of_each_variants_own_probabilities(n_classes, positive):
    table = graded(1, n_classes)
    settings = Settings(weights="w", category_splits="groups", post_prune=False, positive=positive)
    variants = [settings.but(max_leaves=leaves, shrinkage=rows) for leaves in (20, 6, 2) for rows in (0, 30)]
    examples = examples_from(table, "y", settings)
    folds = stratified_folds(examples.labels, 3, 0)[:1]
    trials = run_rank_trials(Ground(examples, examples.weights), folds, variants)
    for at, variant in enumerate(variants):
        ((model, test),) = models_and_tests(table, folds, variant)
        chances, classes = model.predict_proba(test).round(12), [positive] if positive else range(n_classes)
        aucs = [roc_auc_score(test["y"] == one, chances[one], sample_weight=test["w"]) for one in classes]
        errors = [np.average(((test["y"] == one) - chances[one]) ** 2, weights=test["w"]) for one in classes]
        assert (trials.auc[at], trials.brier[at]) == pytest.approx((np.mean(aucs), np.mean(errors)))
        assert trials.leaves[0, at] == model.n_leaves


def test_a_hopeless_grower_is_dropped_after_the_first_folds():
    table = pd.DataFrame({"x": np.random.default_rng(0).normal(size=1000)})
    settings = Settings(extra_rows=0)
    examples = examples_from(table.assign(y=table["x"].between(-0.3, 0.35)), "y", settings)
    ladders = Brief(examples, settings, ["extra_rows"], False).for_accuracy()
    finishers = race(Ground(examples, None), stratified_folds(examples.labels, 5, 0), ladders, None)
    assert {ladder.variants[0].binning for ladder in ladders} == {"equal-count", "threshold"}
    assert {finisher.ladder.variants[0].binning for finisher in finishers} == {"threshold"}


def test_one_leaf_is_stood_for_by_the_heaviest_pruning():
    figures, leaves = np.array([0.8, 0.9, 0.7, 0.6, 0.4]), np.array([5, 5, 2, 1, 1])
    assert choice.distinct(figures, leaves) == [4, 2, 1]
