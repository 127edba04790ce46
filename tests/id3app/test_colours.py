"""A colour has one meaning, wherever it shows."""

import json
import re

import pytest
from app_testing import opened

from id3app.views.node_card import card_html
from id3app.views.rule_list import rules_html
from id3core.draw.explorer.data import explorer_json
from id3core.draw.plots.regions import map_plot
from id3core.draw.plots.split import split_plot


def swatches(html):
    return {name: colour for colour, name in re.findall(r'background:(#\w{6})"></span>(\w+)', html)}


@pytest.mark.parametrize(("positive", "other"), [("Yes", "No"), ("No", "Yes")])
def test_under_rate_a_class_has_the_colour_of_the_nodes_that_are_full_of_it(positive, other):
    shown = opened(sample="play_tennis", positive=positive).session_state.visit.shown
    fitted = shown.model.fitted
    explorer = json.loads(explorer_json(fitted))
    pure = [node for node in explorer["nodes"] if len(node["counts"]) == 1]
    in_tree = {explorer["classes"][node["best"]]: node["colour"] for node in pure}
    assert in_tree.keys() == {positive, other} and in_tree[positive] != in_tree[other]

    rules = shown.model.rules()[["rule", "if", "then"]]
    plots = split_plot(shown.grown_rows, 0, fitted.columns[0]), map_plot(shown.grown_rows, *fitted.columns[:2])
    assert swatches(card_html(shown, 0)) == in_tree
    assert swatches(rules_html(fitted, rules, ("rule", True), None)) == in_tree
    assert dict(zip(explorer["classes"], explorer["colours"], strict=True)) == in_tree
    assert [{name: colour for colour, name in plot["legend"]} for plot in plots] == [in_tree] * 2
