"""The tree as one SELECT statement."""

import re
import textwrap
from collections.abc import Callable, Iterator
from functools import cache

from id3core.errors import DataError
from id3core.export.code.branching import Block, nested_cases
from id3core.export.code.sql_cells import ALIAS
from id3core.export.code.sql_conditions import tests_for
from id3core.export.code.sql_dialect import Dialect
from id3core.export.rules import notes
from id3core.export.scoring import added_columns, probabilities
from id3core.export.text import one_line
from id3core.tree.branches import Runs, rule_numbers
from id3core.tree.fitted import FittedTree

# Some clients look for the end of a statement, for quotes or for variables even in comments, and Spark lets a
# backslash join two lines.
COMMENT_SAFE = str.maketrans(";'\"`\\$", ",’”’∖＄")
GAP_NOTE = "The test with LTRIM finds an empty cell: one with nothing but a marker such as ?, NA, NaN or missing."


def to_sql(fitted: FittedTree, table_name: str, dialect: str | None = None, details: bool = False) -> str:
    """Every column of the table plus `prediction`. `details` adds the probabilities, `rule` and `fallback`."""
    flavour, plan = Dialect.called(dialect), nested_cases(fitted)
    table = ".".join(map(flavour.identifier, _name_parts(table_name)))
    tests = cache(lambda index: tests_for(fitted.columns[index], flavour))
    condition = cache(lambda index, runs: tests(index).condition(runs))
    names = added_columns(fitted, fitted.schema.layout)
    selected = [
        "\n".join(_lines(plan, condition, answers, "  ", "")) + f" AS {flavour.identifier(names[role])}"
        for role, answers in _answers(fitted, flavour, details)
    ]
    return "\n".join(
        [*_heading(fitted), "SELECT", ",\n".join([f"  {ALIAS}.*", *selected]), f"FROM {table} AS {ALIAS}\n"]
    )


def sql_limits(fitted: FittedTree) -> list[str]:
    """A sentence for each column whose cells the model can read and its SQL cannot, with the remedy."""
    tests = (tests_for(column, Dialect(None)) for column in fitted.used_columns)
    return [f"{one.column.name}: {one.limit}" for one in tests if one.limit]


def _name_parts(table_name: str) -> list[str]:
    if not isinstance(table_name, str) or not table_name.strip():
        raise DataError("The SQL needs the name of the table to score. Give one, such as customers.")
    return table_name.split(".") if re.fullmatch(r"\w+(\.\w+){1,2}", table_name) else [table_name]


def _heading(fitted: FittedTree) -> list[str]:
    limits = [f"CHECK THE COLUMN {limit}" for limit in sql_limits(fitted)]
    has_quantities = any(column.kind != "category" for column in fitted.used_columns)
    sentences = (f"Predicts {fitted.target}.", *limits, *notes(fitted), *[GAP_NOTE] * has_quantities)
    paragraphs = (one_line(sentence).translate(COMMENT_SAFE) for sentence in sentences)
    return [f"-- {line}" for paragraph in paragraphs for line in textwrap.wrap(paragraph, 110)]


def _answers(fitted: FittedTree, dialect: Dialect, details: bool) -> Iterator[tuple[str, list[str]]]:
    """Each added column's role, and what every node answers there."""
    tree, labels = fitted.tree, list(map(dialect.literal, fitted.classes))
    is_split = tree.is_split.tolist()
    answers = zip(tree.answers.tolist(), is_split, strict=True)
    yield "prediction", [labels[answer] + " -- fallback" * fallback for answer, fallback in answers]
    if details:
        for role, shares in probabilities(tree).items():
            yield role, [f"{share:.6f}" for share in shares.tolist()]
        numbers = zip(rule_numbers(tree).tolist(), is_split, strict=True)
        yield "rule", ["NULL" if fallback else str(number) for number, fallback in numbers]
        yield "fallback", list(map(dialect.literal, is_split))


def _lines(
    block: Block | int, condition: Callable[[int, Runs], str], answers: list[str], indent: str, start: str
) -> Iterator[str]:
    if not isinstance(block, Block):
        yield f"{indent}{start}{answers[block]}"
        return
    yield f"{indent}{start}CASE"
    for index, runs, negated, then in block.cases:
        test = f"({condition(index, runs)}) IS NOT TRUE" if negated else condition(index, runs)
        yield from _lines(then, condition, answers, indent + "  ", f"WHEN {test} THEN ")
    yield from _lines(block.otherwise, condition, answers, indent + "  ", "ELSE ")
    yield f"{indent}END"
