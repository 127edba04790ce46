import inspect
import pydoc
import re
import warnings
from pathlib import Path

import pytest
import write_keywords

import id3core
from id3core.settings import HELP

DOCS = "".join(path.read_text(encoding="utf-8") for path in (Path(__file__).parents[2] / "docs").glob("*.md"))


@pytest.fixture
def model(tennis):
    return id3core.train(tennis, "PlayTennis", exclude="Day")


@pytest.mark.parametrize("name", ["train", "tune", "cross_validate"])
def test_every_setting_is_a_documented_keyword(name):
    function = getattr(id3core, name)
    parameters, text = inspect.signature(function).parameters, " ".join(pydoc.render_doc(function).split())
    for setting, explanation in HELP.items():
        assert parameters[setting].default == getattr(id3core.Settings, setting)
        assert explanation in text
    assert all(re.search(rf"^{name}\b", function.__doc__, re.MULTILINE) for name in parameters)


def test_an_editor_sees_the_same_settings():
    assert write_keywords.PATH.read_text(encoding="utf-8") == write_keywords.source(), "run tests/write_keywords.py"


def test_every_public_name_is_explained_and_every_documented_name_is_public():
    assert all(inspect.getdoc(getattr(id3core, name)) and name in DOCS for name in dir(id3core))
    assert set(re.findall(r"\bid3core\.(\w+)(?![\w.]| import)", DOCS)) - {"sklearn"} <= set(dir(id3core))


def test_the_version_is_the_changelogs_latest():
    changelog = (Path(__file__).parents[2] / "CHANGELOG.md").read_text(encoding="utf-8")
    assert re.findall(r"^## (.+)", changelog, re.MULTILINE)[0] == id3core.__version__


def test_a_model_shows_what_the_docs_describe(model):
    public = {name for name in dir(model) if not name.startswith("_")} - {"fitted"}
    assert set(re.findall(r"\bmodel\.(\w+)", DOCS)) - {"json", "py"} <= public
    for name in public:
        assert re.search(rf"[.`]{name}\b", DOCS), name
        assert inspect.getdoc(getattr(id3core.Model, name)) if hasattr(id3core.Model, name) else getattr(model, name)
    assert "router" not in pydoc.render_doc(id3core.Model)


@pytest.mark.parametrize("name", ["train", "tune"])
def test_one_warning_names_what_is_left_out(tennis, name):
    tennis.loc[0, "PlayTennis"] = None
    with pytest.warns(id3core.DataWarning, match="'Day' is left out.*1 row without a class") as caught:
        getattr(id3core, name)(tennis, "PlayTennis")
    assert [warning.filename for warning in caught] == [__file__]


def test_what_the_user_leaves_out_gives_no_warning(tennis):
    with warnings.catch_warnings(action="error"):
        assert "Wind" not in id3core.train(tennis, "PlayTennis", exclude=["Day", "Wind"]).to_text()


@pytest.mark.parametrize("name", ["train", "tune", "cross_validate", "holdout"])
@pytest.mark.parametrize("as_arrays", [False, True])
def test_a_call_in_scikit_learns_style_gets_the_remedy(tennis, name, as_arrays):
    parts = tennis.drop(columns="PlayTennis"), tennis["PlayTennis"]
    with pytest.raises(id3core.DataError, match=r"^The target must be the name of a column.*assign"):
        getattr(id3core, name)(*(part.to_numpy() if as_arrays else part for part in parts))
