import pytest

from id3core import Settings
from id3core.explain.settings_text import NAMES, describe, differences, summary
from id3core.settings import CHOICES, HELP

# For each setting, another value, and what else must be set for it to matter.
CHANGES = {name: (options[1], {}) for name, options in CHOICES.items()} | {
    "features": (["a"], {}),
    "exclude": (["a"], {}),
    "categorical": (["a"], {}),
    "weights": ("n", {}),
    "weight_kind": ("relative", {"weights": "n"}),
    "class_weight": ({"Yes": 5}, {}),
    "bins": (3, {}),
    "cuts": ({"a": [1.5]}, {}),
    "pre_prune_rule": ("reduced-error", {"pre_prune": True}),
    "significance": (0.01, {"pre_prune": True}),
    "confidence": (0.1, {"prune_rule": "c4.5"}),
    "leaf_price": (3, {"prune_rule": "cost-complexity"}),
    "max_depth": (0, {}),
    "max_leaves": (8, {}),
    "leaf_choice": ("accuracy", {"max_leaves": 8}),
    "lookahead": (3, {"max_leaves": 8}),
    "min_leaf": (None, {}),
    "min_split": (9, {}),
    "min_cases": (2, {}),
    "min_gain": (0.1, {}),
    "tie_class": (False, {}),
    "positive": (0, {}),
    "cutoff": (0.3, {"positive": "Yes"}),
    "shrinkage": (25, {}),
    "grown_for": ("ranking", {}),
    "extra_rows": (100, {}),
    "extra_labels": ("chance", {"extra_rows": 100}),
    "seed": (1, {}),
    "edits": ([((), "a")], {}),
}


@pytest.mark.parametrize("name", HELP)
def test_every_setting_has_words_both_ways(name):
    value, needs = CHANGES[name]
    base = Settings(**needs)
    changed = base.but(**{name: value})
    assert describe(changed) != describe(base)
    for phrases in (differences(changed, base), differences(base, changed)):
        assert len(phrases) == 1 and phrases[0] and "_" not in phrases[0]


def test_every_choice_has_a_name():
    assert all(set(names) == set(CHOICES[setting]) for setting, names in NAMES.items())


def test_a_summary_gives_the_method_and_what_was_changed():
    assert summary(Settings(method="c4.5")) == "C4.5"
    assert summary(Settings(bins=3, post_prune=False)) == "ID3 with 3 bins of equal count and no post-pruning"
    assert summary(Settings(significance=0.01)) == "ID3"
