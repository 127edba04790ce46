import io
import json
import os
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from awkward_tables import answers, awkward_model, chain_model, probes

import id3core
from id3core import DataError
from id3core.limits import MAX_DEPTH
from id3core.store.model_file import checksum

VERSION_1 = Path(__file__).with_name("model_version_1.json")
CONTENT = ("source", "classes", "settings", "columns", "tree")


def load_text(text):
    return id3core.load(io.BytesIO(text.encode()))


def resealed(document):
    return json.dumps(document | {"checksum": checksum({name: document.get(name) for name in CONTENT})})


@pytest.mark.parametrize("seed", range(int(os.environ.get("ID3_SEEDS", 24))))
def test_a_reloaded_model_is_the_same(seed, tmp_path):
    model, table = awkward_model(seed)
    model.save(tmp_path / "model.json")
    again, rows = id3core.load(tmp_path / "model.json"), probes(model, table, seed)
    assert again.fingerprint == model.compact().fingerprint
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


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_survives_an_editor(encoding):
    text = json.dumps(json.loads(VERSION_1.read_bytes()), indent=4, sort_keys=True).replace("\n", "\r\n")
    assert id3core.load(io.BytesIO(text.encode(encoding))).fingerprint == id3core.load(VERSION_1).fingerprint


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2", b"[]", b'{"format": "other"}', b"\x80\x04\x95", b"[" * 100_000])
def test_a_foreign_file(content):
    with pytest.raises(DataError, match="not a saved ID3 model"):
        id3core.load(io.BytesIO(content))


def test_a_newer_file_a_short_file_and_no_file(tmp_path):
    text = VERSION_1.read_text(encoding="utf-8")
    with pytest.raises(DataError, match=r"version 2.*Upgrade"):
        load_text(text.replace('"version": 1', '"version": 2'))
    with pytest.raises(DataError, match="cut short"):
        load_text(text[:-40])
    with pytest.raises(DataError, match="Cannot open"):
        id3core.load(tmp_path / "none.json")


def test_any_changed_byte_is_refused_or_harmless():
    content, fingerprint = VERSION_1.read_bytes(), id3core.load(VERSION_1).fingerprint
    for at in range(len(content)):
        try:
            model = id3core.load(io.BytesIO(content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]))
        except DataError:
            continue
        assert model.fingerprint == fingerprint


def places(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from places(item)


@pytest.mark.parametrize("seed", range(4))
def test_a_wrong_file_with_a_right_checksum_is_refused_or_usable(seed):
    model, table = awkward_model(seed + 4, max_leaves=6, pre_prune=False)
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
            for use in (loaded.to_text, loaded.rules, loaded.to_python, loaded.to_json, loaded.template):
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
