"""`id3 export`: a saved model in another form."""

import json
import sys
from argparse import Namespace

import pandas as pd

from id3core.cli.console import check_outputs, check_suffix, note, show, show_json, suffix_of
from id3core.cli.parser import SUFFIXES
from id3core.cli.tables import model_of, read_second
from id3core.draw.picture import render
from id3core.errors import DataError
from id3core.export.rules import notes, rules_csv
from id3core.export.summary_workbook import summary_workbook
from id3core.model import Model
from id3core.writing import write_whole

BINARY = ("png", "pdf", "excel")


def run(options: Namespace) -> None:
    check_outputs([options.output], [options.model, options.test_file, options.test_read_names])
    form = options.format or _implied_format(options.output)
    check_suffix(options.output, f"The format {form}", SUFFIXES[form])
    if form in BINARY and not options.output and (options.json or sys.stdout.isatty()):
        raise DataError(f"A .{SUFFIXES[form]} file cannot be printed. Name a file with --output.")
    model = model_of(options)
    test = read_second(options, "test", model)
    if options.output:
        write_whole(options.output, _content(model, test, form, options))
        note(f"Wrote {options.output}.")
        if options.json:
            show_json({"format": form, "output": options.output})
    elif not options.json:
        show(_content(model, test, form, options))
    elif form == "rules":
        records = json.loads(model.rules(test, options.merge).to_json(orient="records", double_precision=15))
        show_json({"format": form, "rules": records, "notes": notes(model)})
    else:
        show_json({"format": form, "content": _content(model, test, form, options).decode()})


def _implied_format(output: str | None) -> str:
    suffix = suffix_of(output) if output else "txt"
    for form, own in SUFFIXES.items():
        if own == suffix:
            return form
    raise DataError(f"The name {output} implies no format. Add --format with one of: {', '.join(SUFFIXES)}.")


def _content(model: Model, test: pd.DataFrame | None, form: str, options: Namespace) -> bytes:
    view = {"max_depth": options.max_depth, "node_size": options.node_size}
    questions = dict(options.question or ())
    if form == "rules":
        return rules_csv(model.fitted, model.rules(test, options.merge))
    if form == "excel":
        return summary_workbook(model.fitted, title=options.title, test=test, questions=questions)
    if form in ("png", "pdf", "svg"):
        return render(model.fitted, form, **view)
    writers = {
        "text": lambda: model.to_text(options.max_depth) + "\n",
        "sql": lambda: model.to_sql(options.table, options.dialect, options.details),
        "python": model.to_python,
        "html": lambda: model.to_html(title=options.title, test=test, merge=options.merge, questions=questions),
        "dot": lambda: model.to_dot(**view),
    }
    return writers[form]().encode(errors="backslashreplace")
