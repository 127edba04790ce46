import ast
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
LAYERS = [
    "errors",
    "wording",
    "lazy",
    "threads",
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
