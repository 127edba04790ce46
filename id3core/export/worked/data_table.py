"""The rows that a tree was grown on, as the tree read them."""

from collections.abc import Mapping
from html import escape

import numpy as np

from id3core.data.cells import value_text
from id3core.data.examples import Examples, Feature
from id3core.wording import amount

GAP = "?"


def data_table_html(examples: Examples, here: Mapping[int, float] | None = None) -> str:
    """`here` gives the rows at one node, by position, each with the part of it that is there. The others are faint."""
    columns = {feature.name: _cells(feature) for feature in examples.features}
    columns[str(examples.schema.target)] = _targets(examples)
    head, cells = list(columns), list(columns.values())
    if examples.weights is not None:
        head.append("Weight")
        cells.append([amount(weight, 4) for weight in examples.weights.tolist()])
    if here and any(part < 1 for part in here.values()):
        head.append("Part here")
        cells.append([amount(here[row], 4) if row in here else "" for row in range(len(examples))])

    positions = np.arange(len(examples)) if examples.positions is None else examples.positions
    lines = []
    for row, texts in enumerate(zip(*cells, strict=True)):
        style = "elsewhere" if here is not None and row not in here else ""
        lines.append(f'<tr class="{style}"><th>{positions[row] + 1}</th>{_cells_html("td", texts)}</tr>')
    heading = f"<thead><tr><th>Row</th>{_cells_html('th', tuple(head))}</tr></thead>"
    return f'<div class="scroll"><table class="data">{heading}<tbody>{"".join(lines)}</tbody></table></div>'


def _cells_html(tag: str, texts: tuple[str, ...]) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)


def _cells(feature: Feature) -> list[str]:
    if feature.kind == "category":
        return [GAP if code < 0 else str(feature.values[code]) for code in feature.cells.tolist()]
    return [GAP if np.isnan(number) else value_text(number, feature.kind) for number in feature.cells.tolist()]


def _targets(examples: Examples) -> list[str]:
    if examples.target_kind == "amount":
        return [value_text(number, "number") for number in examples.labels.tolist()]
    return [str(examples.classes[code]) for code in examples.labels.tolist()]
