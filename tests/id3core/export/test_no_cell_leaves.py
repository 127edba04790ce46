"""An export holds counts, cuts and the categories that the tree asks about. It holds no other cell."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from saved_files import file

import id3core
from id3core.export.rules import rules_csv

WORD = "zyxquokka"
N_ROWS = 240
ROW = 17


def planted_file():
    """Every column but the unused ones bears on the target, and each has the word in one cell."""
    random = np.random.default_rng(0)
    writers = {
        "plain": str,
        "money": lambda level: f"${level * 31:,}",
        "weight": lambda level: f"{level} kg",
        "beside a number": str,
        "day": lambda level: f"{pd.Timestamp('2024-01-01') + pd.Timedelta(days=level):%Y-%m-%d}",
        "local day": lambda level: f"{pd.Timestamp('2024-01-01') + pd.Timedelta(days=level):%d/%m/%Y}",
        "clock": lambda level: f"{level // 5}:{level % 5 * 13:02}",
    }
    levels = random.integers(100, size=(len(writers), N_ROWS))
    table = pd.DataFrame({name: map(writers[name], own) for name, own in zip(writers, levels.tolist(), strict=True)})
    score = levels.sum(axis=0)
    table["unused category"] = "usual"
    table["left out"] = random.choice(["a", "b"], N_ROWS)
    table["identifier"] = [f"person {at}" for at in range(N_ROWS)]
    table["free text"] = [f"called on day {at} about the bill" for at in range(N_ROWS)]
    table.loc[ROW] = f"ask {WORD.title()}"
    table.loc[ROW, "beside a number"] = f"12 {WORD}"
    table.loc[ROW, "weight"] = f"about 70 says {WORD}"
    # A twin of that row, so that no split on a category can gain by setting it apart.
    table.loc[ROW + 1] = table.loc[ROW].where(table.columns != "unused category", "usual")
    score[ROW + 1] = score[ROW]
    table["class"] = np.where(score > np.median(score), "high", "low")
    table["amount"] = (score * 1.5).astype(str)
    table.loc[ROW + 2, "amount"] = f"see {WORD}"
    return table.to_csv(index=False), list(writers)


def unpacked(content):
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def exports(model, test, folder):
    texts = {
        "model": model.to_json(),
        "Python": model.to_python(),
        "text": model.to_text(),
        "DOT": model.to_dot(),
        "report": model.to_html(test=test),
        "notebook": model._repr_html_(),
        "notes": " ".join(id3core.notes(model)),
    }
    texts |= {f"SQL {name}": model.to_sql("t", name, details=True) for name in (None, "postgres", "mysql", "spark")}
    model.to_excel(folder / "tree.xlsx", test=test)
    model.draw(folder / "tree.svg", max_depth=3)
    files = {path.name: unpacked(path.read_bytes()) for path in folder.iterdir()}
    files["rules"] = rules_csv(model.fitted, model.rules(test))
    return {name: text.encode() for name, text in texts.items()} | files


def leaks(found):
    return [name for name, content in found.items() if WORD.encode() in content.lower()]


@pytest.mark.parametrize(
    ("target", "method"),
    [
        ("class", "cart"),
        *(pytest.param(*case, marks=pytest.mark.slow) for case in [("class", "id3"), ("class", "c4.5")]),
        *(pytest.param("amount", method, marks=pytest.mark.slow) for method in ("id3", "chaid")),
    ],
)
def test_a_word_planted_in_every_kind_of_cell_is_in_no_export(target, method, tmp_path):
    text, quantities = planted_file()
    table = id3core.read_table(file(text))
    exclude = ["left out", "amount" if target == "class" else "class"]
    settings = {"method": method, "exclude": exclude, "post_prune": False, "min_leaf": 5}
    model = id3core.run_plan(id3core.Plan(target, id3core.Settings(**settings)), table).model
    asked = {column.name for column in model.fitted.used_columns}
    assert asked <= set(quantities) and (method != "cart" or len(asked) >= 6)
    assert leaks(exports(model, table, tmp_path)) == []


def test_a_category_that_the_tree_asks_about_is_in_every_export(tmp_path):
    table = pd.DataFrame({"pet": [WORD, "cat"] * 10, "y": ["odd", "even"] * 10})
    found = exports(id3core.train(table, "y"), table, tmp_path)
    assert set(found) - set(leaks(found)) <= {"notes"}
