"""The interactive tree, as a script and a style sheet that the dashboard and the HTML report share."""

from importlib.resources import files

# The scripts share one scope, and together define the class `Explorer`.
_SCRIPTS = ("dom", "tree", "layout", "cards", "scene", "camera", "framing", "toolbar", "panels", "input", "explorer")


def asset(name: str) -> str:
    return (files(__name__) / "assets" / name).read_text(encoding="utf-8")


def script(*own: str) -> str:
    """The explorer's code, followed by the scripts that use it, such as "page" or "component"."""
    return "\n".join(asset(f"{name}.js") for name in (*_SCRIPTS, *own))


def style() -> str:
    return "\n".join(asset(f"{name}.css") for name in ("frame", "panels", "cards"))
