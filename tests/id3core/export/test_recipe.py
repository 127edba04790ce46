import numpy as np
import pandas as pd
import pytest

import id3core
from id3core.data.target_bins import bin_target
from id3core.run.plan import FileRecord
from id3core.run.recipe import code_for_run

NAME = "it's {a} file.csv"
TARGET = 'went "away"'


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    table = pd.DataFrame({"months": random.integers(30, size=90), "region": random.integers(3, size=90)})
    table["spend"] = (table["months"] * 2.5 + random.normal(size=90) * 9).round(2)
    table[TARGET] = np.where(table["spend"] > 45, "no", "yes")
    table.to_csv(NAME, index=False, sep=";")
    table.tail(30).to_csv("test.txt", index=False, sep="|")
    return id3core.read_table(NAME)


def run(code):
    names = {}
    exec(code, names)
    return names["model"]


@pytest.mark.parametrize("testing", ["holdout", "balanced", "file", "training"])
@pytest.mark.parametrize("classes", [None, 3])
def test_reproduces_the_run(table, testing, classes, capsys):
    target = "spend" if classes else TARGET
    settings = id3core.Settings(seed=5, cuts={"months": [6, 12]}, categorical=["region"], edits=[((), "region")])
    test = table.tail(30).head(20)
    if classes:
        table, test = bin_target(table, target, classes), bin_target(test, target, classes, like=table)
    split = id3core.holdout(table, target, 0.4, 5) if testing == "holdout" else id3core.balanced_split(table, target, 5)
    train, test = {"file": (table, test), "training": (table, table)}.get(testing, (split.train, split.test))
    expected = id3core.train(train, target, **settings.changed())
    files = {"table": FileRecord(NAME, {"delimiter": ";"}), "test": FileRecord("test.txt", {"max_rows": 20})}
    code = code_for_run(id3core.Plan(target, settings, classes, testing, 0.4), files)
    assert run(code).to_text() == expected.to_text()
    assert f"rows: accuracy {expected.accuracy(test):.1%} (" in capsys.readouterr().out.splitlines()[-1]


def test_a_names_file_and_column_kinds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.data").write_text("1,a,yes\n2,a,no\n1,b,yes\n2,b,no\n")
    (tmp_path / "t.names").write_text("yes, no.\ncode: continuous.\nletter: a, b.\n")
    options = {"kinds": (("code", "category"),), "sheet": None}
    model = run(code_for_run(id3core.Plan("class"), {"table": FileRecord("t.data", options, "t.names")}))
    assert model.rules()["if"].tolist() == ["code = 1", "code = 2"]


def test_a_tuned_run_with_costs_and_a_validation_file(table):
    validation = id3core.read_table("test.txt", like=table)
    files = {"table": FileRecord(NAME), "validation": FileRecord("test.txt")}
    settings = id3core.Settings(prune_rule="reduced-error", class_weight={"no": 2}, exclude=["spend"])
    plan = id3core.Plan(TARGET, settings, tune="accuracy", within_method=True, keep=["post_prune"], costs=(3, 1))
    done = id3core.run_plan(plan, table, validation=validation, files=files)
    for asked in (done.plan, done.settled):
        assert run(code_for_run(asked, done.files)).fitted.fingerprint == done.model.fitted.fingerprint
