"""The examples in the README and the docs run, and their links lead somewhere. Those of each release still run."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from id3core.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RELEASED = ROOT / "tests" / "released"


@pytest.fixture(autouse=True)
def scratch_clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)


def examples(page, language):
    return "".join(re.findall(f"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL))


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page, "python")], ids=lambda page: page.name)
def test_the_python_examples_run(page):
    exec(examples(page, "python"), {})


def exit_statuses(commands):
    return {line: main(shlex.split(line)[1:]) for line in commands.splitlines()}


def test_the_commands_run():
    statuses = exit_statuses(examples(ROOT / "docs/library.md", "sh"))
    assert set(statuses.values()) == {0}, statuses


@pytest.mark.parametrize(
    "program", sorted(RELEASED.glob("*/*.py.txt")), ids=lambda path: f"{path.parent.name}-{path.name}"
)
def test_the_released_examples_run_unchanged(program):
    exec(program.read_text(encoding="utf-8"), {})
    if program == RELEASED / "0.1.0" / "library.py.txt":
        assert all(map(Path.exists, map(Path, ["scored.csv", "model.json", "tree.sql", "report.html", "tree.png"])))


@pytest.mark.slow
@pytest.mark.parametrize("release", sorted(RELEASED.iterdir()), ids=lambda folder: folder.name)
def test_the_released_commands_run_unchanged(release):
    statuses = exit_statuses((release / "commands.txt").read_text(encoding="utf-8"))
    assert set(statuses.values()) == {0}, statuses
    assert Path("rules.csv").read_text(encoding="utf-8-sig").startswith("rule,if,then")
    assert Path("scored.csv").read_text(encoding="utf-8-sig").split("\n")[0].endswith(",rule,fallback,reason")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
