import io
import json
import os
import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from amount_trees import amount_table
from awkward_tables import answers, awkward_model, chain_model, probes

import id3core
from id3core import DataError
from id3core.limits import MAX_DEPTH
from id3core.store.model_file import checksum

VERSION_1 = Path(__file__).with_name("model_version_1.json")
CONTENT = ("schema", "classes", "settings", "origin", "run", "columns", "tree")


def load_text(text):
    return id3core.load(io.BytesIO(text.encode()))


def resealed(document):
    return json.dumps(document | {"checksum": checksum({name: document.get(name) for name in CONTENT})})


@pytest.mark.parametrize("seed", range(int(os.environ.get("ID3_SEEDS", 12))))
def test_a_reloaded_model_is_the_same(seed, tmp_path):
    model, table = awkward_model(seed)
    model.save(tmp_path / "model.json")
    again, rows = id3core.load(tmp_path / "model.json"), probes(model, table, seed)
    assert again.fitted.fingerprint == model.fitted.compact().fingerprint
    assert answers(again, rows) == answers(model, rows)
    assert again.to_json() == model.to_json()
    assert again.rules().drop(columns="nodes").equals(model.rules().drop(columns="nodes"))
    json.loads(model.to_json(), parse_constant=pytest.fail)


def test_the_deepest_tree():
    assert load_text(chain_model(MAX_DEPTH, "number")[0].to_json()).depth == MAX_DEPTH


def test_infinities_are_strict_json():
    table = pd.DataFrame({"code": [np.inf, 1, -np.inf] * 2, "x": [np.inf, 1, 2] * 2, "y": list("abc") * 2})
    text = id3core.train(table, "y", categorical=["code"]).to_json()
    json.loads(text, parse_constant=pytest.fail)
    assert load_text(text).predict(table).tolist() == list("abc") * 2


def test_a_version_1_file_still_loads():
    rows = pd.DataFrame(
        {"plan": ["basic", "pro", "pro", "new", None], "months": [1, 6, 6.5, 1, None], "since": ["2024-01-01"] * 5}
    )
    scored = id3core.load(VERSION_1).score_rows(rows)
    assert scored["prediction"].tolist() == ["stay", "leave", "stay", "stay", "stay"]
    assert scored["fallback"].tolist() == [False, False, False, True, False]


def test_holds_no_identifiers(tennis):
    assert "D7" not in id3core.train(tennis, "PlayTennis").to_json()


def test_holds_no_value_of_a_column_that_the_tree_never_asks_about():
    text = "plan,name,age,y\n" + "basic,Ada,4711,a\npro,Ada,4711,b\nbasic,Grace,4713,a\npro,grace,4713,b\n" * 3
    model = id3core.train(id3core.read_table(io.BytesIO(text.encode()), missing=["Linus"]), "y")
    content = json.loads(model.to_json())
    assert [column.name for column in model.fitted.used_columns] == ["plan"]
    assert not re.search("Ada|race|471", json.dumps([content["columns"], content["schema"]]))
    assert load_text(model.to_json()).differences({"plan": "pro", "name": "Ada", "age": 1}).empty


def test_the_size_follows_the_tree_with_many_classes():
    labels = np.arange(3000) % 1000
    table = pd.DataFrame({"x": labels + 0.5, "y": [f"c{label}" for label in labels]})
    model = id3core.train(table, "y", method="cart", criterion="gain")
    assert (model.n_leaves, load_text(model.to_json()).accuracy(table)) == (1000, 1)
    assert len(model.to_json()) < 150 * model.n_nodes


def test_the_cuts_of_pruned_splits_are_not_saved():
    table = pd.DataFrame({"x": np.random.default_rng(0).normal(size=500), "y": np.random.default_rng(1).random(500)})
    table["y"] = table["y"] < np.where(table["x"] > 0, 0.9, 0.1)
    model = id3core.train(table, "y", method="cart", post_prune=True, leaf_price=10)
    assert (
        len(load_text(model.to_json()).fitted.columns[0].cuts) == model.n_leaves - 1 < len(model.fitted.columns[0].cuts)
    )


def test_the_record_of_a_run_comes_back_and_is_no_part_of_the_tree(tennis):
    model = id3core.Model(id3core.train(tennis, "PlayTennis").fitted.compact())
    again = load_text(
        id3core.Model(replace(model.fitted, record={"test": "holdout", "columns": ["a"], "share": None})).to_json()
    )
    assert (again.fitted.record, again.fitted.fingerprint) == (
        {"test": "holdout", "columns": ["a"], "share": None},
        model.fitted.fingerprint,
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_survives_an_editor(encoding):
    text = json.dumps(json.loads(VERSION_1.read_bytes()), indent=4, sort_keys=True).replace("\n", "\r\n")
    assert (
        id3core.load(io.BytesIO(text.encode(encoding))).fitted.fingerprint == id3core.load(VERSION_1).fitted.fingerprint
    )


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2", b"[]", b'{"format": "other"}', b"\x80\x04\x95", b"[" * 100_000])
def test_a_foreign_file(content):
    with pytest.raises(DataError, match="not a saved ID3 model"):
        id3core.load(io.BytesIO(content))


def test_a_newer_file_a_short_file_and_no_file(tmp_path):
    text = VERSION_1.read_text(encoding="utf-8")
    with pytest.raises(DataError, match=r"version 4.*Upgrade"):
        load_text(text.replace('"version": 1', '"version": 4'))
    with pytest.raises(DataError, match="cut short"):
        load_text(text[:-40])
    with pytest.raises(DataError, match="Cannot open"):
        id3core.load(tmp_path / "none.json")


@pytest.mark.slow
def test_any_changed_byte_is_refused_or_harmless():
    content, fingerprint = VERSION_1.read_bytes(), id3core.load(VERSION_1).fitted.fingerprint
    for at in range(len(content)):
        try:
            model = id3core.load(io.BytesIO(content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]))
        except DataError:
            continue
        assert model.fitted.fingerprint == fingerprint


def places(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from places(item)


def small_regression_tree(seed):
    table = amount_table(60, seed)
    return id3core.train(table, "y", method="cart", max_leaves=4, shrinkage=3), table


def small_tree_of_classes(seed):
    return awkward_model(seed + 4, max_leaves=6, pre_prune=False)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("make", [small_tree_of_classes, small_regression_tree])
def test_a_wrong_file_with_a_right_checksum_is_refused_or_usable(make, seed):
    model, table = make(seed)
    text, chance, refused = model.to_json(), random.Random(seed), 0
    junk = [None, -1, 0, 1, 2, 2**31 - 1, 10**400, 1.5, float("nan"), "x", "", [], [[]], {}, True]
    for _ in range(150):
        document = json.loads(text)
        holder, key = chance.choice(list(places({name: document[name] for name in CONTENT})))
        if chance.random() < 0.2:
            del holder[key]
        else:
            holder[key] = chance.choice(junk)
        try:
            loaded = load_text(resealed(document))
            for use in (loaded.to_text, loaded.rules, loaded.to_python, loaded.to_json, loaded.fitted.known_schema):
                use()
            loaded.to_sql("t"), loaded.score_rows(table), loaded.explain(table.head(1)), loaded.differences(table)
        except DataError:
            refused += 1
    assert refused > 50


def test_a_failed_save_leaves_the_old_file(tennis, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "model.json").write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(DataError, match="No space left"):
        id3core.train(tennis, "PlayTennis").save(tmp_path / "model.json")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"model.json": "old"}


@pytest.mark.parametrize(
    "settings",
    [{}, {"method": "cart", "shrinkage": 10}, {"weights": "area"}, {"missing": "share"}, {"extra_rows": 500}],
)
def test_a_reloaded_regression_tree_is_the_same(settings):
    table = amount_table()
    model = id3core.train(table, "y", **settings)
    again = load_text(model.to_json())
    assert (again.target_kind, again.classes, again.to_json()) == ("amount", (), model.to_json())
    assert again.predict(table).tolist() == model.predict(table).tolist()
    assert again.to_text() == model.to_text()


@pytest.mark.parametrize(("name", "value"), [("rows", 1), ("rows", -1), ("means", 1.0), ("squared_errors", -1.0)])
def test_means_that_do_not_add_up_are_refused(name, value):
    document = json.loads(id3core.train(amount_table(), "y").to_json())
    document["tree"][name][0] = value
    with pytest.raises(DataError, match="do not add up"):
        load_text(resealed(document))


def test_a_tree_from_another_program_keeps_its_origin_and_answers(tennis):
    fitted = id3core.train(tennis, "PlayTennis").fitted.compact()
    contrary = replace(fitted.tree, given_answers=1 - fitted.tree.answers)
    again = load_text(id3core.Model(replace(fitted, tree=contrary, origin="a stranger")).to_json())
    assert again.fitted.origin == "a stranger"
    assert not (again.predict(tennis) == tennis["PlayTennis"]).any()
