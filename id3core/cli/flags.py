"""The library's settings and the reader's options as flags. Only those given reach the library."""

import json
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from dataclasses import fields
from typing import Any

from id3core.settings import CHOICES, RANGES, Settings

SETTING_HELP = {
    "features": "the columns to use (default: all but the target and identifiers)",
    "categorical": "numeric columns to treat as codes",
    "bins": "bins for each numeric column",
    "binning": "how numeric columns are cut",
    "cuts": "your own cuts, as in tenure=6,12,24; repeat for each column",
    "pre_prune": "refuse a split that fails a chi-squared test",
    "significance": "the level of that test",
    "post_prune": "cut branches back after growth",
    "prune_rule": "how post-pruning judges a branch",
    "confidence": "for error-based pruning; lower prunes more",
    "leaf_price": "for cost-complexity pruning, the errors that a leaf must save",
    "missing": "fill empty cells, or give them a branch",
    "criterion": "how a split is scored",
    "category_splits": "a branch for each value, or two groups of values",
    "max_depth": "the most questions on a path",
    "max_leaves": "the most leaves",
    "min_leaf": "the fewest training rows in a leaf",
    "empty_branches": "show a leaf for every known value, as textbooks do",
    "class_weight": "give every class the same weight",
    "extra_rows": "also grow on this many made-up rows, labelled by a forest",
    "seed": "for the test split and anything else that is random",
    "edits": 'forced splits as JSON: [[[], "Wind"], [[0], null]] splits the root on Wind and stops at its first branch',
}


def _cut_list(text: str) -> tuple[str, list[str]]:
    name, equals, cuts = text.rpartition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} names no column; write it as tenure=6,12,24")
    return name, [cut.strip() for cut in cuts.split(",")]


def _kind(text: str) -> tuple[str, str]:
    name, equals, kind = text.rpartition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} names no column; write it as zip=category")
    return name, kind


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not JSON") from None


COLUMN_LIST = {"action": "append", "metavar": "A,B"}
SETTING_FORMS: dict[str, dict[str, Any]] = {
    "features": COLUMN_LIST,
    "categorical": COLUMN_LIST,
    "cuts": {"action": "append", "type": _cut_list, "metavar": "COLUMN=A,B"},
    "edits": {"type": _json, "metavar": "JSON"},
}

# Written out, since importing ReadOptions would load pandas for `id3 --help`.
READ_FLAGS: dict[str, dict[str, Any]] = {
    "names": {"metavar": "FILE", "help": "a file that names the columns"},
    "delimiter": {"metavar": "TEXT", "help": "what separates the cells, such as ';' or tab"},
    "header": {"action": BooleanOptionalAction, "help": "whether the first row names the columns"},
    "skip_rows": {"type": int, "metavar": "N", "help": "rows to skip at the top"},
    "max_rows": {"type": int, "metavar": "N", "help": "read only the first N rows"},
    "encoding": {"metavar": "NAME", "help": "the text's encoding, such as cp1252"},
    "sheet": {"metavar": "NAME", "help": "the sheet of a workbook"},
    "missing": {"action": "append", "metavar": "TEXT", "help": "text that marks an empty cell; can be repeated"},
    "decimal": {"choices": (".", ","), "metavar": "MARK", "help": "the decimal mark, '.' or ','"},
    "day_first": {"action": BooleanOptionalAction, "help": "whether 01/02/2024 is in February"},
    "kinds": {"action": "append", "type": _kind, "metavar": "COLUMN=KIND", "help": "number, category or date"},
}
READ_FLAG_NAMES = {"missing": "missing_marker", "kinds": "kind"}  # --missing is a setting


def add_settings(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("growing and pruning")
    for field in fields(Settings):
        shown = {True: "on", False: "off"}[field.default] if isinstance(field.default, bool) else field.default
        default = "" if shown in (None, ()) else f" (default: {shown})"
        text = SETTING_HELP.get(field.name, "").replace("%", "%%") + default
        group.add_argument(_flag(field.name), default=SUPPRESS, help=text, **_form(field.name))


def _form(name: str) -> dict[str, Any]:
    if name in RANGES:
        return {"type": RANGES[name][0], "metavar": "N" if RANGES[name][0] is int else "X"}
    if name not in CHOICES:
        return SETTING_FORMS[name]
    if isinstance(CHOICES[name][0], bool):
        return {"action": BooleanOptionalAction}
    return {"choices": [choice for choice in CHOICES[name] if choice is not None]}


def given_settings(options: Namespace, columns: list[str]) -> dict[str, Any]:
    given = {field.name: getattr(options, field.name) for field in fields(Settings) if field.name in options}
    for name in {"features", "categorical"} & set(given):
        given[name] = [column for text in given[name] for column in _column_names(text, columns)]
    return given


def _column_names(text: str, columns: list[str]) -> list[str]:
    """A name that holds a comma is taken whole."""
    return [text] if text in columns else [name.strip() for name in text.split(",") if name.strip()]


def add_reading(parser: ArgumentParser, prefix: str = "") -> None:
    """With a prefix, the same flags for a second file, which the help mentions only once."""
    group = parser if prefix else parser.add_argument_group("reading the file (all guessed unless given)")
    for name, form in READ_FLAGS.items():
        shown: dict[str, Any] = form | {"help": SUPPRESS} if prefix else form
        group.add_argument(_flag(prefix + READ_FLAG_NAMES.get(name, name)), dest=f"{prefix}read_{name}", **shown)


def given_reading(options: Namespace, prefix: str = "") -> dict[str, Any]:
    given = {name: getattr(options, f"{prefix}read_{name}") for name in READ_FLAGS}
    return {name: value for name, value in given.items() if value is not None}


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
