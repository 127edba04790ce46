import io
import json
import os
import re
import shlex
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
from id3core.cli.parser import SUFFIXES, build_parser
from id3core.data.read import ReadOptions

ROOT = Path(__file__).parents[3]
TENNIS, PENGUINS, CHURN = (ROOT / "sample_data" / f"{name}.csv" for name in ("play_tennis", "penguins", "churn"))


@pytest.fixture
def id3(capsys, tmp_path, monkeypatch):
    """Runs in a scratch folder that holds tennis.json, and gives standard output and standard error."""
    monkeypatch.chdir(tmp_path)
    id3core.train(pd.read_csv(TENNIS), "PlayTennis", exclude="Day").save("tennis.json")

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


def test_train_ends_with_the_verdict(id3):
    table = id3core.read_table(CHURN)
    verdict = id3core.run_plan(id3core.Plan("churn", id3core.Settings(post_prune=False)), table).verdict
    out, _ = id3("train", CHURN, "--no-post-prune")
    assert out.endswith(f"{verdict}\nA better tree is likely with --tune.\n")
    assert json.loads(id3("train", CHURN, "--no-post-prune", "--json").out)["verdict"]["sentence"] == str(verdict)


def test_flags_that_are_not_plain_values(id3):
    arguments = "--method CHAID --max-depth none --class-weight No=2 --class-weight Yes=0.5 --exclude Day,Wind --json"
    settings = json.loads(id3("train", TENNIS, *arguments.split()).out)["settings"]
    own = {"max_depth": None, "class_weight": {"No": 2, "Yes": 0.5}, "exclude": ["Day", "Wind"]}
    assert settings == {"method": "chaid"} | own


def test_tuning_within_a_method_is_the_librarys(id3):
    result = json.loads(id3("train", PENGUINS, "--target", "species", "--tune", "--method", "id3", "--json").out)
    rows = id3core.holdout(id3core.read_table(PENGUINS), "species").train
    assert result["tree"] == id3core.tune(rows, "species", method="id3").to_text()
    assert set(result["settings"]) <= {"bins", "pre_prune", "significance", "post_prune"}


def test_costs_set_the_cutoff_and_the_hand_over_has_its_title(id3):
    arguments = ["--max-leaves", 8, "--costs", "4,1", "--title", "Who <leaves>", "--json", "--save", "m.json"]
    result = json.loads(id3("train", CHURN, *arguments, "--report", "r.html", "--workbook", "w.xlsx").out)
    counts = result["at_cutoff"]
    assert result["settings"] == {"max_leaves": 8, "positive": "Yes", "cutoff": 0.2}
    assert counts["cost"] == 4 * counts["missed"] + counts["false_alarms"]
    assert counts["found"] == sum(one["cases"] for one in result["segments"] if one["probability"] >= 0.2) > 0
    assert "Who &lt;leaves&gt;" in Path("r.html").read_text(encoding="utf-8")
    assert "Who <leaves>" in pd.read_excel("w.xlsx", header=None, engine="openpyxl").to_numpy()
    answers = [json.loads(id3("predict", "m.json", CHURN, "--json", *more).out) for more in ([], ["--cutoff", 0.6])]
    saved, stricter = (sum(row["prediction"] == "Yes" for row in one["predictions"]) for one in answers)
    assert saved > stricter


def test_a_binned_target_is_scored_by_the_saved_cuts(id3):
    arguments = ["--target", "body_mass_g", "--bin-target", 3, "--test", "training", "--save", "m.json", "--json"]
    trained = json.loads(id3("train", PENGUINS, *arguments).out)
    assert len(id3core.load("m.json").classes) == 3
    assert json.loads(id3("predict", "m.json", PENGUINS, "--json").out)["accuracy"] == trained["accuracy"]


def test_a_validation_file_prunes_and_is_not_the_test(id3, tennis):
    tennis.assign(PlayTennis=["No", *["Yes"] * 13]).tail(13).to_csv("check.csv", index=False)
    arguments = ["--prune-rule", "reduced-error", "--validation-file", "check.csv", "--json"]
    result = json.loads(id3("train", TENNIS, *arguments).out)
    assert (result["tested_on"], result["leaves"], result["right"]) == ("training", 1, 9)


@pytest.mark.parametrize("way", [[], ["--test", "training"], ["--test-file", "clean.csv"]])
def test_text_among_the_amounts_is_named_however_the_tree_is_tested(id3, way):
    clean = "size,price\n" + "".join(f"{n % 9},{n * 7.5}\n" for n in range(80))
    Path("clean.csv").write_text(clean)
    Path("asked.csv").write_text(clean.replace(",75.0", ",on request"))
    notes = id3("train", "asked.csv", "--target", "price", *way).err
    assert "“on request” (row 12)" in notes
    assert notes.count("1 row without an amount is left out. Text in the target 'price' counts as empty.") == 1


def test_the_weights_are_not_guessed_to_be_the_target(id3):
    rows = (f"{n % 3},{'ab'[n % 2]},{n * n + 7}\n" for n in range(12))
    Path("counts.csv").write_text("deck,saved,count\n" + "".join(rows))
    assert "The target is 'saved'" in id3("train", "counts.csv", "--weights", "count").err


def test_a_question_names_flags_that_answer_it(id3):
    Path("dates.csv").write_text("day,y\n" + "".join(f"0{n % 3 + 1}/0{n}/2024,{'ab'[n % 2]}\n" for n in range(1, 9)))
    flags = re.findall(r"(--[a-z-]+) \(", id3("train", "dates.csv", status=1).err)
    assert sorted(flags) == ["--day-first", "--no-day-first"]
    assert "day-first" not in id3("train", "dates.csv", flags[0]).err


@pytest.mark.parametrize("prefix", ["", "test_"])
@pytest.mark.parametrize(
    ("option", "value", "parsed"),
    [("day_first", False, False), ("missing", (), []), ("missing", ("-1e9", "N A"), ["-1e9", "N A"])],
)
def test_the_flags_in_a_question_parse_to_its_answer(prefix, option, value, parsed):
    options = build_parser().parse_args(["train", "f", *shlex.split(flags.reading_flags(option, value, prefix))])
    assert flags.given_reading(options, prefix) == {option: parsed}


@pytest.mark.parametrize("option", ["day_first", "minutes_first"])
@pytest.mark.parametrize("value", [True, False])
def test_the_flags_in_a_question_about_one_column_parse_to_its_answer(option, value):
    options = build_parser().parse_args(["train", "f", *shlex.split(flags.column_flags("x", option, value))])
    assert flags.given_reading(options) == {"by_column": {"x": {option: value}}}


def test_scored_rows_as_a_workbook_keep_their_text_and_their_places(id3):
    Path("new.csv").write_text(
        "Wind,code,size,Humidity,Outlook\nWeak,007,2.5,High,Sunny\n,,,,\nWeak,=1+1,4,High,Rain\n"
    )
    id3("predict", "tennis.json", "new.csv", "-o", "scored.xlsx")
    rows = pd.read_excel("scored.xlsx", dtype=object, engine="openpyxl").fillna("")
    assert rows[["code", "size", "prediction"]].to_numpy().tolist() == [
        ["007", 2.5, "No"],
        [""] * 3,
        ["=1+1", 4, "Yes"],
    ]


@pytest.mark.skipif(os.name != "posix", reason="a limit on a file's size stands in for a full disk")
@pytest.mark.parametrize("python", [[], ["-u"]], ids=["buffered", "unbuffered"])
def test_output_that_does_not_fit_is_an_error(id3, python):
    code = "import resource, sys; from id3core.cli import main; resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)); "
    command = [sys.executable, "-B", *python, "-c", code + "sys.exit(main())", "predict", "tennis.json", TENNIS]
    with open("scored.csv", "wb") as file:
        done = subprocess.run(command, stdout=file, stderr=subprocess.PIPE, env=os.environ | {"PYTHONPATH": str(ROOT)})
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith(b"id3: error: Cannot write the output")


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
    assert {"png": b"\x89PNG", "pdf": b"%PDF", "excel": b"xl/workbook"}.get(form, b"Outlook") in content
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
        (["train", TENNIS, "--save", "x.dot", "--draw", "./x.dot"], 1, "two results"),
        (["train", TENNIS, "--draw", "x.gif"], 1, ".png"),
        (["train", PENGUINS, "--group", "Island"], 1, "Did you mean 'island'"),
        (["train", TENNIS, "--cutoff", "0.3"], 1, "--positive"),
        (["train", TENNIS, "--tune", "--edits", '[[[], "Wind"]]'], 1, "Tune first"),
        (["train", TENNIS, "--save", "."], 1, "is a folder"),
        (["train", TENNIS, "--output", "scored.xlsx"], 1, "in .json"),
        (["train", TENNIS, "--workbook", "tree.csv"], 1, "in .xlsx"),
        (["train", TENNIS, "--costs", "5"], 2, "two costs"),
        (["train", TENNIS, "--costs", "5,0"], 1, "above 0"),
        (["train", TENNIS, "--positive", "Maybe"], 1, "not a class"),
        (["train", TENNIS, "--bin-target", "3"], 1, "cannot be cut"),
        (["train", TENNIS, "--validation-max-rows", "3"], 1, "--validation-file"),
        (["train", TENNIS, "--validation-file", TENNIS], 1, "--prune-rule reduced-error"),
        (["train", CHURN, "--validation-file", CHURN, "--prune-rule", "reduced-error"], 1, "holds the test rows"),
        (["predict", "tennis.json", TENNIS, "-o", "scored.parquet"], 1, ".csv or .xlsx"),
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
