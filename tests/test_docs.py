"""The examples in the README and the docs run, and their links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from id3core.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture(autouse=True)
def scratch_clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)


def examples(page, language):
    return "".join(re.findall(f"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL))


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page, "python")], ids=lambda page: page.name)
def test_the_python_examples_run(page):
    exec(examples(page, "python"), {})
    if page.name == "library.md":
        assert all(map(Path.exists, map(Path, ["scored.csv", "model.json", "tree.sql", "report.html", "tree.png"])))


def test_the_commands_run():
    assert {main(shlex.split(line)[1:]) for line in examples(ROOT / "docs/library.md", "sh").splitlines()} == {0}
    assert Path("rules.csv").read_text(encoding="utf-8-sig").startswith("rule,if,then")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
