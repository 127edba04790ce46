import io
import re
import sys
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from explorer_cases import (
    AWKWARD_COLUMN,
    AWKWARD_VALUES,
    awkward_model,
    many_class_model,
    noise,
    postcode_model,
    risk_model,
    risk_table,
    wide_model,
)
from PIL import Image

import id3core
from id3core.draw import picture, picture_fonts
from id3core.draw.dot import MAX_PICTURE_PIXELS, MAX_PICTURE_SIDE, to_dot
from id3core.draw.palette import class_colours, tint
from id3core.draw.picture_layout import Cards, place

pygraphviz = pytest.importorskip("pygraphviz")


@pytest.fixture
def model(tennis):
    return id3core.train(tennis, "PlayTennis")


def texts(model, **options):
    root = ElementTree.fromstring(picture.render(model.fitted, "svg", **options))
    return [text.text.replace("\xa0", " ").strip() for text in root.iterfind(".//{*}text")]


def png(model, **options):
    return Image.open(io.BytesIO(picture.render(model.fitted, "png", **options))).convert("RGB")


def test_dot_is_the_whole_tree_and_plain_graphviz_lays_it_out():
    model = id3core.train(noise(60), "y", empty_branches=True, post_prune=False)
    graph = pygraphviz.AGraph(string=to_dot(model.fitted))
    assert (graph.number_of_nodes(), graph.number_of_edges()) == (model.n_nodes, model.n_nodes - 1)
    assert all(edge.attr["label"] for edge in graph.edges())
    assert b"<svg" in graph.draw(format="svg", prog="dot")


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("SVG", b"<?xml"), ("pdf", b"%PDF"), ("dot", b"digraph")]
)
def test_the_file_name_chooses_the_format(model, tmp_path, suffix, start):
    model.draw(tmp_path / f"tree.{suffix}")
    assert (tmp_path / f"tree.{suffix}").read_bytes().startswith(start)


@pytest.mark.parametrize("size", [40, 80, 200])
def test_node_size_is_in_pixels(size):
    leaf = leaf_called("only")
    fill = list(bytes.fromhex(tint(class_colours(1)[0], 0.17)[1:]))
    filled = (np.asarray(png(leaf, node_size=size)) == fill).all(axis=2)
    rows = np.flatnonzero(filled.sum(axis=1) > size / 4)
    assert rows[-1] - rows[0] + 1 == pytest.approx(size, abs=2 + size / 50)


def test_awkward_labels_are_unchanged():
    assert set(texts(awkward_model())) >= {*AWKWARD_VALUES, f"{AWKWARD_COLUMN}?", "<i>y", ">50K", "<=50K", "a\\n"}


def test_control_characters_blanks_and_endless_text_still_draw():
    values = ["a\x00b\x1b", "line\nbreak", "x" * 5000, " " * 80 + "y", "\ufffe", "end\\"]
    table = pd.DataFrame({"q" * 300: values, "y": values})
    assert {"a b", "line break", "end\\"} <= set(texts(id3core.train(table, "y", features=["q" * 300])))


def test_top_levels_and_subtrees_say_what_they_are(model):
    assert not any("Drawn" in text for text in texts(model))
    assert {"Drawn to depth 1: 4 of 8 nodes.", "+2 nodes"} <= set(texts(model, max_depth=1))
    sunny = texts(model, root=3)
    assert {"The subtree where Outlook = Sunny.", "Humidity?"} <= set(sunny)
    assert "Wind?" not in sunny


@pytest.mark.slow
def test_a_large_tree_is_drawn_to_a_stated_depth():
    model = id3core.train(noise(n_classes=30), "y", post_prune=False)
    drawn = texts(model)
    assert any(re.fullmatch(rf"Drawn to depth \d: \d+ of {model.n_nodes:,} nodes\.", text) for text in drawn)
    assert set(drawn) >= set(model.classes)
    image = png(model, node_size=300)
    assert max(image.size) <= MAX_PICTURE_SIDE
    assert image.width * image.height <= MAX_PICTURE_PIXELS


def test_a_root_with_700_branches_shows_the_largest():
    assert {"v0", "680 more branches"} <= set(texts(wide_model()))


def test_very_many_classes_or_empty_branches_give_a_small_picture():
    drawn = texts(many_class_model())
    assert "970 more classes" in drawn
    assert len(drawn) < 600
    assert postcode_model().to_dot().count("any of 1,950 other values") == 40


def test_a_class_of_interest_is_drawn_by_its_rate_and_lift():
    assert {"47% Yes", "100 rows · lift 1.9", "3% Yes", "answers No", "25% overall"} <= set(
        texts(risk_model(positive="Yes"))
    )
    assert "probability 36% · answers No" in texts(risk_model(positive="Yes", shrinkage=200))
    for settings, n_fills in [({}, 1), ({"positive": "Yes"}, 2)]:
        graph = pygraphviz.AGraph(string=risk_model(**settings).to_dot())
        assert len({graph.get_node(leaf).attr["fillcolor"] for leaf in (1, 2)}) == n_fills


def test_a_class_that_is_a_number_is_not_taken_for_a_figure():
    table = risk_table().assign(left=lambda rows: (rows["left"] == "Yes").astype(int))
    assert "47% class 1" in texts(id3core.train(table, "left", positive=1, max_depth=1, post_prune=False))


def test_fractions_of_rows_and_edits_are_drawn():
    table = pd.DataFrame({"x": ["a", "b"], "y": ["p", "q"], "w": [15.2727, 0.5]})
    drawn = texts(id3core.train(table, "y", features=["x"], weights="w", weight_kind="counts", edits=[((), "x")]))
    assert {"15.27 rows · 100%", "✎ x?", "✎ marks a node that was set by hand."} <= set(drawn)


@pytest.mark.parametrize("n_rows", [8, 200])
def test_cards_never_overlap(n_rows):
    model = id3core.train(noise(n_rows), "y", post_prune=False)
    levels = list(Cards(model.fitted, 64, 20).levels(0))
    place(levels)
    for level in levels:
        assert all(a.x + a.breadth / 2 < b.x - b.breadth / 2 for a, b in pairwise(level))


linux_only = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Graphviz uses the system's own fonts")


def leaf_called(name):
    return id3core.train(pd.DataFrame({"x": ["a"], "y": [name]}), "y")


@linux_only
@pytest.mark.parametrize(
    ("name", "font"), [("หิมะ", "Sans Thai"), ("हिम", "Sans Devanagari"), ("雪", "Sans CJK"), ("🦄", "Color Emoji")]
)
def test_letters_that_no_font_has_name_the_font_to_install(name, font, monkeypatch, tmp_path):
    monkeypatch.setattr(picture_fonts, "SYSTEM_FONTS", ())
    for file in ("tree.png", "tree.pdf"):
        with pytest.raises(id3core.DataError, match=f"{name[0]}.* Install Noto {font}"):
            leaf_called(name).draw(tmp_path / file)
    assert not list(tmp_path.iterdir())
    assert name in texts(leaf_called(name))


@linux_only
@pytest.mark.parametrize("name", ["หิมะ", "हिम", "🦄"])
def test_a_system_font_supplies_letters_at_the_size_of_the_text(name):
    try:
        drawn = png(leaf_called(name))
    except id3core.DataError as error:
        pytest.skip(str(error))
    plain = png(leaf_called("Wm"))
    assert drawn.height == pytest.approx(plain.height, abs=20)


@linux_only
def test_the_bundled_font_is_enough(model, monkeypatch):
    with_system_fonts = png(model)
    monkeypatch.setattr(picture_fonts, "SYSTEM_FONTS", ())
    monkeypatch.setenv("PATH", "")
    assert png(model).tobytes() == with_system_fonts.tobytes()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("tree.gif", {}, "'gif'"),
        ("tree.png", {"node_size": 0}, "node_size"),
        ("tree.png", {"max_depth": -1}, "max_depth"),
        ("tree.png", {"root": 99}, "no node 99"),
        ("absent/tree.dot", {}, "Cannot write"),
    ],
)
def test_bad_requests_name_their_cause(model, tmp_path, name, options, message):
    with pytest.raises(id3core.DataError, match=message):
        model.draw(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_a_slow_picture_is_stopped(model, monkeypatch):
    monkeypatch.setattr(picture, "TIME_LIMIT", 0)
    with pytest.raises(id3core.DataError, match="fewer levels"):
        picture.render(model.fitted, "png")
