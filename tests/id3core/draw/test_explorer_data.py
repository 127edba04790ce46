import json

import numpy as np
import pytest
from explorer_cases import many_class_model, noise, postcode_model, wide_model

import id3core
from id3core.draw.explorer.data import MAX_BRANCHES, explorer_json
from id3core.draw.nodes import MOST_CLASSES
from id3core.draw.palette import RATE_COLOURS, RateScale, class_colours
from id3core.explain.conditions import rule_text


def sent(model, **options):
    data = json.loads(explorer_json(model.fitted, **options))
    return data, {record["id"]: record for record in data["nodes"]}


def test_colours_are_distinct_and_stay_with_their_class():
    colours = class_colours(100)
    assert len(set(colours)) == 100
    assert all(class_colours(n) == colours[:n] for n in (0, 1, 8, 9, 30))


def test_steps_end_with_the_whole_tree(tennis):
    data, nodes = sent(id3core.train(tennis, "PlayTennis"))
    assert (nodes[0]["column"], nodes[0]["gain"], nodes[0]["below"]) == ("Outlook", "0.247", 7)
    assert [nodes[node]["mended"] for node in data["steps"]] == [1, 2, 2]


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"pre_prune": True},
        {"empty_branches": True},
        {"max_leaves": 9},
        *({"method": name} for name in ("c4.5", "cart", "chaid")),
    ],
)
def test_records_match_the_tree(settings):
    model = id3core.train(noise(300, 3), "y", **settings)
    data, nodes = sent(model, with_rules=True)
    real = [record for record in nodes.values() if not record.get("ghost")]
    assert len(real) == model.n_nodes == nodes[0]["below"] + 1
    assert len(nodes) - len(real) == data["ghosts"] == nodes[0]["ghosts"]
    for record in real[1:]:
        if not record.get("empty"):
            assert " and ".join(record["rule"]) == rule_text(model.fitted, record["id"])
            assert ("cut" in record) == (record["ghosts"] > 0 and record["below"] == 0)


@pytest.mark.parametrize("post_prune", [False, True])
def test_test_errors_are_those_of_predict(post_prune):
    model = id3core.train(noise(300, 3), "y", post_prune=post_prune)
    rows = noise(400, 3, seed=1)
    stops, wrong = model.fitted.route(rows), model.predict(rows) != rows["y"].to_numpy()
    assert model.fitted.tree.is_split[stops].any()
    _, nodes = sent(model, test_counts=model.fitted.tree.counted(stops, model.fitted.label_codes(rows)))
    for node in np.flatnonzero(model.fitted.tree.live):
        passing = model.fitted.tree.below(node)[stops]
        assert nodes[node]["test"] == [passing.sum(), wrong[passing].sum()]


def test_a_big_tree_sends_its_top_and_what_is_wanted():
    model = id3core.train(noise(20_000), "y", post_prune=False)
    deep = int(np.flatnonzero(model.fitted.tree.is_split)[-1])
    _, top = sent(model)
    assert model.n_nodes > 10_000 > 2_000 > len(top)
    assert deep not in top
    _, nodes = sent(model, wanted=[deep])
    assert set(nodes) >= {*top, *model.fitted.tree.path(deep), *model.fitted.tree.children(deep)}
    order = {node: at for at, node in enumerate(nodes)}
    assert all(order[record["parent"]] < order[node] for node, record in nodes.items() if node)


def test_very_many_branches_are_bounded_but_the_lit_one_is_sent():
    model = wide_model(MAX_BRANCHES + 50)
    last = len(model.fitted.tree) - 1
    assert len(sent(model)[1]) == MAX_BRANCHES + 1
    assert last in sent(model, lit=last)[1]


def test_very_many_empty_branches_are_sent_as_one():
    model = postcode_model()
    _, nodes = sent(model, budget=20_000)
    assert len(nodes) == len(model.fitted.tree) + 40 < model.n_nodes / 30
    assert sum(record.get("empty", 1) for record in nodes.values()) == model.n_nodes


def test_of_very_many_classes_a_node_sends_the_largest_and_its_answer():
    _, nodes = sent(many_class_model())
    assert len(nodes[0]["counts"]) == MOST_CLASSES
    assert nodes[0]["rows"] == 3_000
    assert all(record["best"] in dict(record["counts"]) for record in nodes.values())


@pytest.mark.parametrize("overall", [0.01, 0.27, 0.9, 1])
def test_the_scale_of_rates_is_centred_on_the_overall_rate(overall):
    scale = RateScale(overall)
    assert (scale.colour(0), scale.colour(overall)) == RATE_COLOURS[:2]
    assert scale.colour(1) == RATE_COLOURS[1 if overall == 1 else 2]
