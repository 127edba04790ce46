"""The tree as one SELECT statement."""

import re
import textwrap
from collections.abc import Callable, Iterator
from functools import cache

from id3core.errors import DataError
from id3core.export.code.branching import Block, Codes, confidences, nested_cases, rule_numbers
from id3core.export.code.sql_conditions import ALIAS, ColumnTests
from id3core.export.code.sql_dialect import Dialect
from id3core.export.rules import notes
from id3core.export.scoring import added_names
from id3core.export.text import one_line
from id3core.tree.fitted import FittedTree

# Some clients look for the end of a statement, for quotes or for variables even in comments, and Spark lets a
# backslash join two lines.
COMMENT_SAFE = str.maketrans(";'\"`\\$", ",’”’∖＄")


def to_sql(fitted: FittedTree, table_name: str, dialect: str | None = None, details: bool = False) -> str:
    """Every column of the table plus `prediction`. `details` adds `probability`, `rule` and `fallback`."""
    flavour, plan = Dialect.called(dialect), nested_cases(fitted)
    table = ".".join(map(flavour.identifier, _name_parts(table_name)))
    tests = cache(lambda index: ColumnTests(fitted.columns[index], flavour))
    condition = cache(lambda index, codes: tests(index).condition(codes))
    selected = [
        "\n".join(_lines(plan, condition, answers, "  ", "")) + f" AS {flavour.identifier(name)}"
        for name, answers in zip(added_names(fitted.schema.layout), _answers(fitted, flavour, details), strict=False)
    ]
    return "\n".join(
        [*_heading(fitted), "SELECT", ",\n".join([f"  {ALIAS}.*", *selected]), f"FROM {table} AS {ALIAS}\n"]
    )


def _name_parts(table_name: str) -> list[str]:
    if not isinstance(table_name, str) or not table_name.strip():
        raise DataError("The SQL needs the name of the table to score. Give one, such as customers.")
    return table_name.split(".") if re.fullmatch(r"\w+(\.\w+){1,2}", table_name) else [table_name]


def _heading(fitted: FittedTree) -> list[str]:
    paragraphs = (one_line(text).translate(COMMENT_SAFE) for text in (f"Predicts {fitted.target}.", *notes(fitted)))
    return [f"-- {line}" for paragraph in paragraphs for line in textwrap.wrap(paragraph, 110)]


def _answers(fitted: FittedTree, dialect: Dialect, details: bool) -> Iterator[list[str]]:
    """For each added column, what every node answers."""
    tree, labels = fitted.tree, list(map(dialect.literal, fitted.classes))
    nodes = list(zip(tree.answers.tolist(), tree.is_split.tolist(), strict=True))
    yield [labels[best] + " -- fallback" * is_split for best, is_split in nodes]
    if details:
        yield [f"{share:.6f}" for share in confidences(tree).tolist()]
        numbers = rule_numbers(tree).tolist()
        yield ["NULL" if is_split else str(number) for number, (_, is_split) in zip(numbers, nodes, strict=True)]
        yield [dialect.literal(is_split) for _, is_split in nodes]


def _lines(
    block: Block | int, condition: Callable[[int, Codes], str], answers: list[str], indent: str, start: str
) -> Iterator[str]:
    if not isinstance(block, Block):
        yield f"{indent}{start}{answers[block]}"
        return
    yield f"{indent}{start}CASE"
    for index, codes, negated, then in block.cases:
        test = f"({condition(index, codes)}) IS NOT TRUE" if negated else condition(index, codes)
        yield from _lines(then, condition, answers, indent + "  ", f"WHEN {test} THEN ")
    yield from _lines(block.otherwise, condition, answers, indent + "  ", "ELSE ")
    yield f"{indent}END"
