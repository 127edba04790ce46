"""`id3 export`: a saved model in another form."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from id3core.cli.console import check_outputs, note, show, show_json
from id3core.cli.parser import SUFFIXES
from id3core.errors import DataError
from id3core.export.rules import notes, rules_csv
from id3core.model import Model, load
from id3core.writing import write_whole

BINARY = ("png", "pdf")


def run(options: Namespace) -> None:
    check_outputs([options.output], [options.model])
    form = options.format or _implied_format(options.output)
    if form in BINARY and not options.output and (options.json or sys.stdout.isatty()):
        raise DataError(f"A {form.upper()} cannot be printed. Name a file with --output.")
    model = load(options.model)
    if options.output:
        write_whole(options.output, _content(model, form, options))
        note(f"Wrote {options.output}.")
        if options.json:
            show_json({"format": form, "output": options.output})
    elif not options.json:
        show(_content(model, form, options))
    elif form == "rules":
        records = json.loads(model.rules(merge=options.merge).to_json(orient="records", double_precision=15))
        show_json({"format": form, "rules": records, "notes": notes(model)})
    else:
        show_json({"format": form, "content": _content(model, form, options).decode()})


def _implied_format(output: str | None) -> str:
    suffix = Path(output or "-.txt").suffix.lower().removeprefix(".")
    for form, own in SUFFIXES.items():
        if own == suffix:
            return form
    raise DataError(f"The name {output} implies no format. Add --format with one of: {', '.join(SUFFIXES)}.")


def _content(model: Model, form: str, options: Namespace) -> bytes:
    view = {"max_depth": options.max_depth, "node_size": options.node_size}
    if form == "rules":
        return rules_csv(model, model.rules(merge=options.merge))
    if form in (*BINARY, "svg"):
        from id3core.draw.picture import render

        return render(model, form, **view)
    writers = {
        "text": lambda: model.to_text(options.max_depth) + "\n",
        "sql": lambda: model.to_sql(options.table, options.dialect, options.details),
        "python": model.to_python,
        "html": lambda: model.to_html(rules=model.rules(merge=options.merge).drop(columns="nodes")),
        "dot": lambda: model.to_dot(**view),
    }
    return writers[form]().encode(errors="backslashreplace")
