"""The SELECT statement: the cleaning and the tree, in subqueries that each row of the table goes through.

Subqueries keep the cleaned cells out of the result, which standard SQL has no other way to do.
"""

import re
import textwrap
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from id3core.errors import DataError
from id3core.export.code.branching import Block, asked_branches, nested_cases
from id3core.export.code.sql.cleaning import ROW, Steps
from id3core.export.code.sql.dialects import Dialect, dialect_called
from id3core.export.code.sql.layout import BREAK, finished, indented, lines, named, one_to_a_line
from id3core.export.code.sql.questions import Questions
from id3core.export.rules import notes
from id3core.export.scoring import added_columns
from id3core.export.text import one_line
from id3core.summary import summary_of
from id3core.tree.branches import Runs, rule_numbers
from id3core.tree.fitted import FittedTree

# Some clients look for the end of a statement, for quotes or for variables even in comments, and Spark lets a
# backslash join two lines.
COMMENT_SAFE = str.maketrans(";'\"`\\$", ",’”’∖＄")
NULL_NOTE = "The cells of a row are cleaned first. If one of them cannot be read, the answer is NULL."

Condition = Callable[[int, Runs], str]


def to_sql(fitted: FittedTree, table_name: str, dialect: str | None = None, details: bool = False) -> str:
    """Every column of the table plus `prediction`. `details` adds a scored file's columns, but the reason."""
    flavour = dialect_called(dialect)
    table = ".".join(map(flavour.identifier, _name_parts(table_name)))
    plan, steps = nested_cases(fitted), Steps(flavour, table)
    questions = _questions(fitted, plan, steps)
    names = added_columns(fitted, fitted.schema.layout)
    selected = {
        flavour.identifier(names[role]): _tree(plan, questions, answers)
        for role, answers in _answers(fitted, flavour, details)
    }
    if not questions:
        statement = _select([named(answer, name) for name, answer in selected.items()], f"{table} AS {ROW}")
    elif flavour.has_lateral_joins:
        statement = _joined_to_each_row(steps, selected)
    else:
        statement = _asked_for_each_row(steps, selected)
    return finished(lines(*_heading(fitted, questions), statement))


def sql_limits(fitted: FittedTree) -> list[str]:
    """A sentence for each column whose training cells its SQL cannot all read, with the remedy."""
    return _limits(fitted, _questions(fitted, nested_cases(fitted), Steps(Dialect(), table="")))


def _questions(fitted: FittedTree, plan: Block | int, steps: Steps) -> dict[int, Questions]:
    asked = asked_branches(plan)
    return {index: Questions(fitted.columns[index], steps, asked[index]) for index in sorted(asked)}


def _limits(fitted: FittedTree, questions: dict[int, Questions]) -> list[str]:
    return [f"In {fitted.columns[index].name}, {one.limit}" for index, one in questions.items() if one.limit]


def _name_parts(table_name: str) -> list[str]:
    if not isinstance(table_name, str) or not table_name.strip():
        raise DataError("The SQL needs the name of the table to score. Give one, such as customers.")
    return table_name.split(".") if re.fullmatch(r"\w+(\.\w+){1,2}", table_name) else [table_name]


def _heading(fitted: FittedTree, questions: dict[int, Questions]) -> list[str]:
    reading = [NULL_NOTE, *_limits(fitted, questions)] if questions else []
    sentences = [f"Predicts {fitted.target}.", *reading, *notes(fitted)]
    paragraphs = (one_line(sentence).translate(COMMENT_SAFE) for sentence in sentences)
    return [f"-- {line}" for paragraph in paragraphs for line in textwrap.wrap(paragraph, 110)]


def _select(added: list[str], source: str) -> str:
    return lines("SELECT", one_to_a_line([f"{ROW}.*", *added]), f"FROM {source}")


def _joined_to_each_row(steps: Steps, selected: dict[str, str]) -> str:
    trees = lines("SELECT  -- the tree", one_to_a_line(f"{tree} AS {name}" for name, tree in selected.items()))
    if steps.dialect.joins_each_step:
        joins, subquery = steps.as_lateral_joins(), trees
    else:
        joins, subquery = [], lines(steps.as_with_clause(), trees, f"FROM {steps.name_of('cells')}")
    answers = lines("LATERAL (", indented(subquery), ") AS tree")
    return _select(["tree.*"], f",{BREAK}".join([f"{steps.table} AS {ROW}", *joins, answers]))


def _asked_for_each_row(steps: Steps, selected: dict[str, str]) -> str:
    """SQLite has no lateral join, so each added column has a subquery of its own."""
    cleaning, cells = steps.as_with_clause(), steps.name_of("cells")
    subqueries = [
        lines("(", indented(lines(cleaning, f"SELECT {tree}", f"FROM {cells}")), f") AS {name}")
        for name, tree in selected.items()
    ]
    keep_order = "ORDER BY ROW_NUMBER() OVER ()"  # DuckDB would shuffle the rows
    return lines(_select(subqueries, f"{steps.table} AS {ROW}"), keep_order)


def _answers(fitted: FittedTree, dialect: Dialect, details: bool) -> Iterator[tuple[str, list[str]]]:
    """Each added column's role, and what every node answers there."""
    tree, summary, literal = fitted.tree, summary_of(fitted), cache(dialect.literal)
    is_split = tree.is_split.tolist()
    predictions = zip(summary.predictions(np.arange(len(tree))).tolist(), is_split, strict=True)
    yield "prediction", [literal(answer) + " -- fallback" * fallback for answer, fallback in predictions]
    if details:
        for output in summary.outputs():
            yield output.role, list(map(_figure, output.values.tolist()))
        numbers = zip(rule_numbers(tree).tolist(), is_split, strict=True)
        yield "rule", ["NULL" if fallback else str(number) for number, fallback in numbers]
        yield "fallback", list(map(dialect.literal, is_split))


def _figure(value: float) -> str:
    return f"{value:.6g}" if 0 < value < 0.001 or value > 1e15 else f"{value:.6f}"


def _tree(plan: Block | int, questions: dict[int, Questions], answers: list[str]) -> str:
    condition = cache(lambda index, runs: questions[index].condition(runs))
    first, *rest = _lines(plan, condition, answers, "", "")
    unreadable = filter(None, (one.is_unreadable() for one in questions.values()))
    return lines(first, *(f"  WHEN {test} THEN NULL" for test in unreadable), *rest)


def _lines(block: Block | int, condition: Condition, answers: list[str], indent: str, start: str) -> Iterator[str]:
    start = indent + start.replace(BREAK, BREAK + indent)
    if not isinstance(block, Block):
        yield start + answers[block]
        return
    yield start + "CASE"
    for index, runs, negated, then in block.cases:
        test = f"({condition(index, runs)}) IS NOT TRUE" if negated else condition(index, runs)
        yield from _lines(then, condition, answers, indent + "  ", f"WHEN {test} THEN ")
    yield from _lines(block.otherwise, condition, answers, indent + "  ", "ELSE ")
    yield f"{indent}END"
