import io
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
import sqlglot
from awkward_tables import answers, awkward_amount_model, awkward_model, chain_model, check_amounts, probes, seeds, tidy
from databases import engine  # noqa: F401
from routes import TABLE, as_texts, in_sqlite

import id3core
from id3core.export.code.branching import NESTING
from id3core.limits import MAX_DEPTH

# ruff: noqa: F811


def check(engine, model, rows, types=None):
    found = [row[rows.shape[1] :] for row in engine(model, rows, types, details=True)]
    assert tidy((*row[:2], *row[-2:]) for row in found) == answers(model, rows)


@pytest.mark.parametrize("seed", seeds(4, 24))
def test_matches_predict(engine, seed):
    model, table = awkward_model(seed)
    check(engine, model, probes(model, table, seed))


@pytest.mark.parametrize("seed", seeds(2, 9))
def test_matches_predict_for_an_amount(engine, seed):
    model, table = awkward_amount_model(seed)
    rows = probes(model, table, seed)
    check_amounts([row[rows.shape[1] :] for row in engine(model, rows, details=True)], model, rows)


@pytest.mark.parametrize("seed", seeds(1, 8))
def test_matches_predict_when_nothing_may_nest(engine, seed, monkeypatch):
    monkeypatch.setattr("id3core.export.code.branching.NESTING", 0)
    model, table = awkward_model(seed, post_prune=False, pre_prune=False)
    check(engine, model, probes(model, table, seed))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["number", "category"])
def test_the_deepest_tree(engine, kind):
    model, table = chain_model(MAX_DEPTH, kind)
    rows = table.iloc[[0, 1, 250, 499, 500, 500]].reset_index(drop=True)
    rows.loc[5, "c498"] = np.nan if kind == "number" else "new"
    assert model.depth == MAX_DEPTH
    assert engine.predict(model, rows) == model.predict(rows).tolist()


def test_selects_every_column_and_the_prediction(engine):
    model = id3core.train(pd.DataFrame({"colour": ["red", "red", "blue"], "y": ["yes", "yes", "no"]}), "y")
    rows = pd.DataFrame({"id": [7], "colour": ["green"]})
    assert engine(model, rows) == [(7, "green", "yes")]
    assert tidy(row[2:] for row in engine(model, rows, details=True)) == [("yes", "0.666667", None, True)]
    assert "ELSE 'yes' -- fallback" in model.to_sql(TABLE)


def test_a_single_leaf(engine):
    table = pd.DataFrame({"x": [1.0], "y": ["only"]})
    check(engine, id3core.train(table, "y"), table)


@pytest.mark.parametrize(
    ("trained", "stored"),
    [(["1", "2"], [1, 2]), (["1", "2"], [1.0, 2.0]), ([1, 2], [1.0, 2.0]), (["1.0", "2.0"], ["1", "2"])],
)
def test_codes_come_back_in_another_type(engine, trained, stored):
    model = id3core.train(pd.DataFrame({"x": trained * 2, "y": ["a", "b"] * 2}), "y", categorical=["x"])
    assert engine.predict(model, pd.DataFrame({"x": stored})) == ["a", "b"]


@pytest.mark.parametrize("ending", ["", " 00:00:00", "T00:00:00", "T00:00:00.000Z"])
def test_a_date_on_the_cut_however_it_is_stored(engine, ending):
    days = ["2024-01-30", "2024-01-31", "2024-02-01", "2024-02-02"]
    model = id3core.train(pd.DataFrame({"day": pd.to_datetime(days), "y": list("aabb")}), "y", features=["day"], bins=2)
    keeps_no_zone = engine.name in ("mysql", "spark") and "Z" in ending
    for kind in ("TEXT",) if keeps_no_zone else ("TEXT", "DATE", "TIMESTAMP"):
        found = engine(model, pd.DataFrame({"day": [day + ending for day in days]}), {"day": kind})
        assert [row[-1] for row in found] == list("aabb")


def test_gaps_and_padding_in_a_file_imported_as_text(engine):
    table = pd.DataFrame({"x": [-1.0, 1.0, 5.0, 7.0] * 2, "job": ["Clerk"] * 4 + ["Chef"] * 4, "y": list("aabbbbcc")})
    model = id3core.train(table, "y", bins=2, post_prune=False)
    check(engine, model, as_texts("x,job\n 7 , Clerk\n , chef.\nNA,?\n?,CHEF \n-1,\nNULL,Cook\nmissing,Clerk\n"))


@pytest.mark.slow
@pytest.mark.parametrize("cells", [["2024-01-01 10:00+02:00", "2024-03-01 10:00-01:00"], ["<1.500,5 €", "(2,5 €)"]])
def test_the_longest_expressions_at_the_deepest_nesting(engine, cells):
    depth = NESTING + 2
    texts = pd.DataFrame(np.array(cells)[np.eye(depth + 1, depth, dtype=int)]).add_prefix("c")
    text = texts.assign(y=["odd"] * depth + ["last"]).to_csv(index=False)
    kinds = dict.fromkeys(texts, "number" if "€" in cells[0] else "date")
    table = id3core.read_table(io.BytesIO(text.encode()), kinds=kinds)
    for rows in (table, table.drop(columns=["c0", "c1"]).tail(-2)):
        model = id3core.train(rows, "y", features=list(rows.columns[:-1]), post_prune=False)
        assert engine.predict(model, texts) == model.predict(table).tolist()


@pytest.mark.slow
def test_a_split_with_thousands_of_branches(engine):
    table = pd.DataFrame({"town": [f"t{at}" for at in range(3000)], "y": ["a", "b"] * 1500})
    check(engine, id3core.train(table, "y", features=["town"], post_prune=False), table.iloc[::501])


def test_a_lacking_column_is_an_error_in_sqlite(tennis):
    with pytest.raises(sqlite3.OperationalError, match="Wind"):
        in_sqlite(id3core.train(tennis, "PlayTennis").to_sql(TABLE), tennis.drop(columns="Wind"))


@pytest.mark.parametrize("name", ["readings", "Cells"])
def test_a_table_with_the_name_of_a_step(name):
    text = "day,y\n01/20/2024,a\n03/20/2024,b\n"
    model = id3core.train(id3core.read_table(io.BytesIO(text.encode())), "y", features=["day"], post_prune=False)
    with closing(sqlite3.connect(":memory:")) as connection:
        as_texts(text).to_sql(name, connection, index=False)
        assert [row[-1] for row in connection.execute(model.to_sql(name))] == ["a", "b"]


def test_a_column_called_prediction_keeps_its_name(tennis):
    sql = id3core.train(tennis.rename(columns={"Wind": "Prediction"}), "PlayTennis").to_sql("shop.games")
    assert 'AS "prediction_2"\nFROM "shop"."games" AS t\n' in sql


@pytest.mark.parametrize("dialect", ["mysql", "spark"])
@pytest.mark.parametrize("seed", seeds(1, 4))
def test_other_dialects_parse_where_their_engines_are_absent(dialect, seed):
    model, _ = awkward_model(seed, post_prune=False, pre_prune=False)
    statement = sqlglot.parse_one(model.to_sql(TABLE, dialect), read=dialect)
    names = {node.name for node in statement.find_all(sqlglot.exp.Column) if node.table == "t"}
    assert names == {"*", *(column.name for column in model.fitted.used_columns)}


def test_bad_arguments(tennis):
    model = id3core.train(tennis, "PlayTennis")
    with pytest.raises(id3core.DataError, match="mysql, spark"):
        model.to_sql("games", "oracle")
    with pytest.raises(id3core.DataError, match="name of the table"):
        model.to_sql(" ")
