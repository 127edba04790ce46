"""The models in version_1/ and version_2/ were saved by the last release that wrote each version, from the first 40
rows of a made-up customers.csv. answers.csv has what that release answered for all 60, as class|probability|rule."""

import csv
import io
import json
from pathlib import Path

import pandas as pd
import pytest
from routes import in_python

import id3core
from id3core.run.running import plan_of

FOLDER, FOLDER_2 = (Path(__file__).with_name(f"version_{version}") for version in (1, 2))
FILE = FOLDER / "customers.csv"
ANSWERS, ANSWERS_2 = (pd.read_csv(folder / "answers.csv") for folder in (FOLDER, FOLDER_2))
DROPPED = ("version", "checksum", "largest")


def answers(model, rows):
    scored = model.score_rows(rows)[["prediction", "probability", "rule"]].itertuples(index=False)
    return [f"{label}|{share:.6f}|{'' if pd.isna(rule) else rule}" for label, share, rule in scored]


@pytest.mark.parametrize("name", ANSWERS)
def test_answers_as_it_did_by_every_route(name):
    model = id3core.load(FOLDER / f"{name}.json")
    saved_again = id3core.load(io.BytesIO(model.to_json().encode()))
    for one in (model, saved_again):
        for rows in (id3core.read_table(FILE, like=one), id3core.read_table(FILE), pd.read_csv(FILE)):
            assert answers(one, rows) == ANSWERS[name].tolist()
    texts = list(csv.DictReader(FILE.read_text().splitlines()))
    assert in_python(model, texts) == [answer.split("|")[0] for answer in ANSWERS[name]]


@pytest.mark.parametrize("name", ANSWERS)
def test_opens_whole(name):
    model, saved = id3core.load(FOLDER / f"{name}.json"), json.loads((FOLDER / f"{name}.json").read_bytes())
    assert model.settings == id3core.Settings(**saved["settings"])
    assert model.fitted.tree.counts[:].tolist() == saved["tree"]["counts"]
    assert (list(model.fitted.schema.layout), dict(model.fitted.schema.left_out)) == (
        saved["source"]["layout"],
        dict(saved["source"]["left_out"]),
    )
    for column, record in zip(model.fitted.columns, saved["columns"], strict=True):
        assert json.loads(json.dumps({part: getattr(column, part) for part in record})) == record


def test_the_cuts_of_a_binned_target_are_recovered():
    model, table = id3core.load(FOLDER / "binned.json"), id3core.read_table(FILE)
    binned = id3core.bin_target(table, "spend", 3, like=table.head(40))
    assert model.accuracy(table) == model.accuracy(binned) > 0.5


def test_the_working_of_an_old_model_opens_on_its_table():
    model, table = id3core.load(FOLDER / "default.json"), id3core.read_table(FILE)
    assert (
        id3core.Workings(model, table.head(40).drop(columns="spend")).at(0).chosen.column
        == model.fitted.column_at(0).name
    )


@pytest.mark.parametrize("name", ANSWERS_2)
def test_version_2_answers_as_it_did_by_every_route(name):
    file, model = FOLDER_2 / "customers.csv", id3core.load(FOLDER_2 / f"{name}.json")
    saved_again = id3core.load(io.BytesIO(model.to_json().encode()))
    for one in (model, saved_again):
        for rows in (id3core.read_table(file, like=one), pd.read_csv(file)):
            assert answers(one, rows) == ANSWERS_2[name].tolist()
    texts = list(csv.DictReader(file.read_text().splitlines()))
    assert in_python(model, texts) == [answer.split("|")[0] for answer in ANSWERS_2[name]]


def holds(new, old):
    """Whether all of `old` is in `new`, which may have more keys."""
    if isinstance(old, dict):
        return all(name in new and holds(new[name], part) for name, part in old.items() if name not in DROPPED)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("name", ANSWERS_2)
def test_version_2_opens_whole(name):
    file = FOLDER_2 / f"{name}.json"
    assert holds(json.loads(id3core.load(file).to_json()), json.loads(file.read_bytes()))


def test_the_run_of_a_version_2_model_comes_back():
    plan, _ = plan_of(id3core.load(FOLDER_2 / "run.json"))
    assert (plan.test, plan.test_share, plan.costs, plan.settings.positive) == ("holdout", 0.3, (5, 1), "leave")


def test_what_version_2_left_unsaid_is_filled_in():
    settings = {name: id3core.load(FOLDER_2 / f"{name}.json").settings for name in ("default", "ranking", "weights")}
    assert (settings["default"].grown_for, settings["ranking"].grown_for) == ("accuracy", "ranking")
