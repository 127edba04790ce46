"""The interactive tree, as a script and a style sheet that the dashboard and the HTML report share."""

from importlib.resources import files

# The scripts share one scope, and together define the class `Explorer`.
_SCRIPTS = ("dom", "tree", "layout", "cards", "scene", "camera", "framing", "toolbar", "panels", "input", "explorer")


def asset(name: str) -> str:
    return (files(__name__) / "assets" / name).read_text(encoding="utf-8")


def script(entry: str) -> str:
    """The explorer's code, followed by the script that starts it: "page" or "component"."""
    return "\n".join(asset(f"{name}.js") for name in (*_SCRIPTS, entry))


def style() -> str:
    return "\n".join(asset(f"{name}.css") for name in ("frame", "panels", "cards"))
