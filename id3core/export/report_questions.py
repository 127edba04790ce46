"""What the report needs, beside the explorer's data, to put the tree's questions one at a time."""

import json
from collections.abc import Mapping
from typing import Any

from id3core.data.columns import Column
from id3core.data.matching import match_labels
from id3core.errors import DataError
from id3core.explain.conditions import fill_text
from id3core.tree.branches import Branches
from id3core.tree.fitted import FittedTree
from id3core.wording import listed


def checked_questions(fitted: FittedTree, questions: Mapping[str, str] | None) -> dict[str, str]:
    """The user's own words, by the training table's name of each column. Empty ones are dropped."""
    if questions is None:
        return {}
    if not isinstance(questions, Mapping) or not all(isinstance(text, str) for text in questions.values()):
        raise DataError('questions must give a text for each column, as {"age": "How old are you?"}.')
    labels = match_labels(fitted.schema.layout, list(questions))
    if unknown := [repr(label) for label in questions if label not in labels.values()]:
        asked = listed([column.name for column in fitted.used_columns], most=20) or "no column"
        raise DataError(f"A question is given for {listed(unknown)}, which is no column. The tree asks about {asked}.")
    return {name: questions[label].strip() for name, label in labels.items() if questions[label].strip()}


def asking_json(fitted: FittedTree, questions: Mapping[str, str], explorer_data: str) -> str:
    """Each column's codes, and the codes that lead along each branch of the splits that the explorer holds."""
    branches = Branches.of(fitted)
    records = json.loads(explorer_data)["nodes"]
    splits = [record["id"] for record in records if "column" in record]
    columns = {fitted.column_at(node).name: fitted.column_at(node) for node in splits}
    data = {
        "columns": [_column_record(column, questions.get(name)) for name, column in columns.items()],
        "runs": {node: _runs(branches, node) for node in splits},
    }
    # Without a "<", the text is safe inside a script element.
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def _runs(branches: Branches, node: int) -> list[tuple[int, int, int]]:
    return sorted((first, last, child) for child in branches.children(node) for first, last in branches.runs[child])


def _column_record(column: Column, question: str | None) -> dict[str, Any]:
    return {
        "name": column.name,
        "question": question,
        "values": list(map(column.text, column.values)) if column.kind == "category" else None,
        "missing": column.missing_code,
        "gap": column.gap_code,
        "fill": fill_text(column) if column.fill is not None else None,
    }
