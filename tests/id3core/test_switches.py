import warnings

import numpy as np
import pytest
from random_tables import random_table

import id3core
from id3core.settings import METHODS, Settings
from id3core.settings.switches import SWITCHES, has_effect, without_idle

OTHER_VALUES = {
    "bins": 7,
    "pre_prune_rule": "reduced-error",
    "significance": 0.5,
    "prune_rule": "error-based",
    "confidence": 0.01,
    "leaf_price": 0.3,
    "leaf_choice": "accuracy",
    "lookahead": 3,
    "extra_labels": "chance",
}


@pytest.mark.parametrize(
    ("given", "switch"),
    [
        ({"method": "cart", "leaf_price": 1}, "leaf_price has no effect without post_prune=True"),
        ({"method": "cart", "bins": 8}, "bins has no effect without binning="),
        ({"confidence": 0.25}, "prune_rule='error-based'"),
        ({"significance": 0.01}, "pre_prune=True"),
        ({"lookahead": 2}, "max_leaves"),
    ],
)
def test_a_setting_without_effect_names_its_switch(tennis, given, switch):
    with pytest.warns(id3core.DataWarning, match=switch) as caught:
        id3core.train(tennis, "PlayTennis", exclude="Day", **given)
    assert [warning.filename for warning in caught] == [__file__]


def test_a_setting_with_its_switch_is_silent(tennis):
    with warnings.catch_warnings(action="error"):
        id3core.train(tennis, "PlayTennis", exclude="Day", method="cart", post_prune=True, leaf_price=1)
        id3core.train(tennis, "PlayTennis", exclude="Day", method="chaid", pre_prune=False, significance=0.3)


@pytest.mark.parametrize("seed", range(12))
def test_what_is_said_to_have_no_effect_has_none(seed):
    assert OTHER_VALUES.keys() == SWITCHES.keys()
    chance = np.random.default_rng(seed)
    plain = Settings(method=list(METHODS)[seed % 4], pre_prune=chance.random() < 0.5, post_prune=chance.random() < 0.5)
    changed = plain.but(**{name: value for name, value in OTHER_VALUES.items() if not has_effect(name, plain)})
    trees = [id3core.train(random_table(seed), "y", **one.changed()).to_text() for one in (plain, changed)]
    assert changed != plain == without_idle(changed)
    assert trees[0] == trees[1]


def test_scikit_learns_criterion_works():
    assert Settings(criterion="entropy") == Settings(criterion="log_loss") == Settings()


@pytest.mark.parametrize(
    ("theirs", "ours"), [("random_state", "seed"), ("ccp_alpha", "leaf_price"), ("max_leaf_nodes", "max_leaves")]
)
@pytest.mark.parametrize("name", ["train", "tune", "cross_validate"])
def test_scikit_learns_keywords_are_answered_with_ours(tennis, name, theirs, ours):
    with pytest.raises(id3core.DataError, match=f"Use {ours}"):
        getattr(id3core, name)(tennis, "PlayTennis", **{theirs: 1})
