from dataclasses import astuple

import numpy as np
import pandas as pd
import pytest
from random_tables import features_of, random_table

import id3core
from id3core.evaluate import ranking


def trained(seed, **settings):
    """A model, and its table with other classes, on which the order of its segments is not the best."""
    table = random_table(seed, max_rows=200)
    table = pd.concat([table, table.head(2).assign(y=["c0", "c1"])], ignore_index=True)
    model = id3core.train(table, "y", features=features_of(table), positive="c1", post_prune=False, **settings)
    return model, table, table.assign(y=np.roll(table["y"], 1))


@pytest.mark.parametrize("seed", range(12))
def test_the_figures_are_those_of_counting_row_by_row(seed):
    model, _, rows = trained(seed, shrinkage=seed % 2 * 10, max_depth=3)
    result, chance, is_case = id3core.score(model, rows), model.predict_proba(rows)["c1"], rows["y"] == "c1"
    gains, nodes = result.gains(), model.fitted.route(rows)
    assert gains["probability"].is_monotonic_decreasing
    so_far = np.zeros(len(rows), bool)
    for _, segment in gains.iterrows():
        so_far |= (inside := nodes == segment["node"])
        rate = is_case[inside].mean()
        expected = [chance[inside].max(), rate, rate / is_case.mean(), so_far.mean(), so_far[is_case].mean()]
        assert segment[["probability", "rate", "lift", "share of rows", "share found"]].tolist() == pytest.approx(
            expected
        )
    assert so_far.all()
    margins = np.subtract.outer(chance[is_case].to_numpy(), chance[~is_case].to_numpy())
    assert result.auc() == pytest.approx((np.sign(margins).mean() + 1) / 2)
    assert result.brier() == pytest.approx(((chance - is_case) ** 2).mean())
    for cutoff in (0, 0.3, chance.iloc[0], 1):
        picked = chance >= cutoff
        counts = [(picked & is_case), (~picked & is_case), (picked & ~is_case), (~picked & ~is_case)]
        assert astuple(result.at_cutoff(cutoff)) == tuple(map(sum, counts))
        assert id3core.score(model.with_answers(cutoff=cutoff), rows).at_cutoff() == result.at_cutoff(cutoff)
    groups = result.calibration()
    assert len(groups) <= 10
    assert (groups[["predicted", "observed"]].T @ groups["rows"]).tolist() == pytest.approx(
        [chance.sum(), is_case.sum()]
    )


@pytest.mark.parametrize("seed", range(6))
def test_test_rows_never_change_the_order(seed):
    model, table, rows = trained(seed)
    pd.testing.assert_frame_equal(
        ranking.gains(model.fitted), id3core.score(model, table).segments(), check_dtype=False
    )
    assert id3core.score(model, rows).gains()["node"].tolist() == ranking.gains(model.fitted)["node"].tolist()


@pytest.mark.parametrize("seed", range(4))
def test_a_weight_counts_as_copies(seed):
    table = trained(seed)[1].assign(w=lambda rows: np.random.default_rng(seed).integers(1, 4, len(rows)))
    model = id3core.train(table, "y", weights="w", positive="c1", max_depth=2)
    weighted = id3core.score(model, table)
    copies = id3core.score(model, table.loc[table.index.repeat(table["w"])].drop(columns="w"))
    for figure in ("n", "right", "accuracy", "baseline", "balanced_accuracy"):
        assert getattr(weighted, figure) == pytest.approx(getattr(copies, figure))
    pd.testing.assert_frame_equal(weighted.gains(), copies.gains(), check_dtype=False)
    assert (weighted.auc(), weighted.at_cutoff(0.3)) == (pytest.approx(copies.auc()), copies.at_cutoff(0.3))
    assert np.ptp(weighted.interval) > np.ptp(copies.interval)


def test_the_class_of_interest_is_the_given_one_or_the_models_or_the_rarest(tennis):
    model = id3core.train(tennis, "PlayTennis", exclude="Day")
    assert ranking.class_of_interest(model.fitted) == "No"
    assert ranking.class_of_interest(model.with_answers(positive="Yes").fitted) == "Yes"
    assert ranking.class_of_interest(model.with_answers(positive="Yes").fitted, "No") == "No"
    only_yes = id3core.score(model, tennis[tennis["PlayTennis"] == "Yes"])
    assert only_yes.auc() is None and only_yes.gains()["lift"].isna().all()


@pytest.mark.parametrize("class_weight", [None, "balanced", {"yes": 7}])
@pytest.mark.parametrize("costs", [(1, 1), (5, 1), (1, 3)])
def test_the_cutoff_from_costs_is_the_cheapest_on_the_training_rows(class_weight, costs):
    random = np.random.default_rng(0)
    x = random.integers(12, size=900)
    table = pd.DataFrame({"x": x, "y": np.where(random.random(900) < (x / 11) ** 2, "yes", "no")})
    model = id3core.train(table, "y", categorical="x", post_prune=False, class_weight=class_weight)
    result = id3core.score(model.with_answers(costs=costs), table)
    assert result.at_cutoff().cost(*costs) == min(result.at_cutoff(at).cost(*costs) for at in np.linspace(0, 1, 101))
