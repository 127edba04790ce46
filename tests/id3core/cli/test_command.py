import io
import json
import os
import socket
import subprocess
import sys
import tomllib
from dataclasses import fields
from pathlib import Path

import pandas as pd
import pytest

import id3core
from id3core.cli import app, console, flags, main
from id3core.cli.parser import SUFFIXES
from id3core.data.read import ReadOptions

ROOT = Path(__file__).parents[3]
TENNIS, PENGUINS = (ROOT / "sample_data" / name for name in ("play_tennis.csv", "penguins.csv"))


@pytest.fixture
def id3(capsys, tmp_path, monkeypatch):
    """Runs in a scratch folder that holds tennis.json, and gives standard output and standard error."""
    monkeypatch.chdir(tmp_path)
    id3core.train(pd.read_csv(TENNIS), "PlayTennis").save("tennis.json")

    def run(*arguments, status=0):
        try:
            found = main(list(map(str, arguments)))
        except SystemExit as stop:
            found = stop.code
        printed = capsys.readouterr()
        assert found == status, printed.err
        return printed

    return run


def test_every_setting_and_reading_option_is_a_flag_with_help(id3):
    text = id3("train", "--help").out
    assert all(f"--{field.name.replace('_', '-')}" in text for field in fields(id3core.Settings))
    assert set(flags.READ_FLAGS) == {"names", *(field.name for field in fields(ReadOptions))}


def test_help_starts_without_pandas():
    code = "import sys; from id3core.cli import main; main([]); assert 'numpy' not in sys.modules"
    assert (
        b"id3 train" in subprocess.run([sys.executable, "-c", code], capture_output=True, check=True, cwd=ROOT).stdout
    )


def test_train_prints_the_tree_and_its_figures(id3):
    out, err = id3("train", TENNIS)
    assert id3core.load("tennis.json").to_text() in out
    assert "100.00% (14 right, 0 wrong); no rows were held out" in out
    assert "8 (leaves 5, depth 2)" in out and "Training time" in out
    assert "'PlayTennis', by a guess" in err and "'Day' is left out" in err


@pytest.mark.parametrize("way", ["holdout", "balanced"])
def test_train_is_the_library(id3, way):
    arguments = "--bins 3 --pre-prune --no-post-prune --seed 4 --cuts body_mass_g=3500,4500 --missing branch --json"
    arguments += f" --features island,body_mass_g --features sex --target species --test {way} --save m.json --folds 3"
    result = json.loads(id3("train", PENGUINS, *arguments.split()).out)
    settings = {"bins": 3, "pre_prune": True, "post_prune": False, "seed": 4, "missing": "branch"}
    settings |= {"cuts": {"body_mass_g": [3500, 4500]}, "features": ["island", "body_mass_g", "sex"]}
    split = (id3core.holdout if way == "holdout" else id3core.balanced_split)(
        id3core.read_table(PENGUINS), "species", seed=4
    )
    model = id3core.train(split.train, "species", **settings)
    assert id3core.load("m.json").to_text() == model.to_text() == result["tree"]
    assert (result["accuracy"], result["right"] + result["wrong"]) == (model.accuracy(split.test), len(split.test))
    assert (
        result["cross_validation"]["accuracy"] == id3core.cross_validate(split.train, "species", 3, **settings).accuracy
    )


def test_a_test_file_has_its_own_options(id3, tennis):
    tennis.iloc[:, ::-1].to_csv("test.txt", sep="|", index=False)
    out, _ = id3("train", TENNIS, "--test-file", "test.txt", "--test-delimiter", "|", "--test-max-rows", 6, "--json")
    assert [json.loads(out)[name] for name in ("tested_on", "right", "wrong", "training_rows")] == ["file", 6, 0, 14]


def test_tuning_keeps_the_given_settings(id3):
    out, _ = id3("train", PENGUINS, "--target", "species", "--tune", "size", "--max-depth", 2)
    assert "max_depth=2" in out and "Tuning time" in out


def test_predict_keeps_the_cells_and_says_what_differs(id3):
    Path("new.csv").write_text("wind;Note;Humidity;Outlook\nWeak;007;High;Fog\n;=1+1;Normal; Rain\n")
    out, err = id3("predict", "tennis.json", "new.csv")
    assert [line.split(",")[:5] for line in out.splitlines()] == [
        ["wind", "Note", "Humidity", "Outlook", "prediction"],
        ["Weak", "007", "High", "Fog", "Yes"],
        ["", "'=1+1", "Normal", " Rain", "Yes"],
    ]
    assert "Outlook: new categories; rows: 1 (Fog)" in err and "fallbacks: 1 of 2" in err
    assert id3("predict", "tennis.json", "new.csv", "-o", "scored.csv").out == ""
    assert Path("scored.csv").read_bytes() == out.encode()
    predictions = json.loads(id3("predict", "tennis.json", "new.csv", "--json").out)["predictions"]
    assert [(row["rule"], row["fallback"]) for row in predictions] == [(None, True), (3, False)]


def test_predict_reads_standard_input_and_shows_the_accuracy(id3, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TENNIS.read_bytes())))
    assert "Accuracy: 100.00% (14 right, 0 wrong)" in id3("predict", "tennis.json", "-").err


@pytest.mark.parametrize("form", SUFFIXES)
def test_export(id3, form):
    id3("export", "tennis.json", "-o", f"tree.{SUFFIXES[form]}")
    content = Path(f"tree.{SUFFIXES[form]}").read_bytes()
    assert {"png": b"\x89PNG", "pdf": b"%PDF"}.get(form, b"Outlook") in content
    if form in ("text", "sql", "python"):
        assert id3("export", "tennis.json", "-f", form).out == content.decode()
        assert json.loads(id3("export", "tennis.json", "-f", form, "--json").out)["content"] == content.decode()


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["train", "none.csv"], 1, "none.csv"),
        (["train", TENNIS, "--target", "play"], 1, "'play'"),
        (["train", TENNIS, "--bins", "1"], 1, "bins cannot be 1"),
        (["train", TENNIS, "--bins", "many"], 2, "--bins"),
        (["train", TENNIS, "--cuts", "6,12"], 2, "names no column"),
        (["train", TENNIS, "--save", "nowhere/m.json"], 1, "folder does not exist"),
        (["train", TENNIS, "--tune", "--folds", "5"], 1, "flatter"),
        (["predict", TENNIS, TENNIS], 1, "not a saved ID3 model"),
        (["predict", "tennis.json", PENGUINS], 1, "Outlook"),
        (["predict", "tennis.json", TENNIS, "-o", "./tennis.json"], 1, "overwritten"),
        (["export", "tennis.json", "-o", "tree.doc"], 1, "--format"),
        (["app", "--port", "70000"], 1, "no port"),
    ],
)
def test_an_error_is_one_line(id3, arguments, status, cause):
    out, err = id3(*arguments, status=status)
    assert not out and len(err.splitlines()) == 1
    assert err.startswith("id3: error: ") and cause in err


def test_long_work_shows_progress(id3, monkeypatch):
    assert "Training: " not in id3("train", TENNIS).err
    monkeypatch.setattr(console, "QUIET_SECONDS", 0)
    assert "Training: " in id3("train", TENNIS).err


def test_the_dashboard_is_bound_to_localhost():
    assert {"--server.address=localhost", "--browser.gatherUsageStats=false"} <= set(app.command(None, True))


@pytest.mark.skipif(os.name != "posix", reason="elsewhere, stopping the command leaves the server running")
def test_the_dashboard_has_its_theme_from_any_folder(browser, tmp_path):
    from playwright.sync_api import expect

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    theme = tomllib.loads((ROOT / "id3app" / "config.toml").read_text(encoding="utf-8"))["theme"]
    command = [sys.executable, "-m", "id3core", "app", "--port", str(port), "--no-browser"]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE) as server:
        try:
            assert any(b"URL" in line for line in server.stdout)
            with browser.new_page() as page:
                page.goto(f"http://localhost:{port}")
                page.get_by_test_id("stMetric").first.wait_for()
                expect(page.locator("html")).to_have_css("font-size", f"{theme['baseFontSize']}px")
        finally:
            server.kill()  # Streamlit has been seen to ignore a polite stop
