import json
import math

import numpy as np
import pandas as pd
import pytest
from student import Student

from id3core import DataError, Exercise, Practice, make_exercises
from id3core.teach.methods import METHODS

LOGS = (math.log2, math.log, math.log10)


@pytest.fixture
def practice(tennis):
    return Practice(Exercise.of(tennis, "PlayTennis"))


def at_sunny(practice):
    for move in (["split", "Outlook"], ["leaf", "Yes"], ["split", "Wind"], ["leaf", "No"], ["leaf", "Yes"]):
        assert getattr(practice, move[0])(move[1]).is_right
    assert practice.question.working.rule == "Outlook = Sunny"
    return practice


def noisy_exercise(seed, method):
    """Full of ties, near ties and gaps, which a made exercise never is."""
    random = np.random.default_rng(seed)
    n = int(random.integers(8, 25))
    table = pd.DataFrame({"a": random.choice(list("pqr"), n), "b": random.choice(list("uv"), n)})
    table["x"] = random.integers(1, 7, n) * 10
    table = table.mask(random.random(table.shape) < 0.06 * (seed % 2))
    amounts = random.integers(20, 90, n) / random.choice([1, 7])
    table["y"] = amounts if method.startswith("regression") else random.choice(list("abc")[: 2 + seed % 3 // 2], n)
    return Exercise.of(table, "y", method, columns=["a", "b", "x"])


def check_student(exercise, seed):
    practice = Practice(exercise)
    feedback = Student(exercise, 3, LOGS[seed % 3]).practise(practice)
    assert [(move, own.text) for move, own in zip(practice.moves, feedback, strict=True) if not own.is_right] == []
    assert practice.question is None and practice.n_mistakes == 0
    assert "The finished tree" in practice.solution()


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 14))])
@pytest.mark.parametrize("method", METHODS)
def test_a_student_who_rounds_every_step_is_never_marked_wrong(method, seed):
    check_student(noisy_exercise(seed, method), seed)
    check_student(make_exercises(1, method=method, seed=seed, numeric=seed % 3, gaps=bool(seed % 2))[0], seed)


@pytest.mark.parametrize("entry", ["0.247", "0.246", ".24675", "0,247", " 0.25 ", "247/1000", 0.2467498])
def test_a_gain_may_be_written_in_any_usual_way(practice, entry):
    assert practice.enter("gain", entry, "Outlook").text == "Right: 0.247."


@pytest.mark.parametrize("entry", ["0.24", "0.252", "0.242", "-0.247", "24.7", "0"])
def test_a_gain_that_rounding_cannot_explain_is_wrong(practice, entry):
    assert practice.enter("gain", entry, "Outlook").verdict == "wrong"


@pytest.mark.parametrize("entry", ["", "high", "1/0", "nan", "1e999", "0.2"])
def test_what_is_no_answer_is_no_mistake(practice, entry):
    assert (practice.enter("gain", entry, "Outlook").verdict, practice.n_mistakes) == ("unmarked", 0)


@pytest.mark.parametrize(
    ("figure", "column", "entry", "slip"),
    [
        ("impurity", None, "0.652", "base"),
        ("impurity", None, "0.283", "base"),
        ("impurity", None, "0.459", "other measure"),
        ("gain", "Outlook", "0.171", "base"),
        ("gain", "Outlook", "0.074", "base"),
        ("gain", "Outlook", "0.293", "unweighted"),
        ("gain", "Outlook", "-1.002", "unweighted"),
        ("gain", "Outlook", "0.694", "after"),
    ],
)
def test_a_slip_at_the_root_is_named(practice, figure, column, entry, slip):
    feedback = practice.enter(figure, entry, column)
    assert (feedback.verdict, feedback.slips) == ("wrong", (slip,))


@pytest.mark.parametrize(
    ("figure", "column", "entry"),
    [
        ("impurity", None, "0.940"),
        ("gain", "Humidity", "0.152"),
        ("gain", "Temperature", "0.540"),
        ("gain", "Temperature", "0.828"),
    ],
)
def test_the_whole_table_in_place_of_the_nodes_rows_is_named(practice, figure, column, entry):
    assert at_sunny(practice).enter(figure, entry, column).slips == ("whole table",)


def test_slips_in_a_gain_ratio(tennis):
    practice = Practice(Exercise.of(tennis, "PlayTennis", "c4.5"))
    found = [practice.enter("ratio", entry, "Outlook") for entry in ("0.156", "0.247", "1.577", "0.440")]
    assert [(own.is_right, *own.slips) for own in found] == [
        (True,),
        (False, "gain"),
        (False, "split information"),
        (False, "after"),
    ]


def test_slips_with_an_amount():
    table = pd.DataFrame({"shop": list("pppqqq"), "y": [1, 2, 3, 7, 8, 12]})
    practice = Practice(Exercise.of(table, "y", "regression"))
    found = [practice.enter("impurity", entry) for entry in ("14.917", "17.9", "3.862", "89.5")]
    assert [(own.is_right, *own.slips) for own in found] == [
        (True,),
        (False, "n - 1"),
        (False, "other measure"),
        (False, "sum"),
    ]
    assert practice.split("shop").is_right
    assert practice.leaf("5.5").slips == ("whole table",)
    assert practice.leaf(2).is_right


def test_a_wrong_choice_does_not_move_on_or_give_the_answer(practice):
    for feedback in (practice.split("Wind"), practice.leaf("Yes")):
        assert feedback.verdict == "wrong" and "Outlook" not in feedback.text
    assert (practice.question.node, practice.n_mistakes) == (0, 2)
    assert "Outlook" not in practice.drawing()
    practice.split("Outlook")
    assert "Overcast" in practice.drawing() and "Humidity" not in practice.drawing()
    assert not practice.split("Wind").is_right and not practice.leaf("No").is_right


@pytest.mark.parametrize("column", ["Outlook", "Again"])
def test_either_side_of_a_tie_is_right_and_is_followed(tennis, column):
    practice = Practice(Exercise.of(tennis.assign(Again=tennis["Outlook"]), "PlayTennis"))
    assert practice.split(column).is_right
    assert practice.question.working.rule == f"{column} = Overcast"


@pytest.mark.parametrize(("cut", "is_right"), [(1.5, True), (3.5, True), (2.5, False)])
def test_either_of_two_equal_cuts_is_right(cut, is_right):
    practice = Practice(Exercise.of(pd.DataFrame({"x": [1, 2, 3, 4], "y": list("abba")}), "y", "cart", ["x"]))
    assert practice.split("x", cut).is_right == is_right
    assert practice.question.working.rule == (f"x ≤ {cut}" if is_right else "all rows")


def test_a_tie_that_turns_on_the_gaps_still_gives_two_branches():
    table = pd.DataFrame({"shop": ["p", "q", None, None], "y": list("abab")})
    for way in ("p | q, (missing)", "p, (missing) | q"):
        practice = Practice(Exercise.of(table, "y", "cart", ["shop"]))
        feedback = practice.split("shop", way)
        labels = " | ".join(branch.label for branch in practice.workings.at(0).chosen.branches)
        assert feedback.is_right and labels.count("|") == 1
        assert labels == way or "the method's own way" in feedback.text


def test_a_hint_is_one_line_and_leads_to_the_wrong_entry(practice):
    assert practice.hint() == "14 rows (No: 5, Yes: 9)."
    assert practice.hint() == "Entropy = − (5/14) log₂(5/14) − (9/14) log₂(9/14) = 0.94029"
    practice.enter("gain", "0.5", "Wind")
    assert practice.hint() == "Wind: Strong has 6 rows (No: 3, Yes: 3); Weak has 8 rows (No: 2, Yes: 6)."
    practice.enter("gain", "0.048", "Wind")
    rest = list(iter(practice.hint, ""))
    assert rest[-1] == "Outlook has the highest gain."
    assert not any(line.startswith("Wind") for line in rest)


def test_a_practice_goes_on_from_its_moves(practice):
    at_sunny(practice).enter("gain", "0.152", "Humidity")
    practice.hint()
    again = Practice(practice.exercise, json.loads(json.dumps(practice.moves)))
    assert (again.drawing(), again.entries, again.hints) == (practice.drawing(), practice.entries, practice.hints)
    assert (again.n_mistakes, again.n_hints) == (1, 1)
    for moves in ([["solution"]], [["split"]], [["split", "Nowhere"]], [3]):
        with pytest.raises(DataError):
            Practice(practice.exercise, moves)


def test_a_large_table_is_refused(tennis):
    with pytest.raises(DataError, match="up to 200 rows"):
        Exercise.of(pd.concat([tennis] * 15), "PlayTennis")
