import numpy as np
import pytest
from amount_trees import amount_table

import id3core
from id3core.tree.moments import NodeMoments


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("seed", range(3))
def test_each_node_has_the_mean_and_spread_of_its_rows(seed, offset):
    table = amount_table(seed=seed)
    fitted = id3core.train(table, "y").fitted
    stops, amounts = fitted.route(table), table["y"].to_numpy() / 1e5
    weights = np.random.default_rng(seed).uniform(0.5, 2, len(table))
    moments = fitted.tree.tallied(stops, amounts + offset, weights)
    for node in np.flatnonzero(fitted.tree.live):
        here = fitted.tree.below(node)[stops]
        mean = np.average(amounts[here], weights=weights[here])
        variance = np.average((amounts[here] - mean) ** 2, weights=weights[here])
        assert moments.totals[node] == pytest.approx(weights[here].sum())
        assert moments.means[node] - offset == pytest.approx(mean, abs=1e-6)
        assert moments.variances[node] == pytest.approx(variance, abs=1e-6)


def test_equal_amounts_have_exactly_that_mean_and_no_spread():
    moments = NodeMoments.summed(2, np.zeros(7, int), np.full(7, 0.1))
    assert moments.means.tolist() == [0.1, 0]
    assert moments.squared_errors.tolist() == [0, 0]


def test_pooling_nodes_equals_summing_their_rows():
    random = np.random.default_rng(0)
    nodes, amounts, groups = random.integers(6, size=80), random.normal(size=80), np.array([0, 1, 1, 0, 2, 1])
    pooled = NodeMoments.summed(6, nodes, amounts).pooled(groups, 3)
    summed = NodeMoments.summed(3, groups[nodes], amounts)
    assert pooled.means == pytest.approx(summed.means)
    assert pooled.losses(np.ones(3)) == pytest.approx(np.bincount(groups[nodes], (amounts - 1) ** 2))


def test_shrinkage_trusts_each_step_by_the_rows_above_it():
    tree = id3core.train(amount_table(), "y", shrinkage=20).fitted.tree
    means, rows = tree.moments.means, tree.moments.totals
    for node in range(len(tree)):
        steps = ((means[at] - means[tree.parent[at]]) / (1 + 20 / rows[tree.parent[at]]) for at in tree.path(node)[1:])
        assert tree.answers[node] == pytest.approx(means[0] + sum(steps))
