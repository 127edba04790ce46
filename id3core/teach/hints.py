"""A node's working as single lines, in the order in which a student needs them."""

from collections.abc import Iterator
from typing import NamedTuple

from id3core.explain.working import Candidate
from id3core.export.worked.comparison import split_text, winner_text
from id3core.export.worked.gains import average_line, gain_lines, known_rows_note, ratio_lines
from id3core.export.worked.sheet import Sheet
from id3core.export.worked.tried import tried_name
from id3core.summary import summary_of
from id3core.teach.margins import CHOSEN

IMPURITY, GAIN, RATIO = "impurity", "gain", "ratio"  # the figures that a student can enter
Entry = tuple[str, str | None]  # a figure, and its column
CHOICE: Entry = ("choice", None)


class Hint(NamedTuple):
    leads_to: Entry
    text: str


def hints_for(sheet: Sheet) -> list[Hint]:
    working = sheet.working
    impurity_lines = [f"{sheet.notation.counted(working.rows)}.", *sheet.notation.node_lines(working.rows)]
    hints = [Hint((IMPURITY, None), line) for line in impurity_lines]
    if sheet.model.tree.reason[working.node] in CHOSEN:
        # In the table's order, since best first would give the answer away.
        for candidate in sorted(working.candidates, key=lambda each: each.index):
            hints += _column_hints(sheet, candidate)
        hints.append(Hint(CHOICE, average_line(sheet)))
    if working.leaf_reason:
        answer = summary_of(sheet.model).answer(working.node)
        written = f"its mean, {answer:,.3f}" if isinstance(answer, float) else answer
        hints += [Hint(CHOICE, working.leaf_reason), Hint(CHOICE, f"It is a leaf, and answers {written}.")]
    else:
        hints.append(Hint(CHOICE, winner_text(sheet)))
    if working.chosen and len(working.chosen.tried) > 1:
        hints.append(Hint(CHOICE, f"Divide it as {split_text(sheet, working.chosen)}."))
    return [hint for hint in hints if hint.text]


def _column_hints(sheet: Sheet, candidate: Candidate) -> Iterator[Hint]:
    name, tries = candidate.column, candidate.tried
    lines = [known_rows_note(sheet, candidate)]
    if len(tries) > 1 and tries.chosen is not None:
        lines.append(f"Of the {len(tries)} ways to divide it, the best is {tried_name(tries[tries.chosen])}.")
    branches = zip(sheet.labels(candidate), candidate.branches, strict=False)
    lines.append("; ".join(f"{label} has {sheet.notation.counted(branch.known)}" for label, branch in branches) + ".")
    lines += gain_lines(sheet, candidate)
    yield from (Hint((GAIN, name), f"{name}: {line}") for line in lines if line)
    if sheet.by_ratio:
        yield from (Hint((RATIO, name), f"{name}: {line}") for line in ratio_lines(sheet, candidate))
