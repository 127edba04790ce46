import ast
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = [
    "errors",
    "wording",
    "lazy",
    "threads",
    "allocator",
    "limits",
    "progress",
    "writing",
    "settings",
    "data",
    "tree",
    "summary",
    "learn",
    "explain",
    "evaluate",
    "store",
    "draw",
    "export",
    "model",
    "imported",
    "teach",
    "tuning",
    "run",
    "sklearn",
    "cli",
    "__main__",
]
# Released programs import these from `evaluate`, so they stay there, but they are the search's public face.
IN_TUNING_LAYER = [("evaluate", "tuning"), ("evaluate", "sweeps")]


def layer_of(module):
    return "tuning" if tuple(module[:2]) in IN_TUNING_LAYER else module[0]


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_run_one_way():
    for path in (ROOT / "id3core").rglob("*.py"):
        layer = layer_of(path.relative_to(ROOT / "id3core").with_suffix("").parts)
        for package, *rest in imports_of(path):
            assert package not in ("streamlit", "plotly", "id3app"), path
            if package == "id3core" and layer != "__init__":
                # The package's root hands out names from every layer, so only the command may use it.
                imported = layer_of(rest) if rest and rest[0] in LAYERS else "cli"
                assert LAYERS.index(imported) <= LAYERS.index(layer), f"{path} imports {rest or package}"


def test_training_loads_no_heavy_library():
    script = (
        "import sys, id3core; id3core.train(id3core.read_table('sample_data/iris.csv'), 'species'); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True)
    assert {"streamlit", "plotly", "sklearn", "scipy", "sqlglot"}.isdisjoint(loaded.stdout.split())


def test_a_checkout_and_an_installed_package_have_the_same_configuration():
    checkout, installed = (
        tomllib.loads((ROOT / name).read_text()) for name in (".streamlit/config.toml", "id3app/config.toml")
    )
    assert checkout == installed


def test_every_folder_goes_into_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {
        path.parent for top in ("id3app", "id3core") for path in (ROOT / top).rglob("*.*") if path.suffix != ".pyc"
    }
    assert {".".join(folder.relative_to(ROOT).parts) for folder in folders} <= set(listed)


# Classes and amounts differ behind three seams. Each entry has the code that must go through one, what that code may
# not read, and the files that are part of the seam or that serve only one kind of target.
NODE_STATISTICS = r"tree\.(counts|moments|majorities|shares|share_of)"
SEAMS = {
    "the target": (
        ["id3core/learn", "id3core/tuning"],
        NODE_STATISTICS,
        [],
    ),
    "a node's summary": (
        ["id3core/export", "id3core/draw", "id3core/cli", "id3core/run", "id3app"],
        rf"{NODE_STATISTICS}|tree\.(answers|own_answers|weighted_counts)",
        [
            "id3core/draw/colouring.py",
            "id3core/draw/faces.py",
            "id3core/export/handover/classes.py",
            "id3core/export/worked/notation.py",
            "id3core/export/worked/sheet.py",
            "id3app/views/better.py",
            "id3app/widgets/interest.py",
        ],
    ),
    "a score": (
        ["id3core/evaluate/verdict.py", "id3core/tuning", "id3core/export", "id3core/cli", "id3app/views/history.py"],
        r"\w+\.(accuracy|confusion|r2|rmse|mae)",
        ["id3core/export/handover/amounts.py"],
    ),
}


def attributes_read(path):
    """Each as its last two names, so `fitted.tree.counts` gives `tree.counts`."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Attribute | ast.Name):
            owner = node.value.attr if isinstance(node.value, ast.Attribute) else node.value.id
            yield f"{owner}.{node.attr}"


@pytest.mark.parametrize("seam", SEAMS)
def test_no_code_reaches_round_a_seam(seam):
    places, hidden, exempt = SEAMS[seam]
    paths = [path for place in places for path in (ROOT / place, *(ROOT / place).rglob("*.py")) if not path.is_dir()]
    reaching = {
        path.relative_to(ROOT).as_posix()
        for path in paths
        if any(re.fullmatch(hidden, attribute) for attribute in attributes_read(path))
    }
    assert reaching - set(exempt) == set(), f"Read {seam} instead."
