import json

import pytest
from released_trees import N_CASES, PATH, digest

DIGESTS = json.loads(PATH.read_text())


@pytest.mark.parametrize("seeds", [range(60), pytest.param(range(60, N_CASES), marks=pytest.mark.slow)])
def test_train_gives_the_trees_of_the_release(seeds):
    assert [seed for seed in seeds if digest(seed) != DIGESTS[seed]] == []
