"""`id3 predict`: score a file with a saved model."""

from argparse import Namespace
from typing import Any

import pandas as pd

from id3core.cli.console import check_outputs, check_suffix, note, show, show_json, suffix_of
from id3core.cli.tables import model_of, read_aloud, score_text
from id3core.errors import DataError
from id3core.evaluate.metrics import score
from id3core.explain.drift import unchecked_note
from id3core.export.scored_file import scored_file
from id3core.export.scoring import added_columns
from id3core.model import Model
from id3core.writing import write_whole


def run(options: Namespace) -> None:
    check_outputs([options.output], [options.model, options.file, options.read_names])
    check_suffix(options.output, "Scored rows", "csv", "xlsx")
    model = model_of(options)
    reading = read_aloud(options.file, options, like=model)
    cells = reading.cells()
    scored = model.score_rows(reading.table, cells)
    answers = scored.iloc[:, cells.shape[1] :]
    answers.columns = list(added_columns(model.fitted, ()).values())  # JSON has no clash with the names in the file
    differences, fallbacks = model.differences(reading.table), int(answers["fallback"].sum())
    for column, what, examples, rows in differences.itertuples(index=False):
        note(f"{column}: {what}" + f"; rows: {rows:,}" * bool(rows) + f" ({examples})" * bool(examples))
    if unchecked := unchecked_note(model.fitted):
        note(unchecked)
    if fallbacks:
        note(f"Rows that met no rule, and are marked as fallbacks: {fallbacks:,} of {len(scored):,}.")
    figures = _check_answers(model, reading.table)
    if options.output:
        write_whole(options.output, scored_file(scored, reading, suffix_of(options.output)))
        note(f"Wrote {options.output}.")
    if options.json:
        result = {"rows": len(scored), "fallbacks": fallbacks, **figures, "differences": differences.to_dict("records")}
        show_json(result if options.output else result | {"predictions": answers.to_dict("records")})
    elif not options.output:
        show(scored_file(scored, reading, "csv"))


def _check_answers(model: Model, table: pd.DataFrame) -> dict[str, Any]:
    """The score, where the file has the target. Answers that cannot be checked do not stop the scoring."""
    if model.target not in model.fitted.find_columns(table):
        return {}
    try:
        result = score(model, table)
    except DataError as error:
        note(str(error))
        return {}
    note(f"{result.measure.capitalize()}: {score_text(result)}")
    return result.figures()
