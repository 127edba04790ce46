import numpy as np
import pandas as pd
import pytest

from id3core import Plan, Settings, run_plan

STUMP = {"max_depth": 1, "post_prune": False}
RANKING = {"shrinkage": 20, "grown_for": "ranking"}


def table_with(rates, n=2000, seed=0):
    """The class is "yes" at one rate where x is low and at another where it is high. The other columns are noise."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.integers(8, size=(n, 6)), columns=["x", *"abcde"])
    return table.assign(y=np.where(random.random(n) < np.where(table["x"] < 4, *rates), "yes", "no"))


def verdict_on(table, **settings):
    return run_plan(Plan("y", Settings(**settings), known=["x"]), table).verdict


@pytest.mark.parametrize(
    ("rates", "settings", "kind", "better", "words"),
    [
        ((0.15, 0.85), {"max_depth": 1}, "sound", None, "is sound"),
        ((0.15, 0.85), {"post_prune": False}, "overfits", "accuracy", "overfits"),
        ((0.5, 0.5), {"post_prune": False}, "guessing", "accuracy", "no better than guessing"),
        ((0.15, 0.85), {"max_depth": 0}, "guessing", "accuracy", "no better than guessing"),
        ((0.01, 0.2), {"max_depth": 1}, "misses-rare", "ranking", "never finds the rare class 'yes'"),
        ((0.01, 0.2), {"max_depth": 1, "positive": "yes", "cutoff": 0.1}, "guessing", "ranking", "counting equally"),
        ((0.01, 0.2), STUMP | {"positive": "yes", "cutoff": 0.1}, "sound", None, "counting equally"),
        ((0.01, 0.2), STUMP | RANKING, "sound", None, "needs a lower cut-off"),
        ((0.15, 0.5), {"post_prune": False} | RANKING | {"shrinkage": 1}, "overfits", None, "AUC"),
        ((0.1, 0.1), STUMP | RANKING, "misses-rare", None, "never finds"),
        ((0.01, 0.2), STUMP | {"shrinkage": 1e-9}, "misses-rare", "ranking", "never finds"),
        ((0.01, 0.2), {"max_depth": 1, "class_weight": "balanced"}, "sound", None, "counting equally"),
    ],
)
def test_each_kind_of_tree(rates, settings, kind, better, words):
    verdict = verdict_on(table_with(rates), **settings)
    assert (verdict.kind, verdict.better) == (kind, better)
    assert words in verdict.sentence and ". " not in verdict.sentence


def test_few_or_no_test_rows_are_not_called_sound():
    assert "No rows were held out" in str(verdict_on(table_with((0, 1), n=30)))
    few = verdict_on(table_with((0, 1), n=48))
    assert (few.kind, few.better) == ("untested", None) and "12 rows is too small" in few.sentence
    assert verdict_on(table_with((0, 1), n=160)).kind == "sound"


def test_noise_is_seldom_called_sound_and_a_right_tree_seldom_anything_else():
    def kinds(rates):
        return [verdict_on(table_with(rates, 600, seed), max_depth=1).kind for seed in range(40)]

    assert kinds((0.5, 0.5)).count("sound") <= 4
    assert kinds((0.2, 0.8)).count("sound") >= 36


def test_no_better_tree_is_promised_after_a_full_search():
    verdict = run_plan(
        Plan("y", Settings(extra_rows=0), tune="accuracy", keep=["extra_rows"]), table_with((0.5, 0.5))
    ).verdict
    assert (verdict.kind, verdict.better) == ("guessing", None)


def test_a_small_tree_does_not_overfit_however_much_worse_its_test_rows_are():
    training, harder = table_with((0.1, 0.9), 4000), table_with((0.2, 0.8), 4000, seed=1)
    small, large = (
        run_plan(Plan("y", Settings(post_prune=False, max_depth=depth)), training, harder) for depth in (1, 4)
    )
    assert small.on_training.accuracy - small.on_test.accuracy > 0.08
    assert (small.verdict.kind, large.verdict.kind) == ("sound", "overfits")


def test_a_tree_from_a_search_for_ranking_is_not_offered_that_search():
    table = table_with((0.1, 0.1), 600)
    searched = run_plan(Plan("y", Settings(extra_rows=0), tune="ranking", keep=["extra_rows"]), table)
    again = run_plan(searched.settled, table).verdict
    assert again.kind != "sound" and again.better is None
