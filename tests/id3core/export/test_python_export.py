import ast
import csv
import io
import sys

import pandas as pd
import pytest
from awkward_tables import answers, awkward_amount_model, awkward_model, chain_model, check_amounts, probes, seeds, tidy
from routes import module_of

import id3core
from id3core.limits import MAX_DEPTH


@pytest.mark.parametrize("nesting", [0, 6])
@pytest.mark.parametrize("seed", seeds(4, 24))
def test_matches_predict(seed, nesting, monkeypatch):
    monkeypatch.setattr("id3core.export.code.branching.NESTING", nesting)
    model, table = awkward_model(seed)
    rows, module = probes(model, table, seed), module_of(model)
    assert tidy(map(module["answer"], rows.to_dict("records"))) == answers(model, rows)
    assert type(module["predict"](rows.iloc[0].to_dict())) is type(model.classes[0])


@pytest.mark.parametrize("seed", seeds(3, 9))
def test_matches_predict_for_an_amount(seed):
    model, table = awkward_amount_model(seed)
    rows = probes(model, table, seed)
    check_amounts(map(module_of(model)["answer"], rows.to_dict("records")), model, rows)


@pytest.mark.parametrize("seed", seeds(3, 12))
def test_takes_rows_of_text_as_the_model_does(seed):
    model, table = awkward_model(seed)
    rows = probes(model, table, seed)
    texts = list(csv.DictReader(io.StringIO(rows.to_csv(index=False), newline="")))
    assert (
        list(map(module_of(model)["predict"], texts)) == model.predict(texts).tolist() == model.predict(rows).tolist()
    )


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["number", "category"])
def test_the_deepest_tree(kind):
    model, table = chain_model(MAX_DEPTH, kind)
    rows = table.iloc[[0, 250, 499, 500]]
    assert tidy(map(module_of(model)["answer"], rows.to_dict("records"))) == answers(model, rows)


def test_a_fallback_is_marked():
    model = id3core.train(pd.DataFrame({"colour": ["red", "red", "blue"], "y": ["yes", "yes", "no"]}), "y")
    assert module_of(model)["answer"]({" COLOUR": "green"}) == ("yes", 2 / 3, None, True)


def test_a_lacking_column_is_named_even_beside_a_look_alike():
    model = id3core.train(pd.DataFrame({"a": list("xxyy"), "A": list("pqpq"), "y": list("nnmm")}), "y")
    with pytest.raises(ValueError, match="lacks 'a'"):
        module_of(model)["predict"]({"A": "p"})


def test_needs_only_the_standard_library():
    tree = ast.parse("\n".join(awkward_model(seed)[0].to_python() for seed in range(8)))
    imported = {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    imported |= {alias.name for node in ast.walk(tree) if isinstance(node, ast.Import) for alias in node.names}
    assert imported and {name.partition(".")[0] for name in imported} <= sys.stdlib_module_names


def test_text_that_is_no_number_names_its_column():
    model = id3core.train(pd.DataFrame({"x": [1.5, 2.5], "y": ["a", "b"]}), "y")
    with pytest.raises(ValueError, match="In 'x', 'many' is not a number"):
        module_of(model)["predict"]({"x": "many"})


@pytest.mark.parametrize(
    ("cells", "carried"),
    [
        (["12.5", "40"], {"plain_number"}),
        (["red", "blue"], {"Categories"}),
        (["$5", "$1,200"], {"Quantities", "number"}),
        (["9:30", "17:05"], {"Quantities", "number", "time"}),
    ],
)
def test_it_carries_only_the_readers_that_its_columns_need(cells, carried):
    text = pd.DataFrame({"x": cells * 2, "y": ["a", "b"] * 2}).to_csv(index=False)
    module = module_of(id3core.train(id3core.read_table(io.BytesIO(text.encode())), "y", features=["x"]))
    assert {"plain_number", "Categories", "Quantities", "number", "date", "time"}.intersection(module) == carried
    assert [module["predict"]({"x": cell}) for cell in cells] == ["a", "b"]


def test_the_embedded_modules_define_no_name_twice():
    table = pd.DataFrame(
        {"day": pd.to_datetime(["2024-01-01", "2024-02-01"] * 2), "word": list("aabb"), "y": list("pqqp")}
    )
    statements = ast.parse(id3core.train(table, "y", post_prune=False).to_python()).body
    names = [node.name for node in statements if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    names += [ast.unparse(node.targets[0]) for node in statements if isinstance(node, ast.Assign)]
    assert {"date", "number", "Categories"} <= set(names) and len(set(names)) == len(names)
