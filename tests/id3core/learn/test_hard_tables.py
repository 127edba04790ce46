"""Tables that could take growth very long or very much memory, and rules that only rare tables show."""

import threading
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from random_tables import features_of, random_table
from slow_methods import SlowChaid, as_tuples, rounded

from id3core import Workings, progress, threads, train
from id3core.learn.grow import grower, scheduling
from id3core.learn.split import merging, splitter


def trained(table, **settings):
    return train(table, "y", features=features_of(table), **settings)


def half_empty(n_rows):
    random = np.random.default_rng(0)
    cells = pd.DataFrame(random.choice(list("abcdefghijklmnopqrst"), (n_rows, 4)), columns=list("pqrs"))
    return cells.mask(random.random(cells.shape) < 0.5).assign(y=random.choice(["no", "yes"], n_rows))


def postcodes(n_values, n_rows, seed=0):
    random = np.random.default_rng(seed)
    places = random.integers(n_values, size=n_rows)
    is_yes = random.random(n_rows) < random.random(n_values)[places]
    return pd.DataFrame({"place": [f"p{place}" for place in places], "y": np.where(is_yes, "yes", "no")})


def test_shared_rows_are_copied_a_few_at_a_time(monkeypatch):
    """The third level of this tree holds over a hundred times the table's rows."""
    table = half_empty(6000)
    whole = trained(table, method="c4.5", post_prune=False)
    monkeypatch.setattr(grower, "ROWS_IN_A_ROUND", 20_000)
    tracemalloc.start()
    piecemeal = trained(table, method="c4.5", post_prune=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert rounded(as_tuples(piecemeal)) == rounded(as_tuples(whole))
    assert whole.depth >= 3
    assert peak < 10 * 2**20


@pytest.mark.parametrize("seed", range(3))
def test_many_values_merge_as_they_would_one_pair_at_a_time(seed, monkeypatch):
    monkeypatch.setattr(merging, "MANY_VALUES", 0)
    table, min_leaf = postcodes(12, 60, seed), 1 + 6 * seed
    model = trained(table, method="chaid", significance=0.4, min_leaf=min_leaf, min_split=2 * min_leaf)
    assert rounded(as_tuples(model)) == rounded(SlowChaid(table, 0.4, min_leaf).tree())


def test_merging_tests_each_value_only_a_few_times(monkeypatch):
    tested, likeliest_pairs = [], merging.likeliest_pairs
    monkeypatch.setattr(merging, "likeliest_pairs", lambda *given: tested.append(1) or likeliest_pairs(*given))
    table = postcodes(300, 3000).assign(y=np.random.default_rng(0).normal(size=3000))
    trained(table, method="chaid", max_depth=1)
    assert 300 < len(tested) < 5 * 300


class StopError(Exception):
    pass


@pytest.mark.parametrize("uses_threads", [False, True])
def test_raising_in_progress_stops_growth_within_a_level(uses_threads, monkeypatch):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_BEATS", 0)
    monkeypatch.setattr(threads, "SECONDS_BETWEEN_CHECKS", 0.001)
    monkeypatch.setattr(threads, "ROWS_WORTH_THREADS", 0 if uses_threads else 10**9)
    monkeypatch.setattr(scheduling, "BLOCK_SIZE", 1000)
    finished, scores = [], splitter.Splitter._scores
    monkeypatch.setattr(splitter.Splitter, "_scores", lambda *given: finished.append(1) or scores(*given))
    table = postcodes(1000, 5000).assign(other=["a", "b"] * 2500, y=np.random.default_rng(0).normal(size=5000))
    monkeypatch.setattr("id3core.learn.count.column_groups.SMALL_TABLE", 0)
    callers = []

    def stop_soon(share):
        callers.append(threading.get_ident())
        if len(callers) > 8:
            raise StopError

    n_threads = threading.active_count()
    with pytest.raises(StopError):
        trained(table, method="chaid", progress=stop_soon)
    assert not finished  # not even the root
    assert set(callers) == {threading.get_ident()}
    assert threading.active_count() == n_threads


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(6))
def test_chaid_is_silent_where_a_node_has_only_gaps_in_a_column(seed):
    table = random_table(seed + 40)
    table["sparse"] = np.where(table["y"] == "c0", np.resize(["u", "v"], len(table)), None)
    trained(table, method="chaid", missing="share", pre_prune=False, min_leaf=1, min_split=1)


def test_cart_tries_every_grouping_under_a_limit_on_size():
    """Sorted by their shares the values run a, b, c. Both cuts of that order leave a side too small."""
    table = pd.DataFrame({"x": list("aaa" + "b" * 10 + "cc"), "y": list("nnn" + "ny" * 4 + "yy" + "yy")})
    model = trained(table, method="cart", min_leaf=5)
    assert model.fitted.route(pd.DataFrame({"x": list("abc")})).tolist() == [1, 2, 1]


@pytest.mark.parametrize(("n_rows", "smallest_side"), [(400, 20), (2000, 25)])
def test_c45_asks_a_tenth_of_a_class_of_each_side_but_never_over_25(n_rows, smallest_side):
    table = pd.DataFrame({"x": np.arange(n_rows) / 2, "y": np.where(np.arange(n_rows) < 15, "rare", "usual")})
    model = trained(table, method="c4.5", post_prune=False, max_depth=1)
    assert model.fitted.tree.counts.totals[1] == smallest_side
    assert Workings(model, table).at(0).chosen.n_tried == n_rows - 2 * smallest_side + 1
