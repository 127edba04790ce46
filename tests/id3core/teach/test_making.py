import numpy as np
import pandas as pd
import pytest
from dashboard import SAMPLES
from slow_methods import SlowC45, SlowCart, as_tuples, rounded
from student import Student

import id3core
from id3core import DataError, make_exercises
from id3core.teach.methods import METHODS


def checked_tree(student, rows, depth=0):
    """The student's own tree, as (rows, column, children). Each choice in it must be clear."""
    ranked = [] if student.stops(rows, depth) else student.ranked(rows)
    if not ranked:
        counts = sorted(student.counts(rows).values())
        assert student.method.startswith("regression") or len(counts) == 1 or counts[-1] - counts[-2] > 0.009
        return (round(student.size(rows), 6),)
    best, merit = ranked[0], "ratio" if student.method == "c4.5" else "gain"
    assert all(getattr(best, merit) - getattr(rival, merit) > 0.009 for rival in ranked[1:])
    assert all(best.gain - other.gain > 0.009 for other in student.splits(rows, best.column)[1:])
    known = [row for part in best.parts for row in part]
    gaps = [row for row in rows if not any(row is other for other in known)]
    shares = [student.size(part) / student.size(known) for part in best.parts]
    parts = [
        part + [row | {"weight": row["weight"] * share} for row in gaps]
        for part, share in zip(best.parts, shares, strict=True)
    ]
    return round(student.size(rows), 6), best.column, [checked_tree(student, part, depth + 1) for part in parts]


def sizes_of(fitted, node=0):
    size = round(float(fitted.tree.stats.totals[node]), 6)
    if not fitted.tree.is_split[node]:
        return (size,)
    return size, fitted.column_at(node).name, [sizes_of(fitted, child) for child in fitted.tree.children(node)]


def check_answer(exercise):
    student = Student(exercise)
    rows = student.rows_at(dict.fromkeys(range(len(exercise.table)), 1))
    assert checked_tree(student, rows) == sizes_of(exercise.model.fitted)


@pytest.mark.parametrize(
    ("rows", "numeric", "gaps"),
    [(14, None, False), *(pytest.param(*shape, marks=pytest.mark.slow) for shape in ((8, 2, False), (20, 1, True)))],
)
@pytest.mark.parametrize("method", METHODS)
def test_each_answer_is_right_and_clear(method, rows, numeric, gaps):
    exercises = make_exercises(3, method=method, seed=rows, rows=rows, numeric=numeric, gaps=gaps)
    for exercise in exercises:
        check_answer(exercise)
        cells = exercise.table[exercise.columns]
        assert cells.shape == (rows, 4) and cells.isna().any(axis=None) == gaps
        assert numeric in (None, cells.select_dtypes("number").shape[1])
    assert len({exercise.model.fitted.tree.is_split.sum() for exercise in exercises}) == 1


@pytest.mark.parametrize(
    ("method", "slow", "gaps"), [("c4.5", SlowC45, False), ("c4.5", SlowC45, True), ("cart", SlowCart, False)]
)
def test_the_slow_growers_give_the_same_trees_as_the_methods_own_settings(method, slow, gaps):
    for exercise in make_exercises(4, method=method, gaps=gaps):
        plain = id3core.train(exercise.table, exercise.target, method=method)
        expected = rounded(slow(exercise.table.rename(columns={exercise.target: "y"})).tree())
        assert rounded(as_tuples(plain)) == rounded(as_tuples(exercise.model)) == expected


def test_sixty_exercises_have_different_trees_of_about_one_size():
    exercises = make_exercises(60, method="id3", seed=1)
    plain = [id3core.train(exercise.table, exercise.target) for exercise in exercises]
    assert len({tuple(model.rules()[["if", "then"]].itertuples()) for model in plain}) == 60
    assert np.ptp([exercise.model.n_leaves for exercise in exercises]) <= 2
    assert [exercise.number for exercise in exercises] == list(range(1, 61))


def test_a_seed_fixes_the_set_and_more_only_adds_to_it():
    few, more, other = make_exercises(2, seed=5), make_exercises(7, seed=5), make_exercises(1, seed=6)
    assert all(one.table.equals(same.table) for one, same in zip(few, more, strict=False))
    assert not few[0].table.equals(other[0].table)


def test_a_teachers_own_table_is_the_source():
    table = id3core.read_table(SAMPLES / "penguins.csv")
    for exercise in make_exercises(3, method="cart", table=table, target="species", rows=12, numeric=2):
        check_answer(exercise)
        own = table[list(exercise.table.columns)].astype(object)
        assert set(exercise.table.itertuples(index=False)) <= set(own.itertuples(index=False))
        assert exercise.table.select_dtypes("number").shape == (12, 2)


@pytest.mark.parametrize(("method", "numeric"), [("id3", None), ("cart", None), ("cart", 2)])
def test_columns_that_always_tie_are_kept_apart(method, numeric):
    """Either measure of a petal sets one species apart."""
    request = {"method": method, "numeric": numeric, "table": id3core.read_table(SAMPLES / "iris.csv")}
    exercises = make_exercises(4, target="species", **request)
    for exercise in exercises:
        check_answer(exercise)
        assert len(exercise.columns) == (numeric or 3)
    assert make_exercises(1, target="species", **request)[0].table.equals(exercises[0].table)


TIED = pd.DataFrame({"a": list("pq") * 20, "b": list("uv") * 20, "y": list("ny") * 20})


@pytest.mark.parametrize(
    ("request_", "reason"),
    [
        ({"n": 0}, "from 1 to 500"),
        ({"n": 2.5}, "whole number"),
        ({"rows": 7}, "from 8 to 20"),
        ({"numeric": 5}, "from 0 to 4"),
        ({"method": "chaid"}, "Choose id3"),
        ({"table": TIED}, "both the table and its target"),
        ({"table": TIED, "target": "z"}, "no column 'z'"),
        ({"table": TIED, "target": "y", "numeric": 1}, "0 numeric columns"),
        ({"table": TIED.head(9), "target": "y", "n": 10}, "9 different tables of 8 rows"),
        ({"table": TIED.assign(y="n"), "target": "y"}, "same 'y'|one class"),
        ({"table": TIED[["a", "y"]], "target": "y"}, "two columns to choose between"),
        ({"table": TIED, "target": "y", "method": "regression"}, "'y'"),
        ({"table": TIED, "target": "y"}, "Only 0 of 1"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused_with_the_reason(request_, reason):
    with pytest.raises(DataError, match=reason):
        make_exercises(**request_)
