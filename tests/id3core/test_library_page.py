import re
import shlex
import shutil
from pathlib import Path

import pytest

from id3core.cli import main

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def scratch_clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)


def examples(language):
    page = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    return "".join(re.findall(f"```{language}\n(.*?)```", page, re.DOTALL))


def test_the_python_examples_run():
    pytest.importorskip("sklearn")
    exec(examples("python"), {})
    assert {"scored.csv", "model.json", "tree.sql", "report.html", "tree.png"} <= {
        path.name for path in Path().iterdir()
    }


def test_the_commands_run():
    assert {main(shlex.split(line)[1:]) for line in examples("sh").splitlines()} == {0}
    assert Path("rules.csv").read_text(encoding="utf-8-sig").startswith("rule,if,then")
