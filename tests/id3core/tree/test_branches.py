import gc
import weakref

import numpy as np
import pytest
from awkward_tables import awkward_model

import id3core
from id3core.tree.branches import Branches, absent, below, codes_in, common, holds, joined, n_codes, runs_of


@pytest.mark.parametrize("seed", range(40))
def test_runs_act_as_sets_of_codes(seed):
    random = np.random.default_rng(seed)
    some, others = ({*random.integers(25, size=random.integers(30)).tolist()} for _ in range(2))
    runs, other_runs, stop = runs_of(some), runs_of(others), int(random.integers(28))
    assert list(codes_in(runs)) == sorted(some) and n_codes(runs) == len(some)
    assert len(runs) == sum(code - 1 not in some for code in some)
    assert common(runs, other_runs) == runs_of(some & others)
    assert joined(runs + other_runs) == runs_of(some | others)
    assert below(runs, stop) == runs_of(code for code in some if code < stop)
    assert absent(runs, stop) == runs_of(set(range(stop)) - some)
    assert {code for code in range(25) if holds(runs, code)} == some


@pytest.mark.parametrize("seed", range(30))
def test_branches_hold_the_codes_of_the_spans(seed):
    model, _ = awkward_model(seed)
    for node in np.flatnonzero(model.fitted.tree.is_split):
        expected = {}
        for child, first, last in model.fitted.tree.spans_at(node).T.tolist():
            expected.setdefault(child, []).extend(range(first, last + 1))
        branches = Branches.of(model.fitted).at(node)
        assert {child: list(codes_in(runs)) for child, runs in branches if child is not None} == expected
        codes = [code for _, runs in branches for code in codes_in(runs)]
        assert len(codes) == len(set(codes))
        if model.settings.empty_branches:
            assert set(codes) >= set(range(model.fitted.column_at(node).n_known_codes))


def test_branches_are_made_once_and_freed_with_their_tree(tennis):
    model = id3core.train(tennis, "PlayTennis")
    branches = weakref.ref(Branches.of(model.fitted))
    assert Branches.of(model.fitted) is branches()
    del model
    gc.collect()
    assert branches() is None
