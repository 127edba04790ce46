"""The library's settings and the reader's options as flags. Only those given reach the library."""

import json
import shlex
from argparse import SUPPRESS, Action, ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Iterable
from typing import Any

from id3core.settings import CHOICES, HELP, MAY_BE_NONE, RANGES, Settings

# The library's help for these shows Python, which a shell does not take.
SHELL_HELP = {
    "class_weight": "'balanced' gives every class the same total weight. Or give your own, as in Yes=5, and repeat.",
    "cuts": "Your own cuts, as in tenure=6,12,24; repeat for each column.",
    "edits": 'Splits and leaves made by hand, as JSON: [[[], "Wind"], [[0], null]] splits the root on Wind and stops '
    "at its first branch.",
}
COLUMN_LISTS = ("features", "exclude", "categorical")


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


def _class_weight(text: str) -> str | tuple[str, float]:
    name, equals, weight = text.rpartition("=")
    try:
        return (name, float(weight)) if equals else text
    except ValueError:
        raise ArgumentTypeError(f"{text!r} has no weight; write it as Yes=5") from None


def _or_none(kind: type) -> Callable[[str], Any]:
    def number(text: str) -> Any:
        return None if text.lower() == "none" else kind(text)

    return number


def costs(text: str) -> tuple[float, float]:
    try:
        miss, false_alarm = map(float, text.split(","))
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not two costs; write a miss's and a false alarm's, as 5,1") from None
    return miss, false_alarm


_YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}


class _ColumnOption(Action):
    """Gathers the reading option `by_column`."""

    def __call__(self, parser: ArgumentParser, options: Namespace, values: Any, flag: str | None = None) -> None:
        column, option, text = values
        by_column = getattr(options, self.dest) or {}
        own = by_column.setdefault(column, {})
        if option == "missing":
            own.setdefault(option, []).append(text)
        else:
            value = int(text) if text.isdecimal() else _YES_OR_NO.get(text.lower(), text)
            own[option.replace("-", "_")] = value
        setattr(options, self.dest, by_column)


SETTING_FORMS: dict[str, dict[str, Any]] = {
    **{name: {"action": "append", "metavar": "A,B"} for name in COLUMN_LISTS},
    "weights": {"metavar": "COLUMN"},
    "class_weight": {"action": "append", "type": _class_weight, "metavar": "balanced|CLASS=X"},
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
    "sample_rows": {"type": int, "metavar": "N", "help": "read a random sample of N rows from the whole file"},
    "sample_seed": {"type": int, "metavar": "N", "help": "chooses that sample (default: 0)"},
    "encoding": {"metavar": "NAME", "help": "the text's encoding, such as cp1252"},
    "sheet": {"metavar": "NAME", "help": "the sheet of a workbook"},
    "missing": {"action": "append", "metavar": "TEXT", "help": "text that marks an empty cell; can be repeated"},
    "decimal": {"choices": (".", ","), "metavar": "MARK", "help": "the decimal mark, '.' or ','"},
    "day_first": {"action": BooleanOptionalAction, "help": "whether 01/02/2024 is in February"},
    "last_year": {"type": int, "metavar": "YEAR", "help": "the latest year that two digits can mean"},
    "minutes_first": {"action": BooleanOptionalAction, "help": "whether 45:30 is minutes and seconds"},
    "kinds": {"action": "append", "type": _kind, "metavar": "COLUMN=KIND", "help": "number, category, date or time"},
    "percent": {"choices": ("points", "fractions"), "help": "whether plain numbers hold 12%% as 12 or as 0.12"},
    "by_column": {
        "action": _ColumnOption,
        "nargs": 3,
        "metavar": ("COLUMN", "OPTION", "VALUE"),
        "help": "one column's missing, decimal, day-first, last-year, minutes-first or percent: born last-year 2010",
    },
}
READ_FLAG_NAMES = {"missing": "missing_marker", "kinds": "kind"}  # --missing is a setting


def add_settings(parser: ArgumentParser, title: str, names: Iterable[str] = HELP) -> Any:
    group = parser.add_argument_group(title)
    for name in names:
        default = getattr(Settings, name)
        shown = {True: "on", False: "off"}[default] if isinstance(default, bool) else default
        text = SHELL_HELP.get(name, HELP[name]) + ("" if shown in (None, ()) else f" (default: {shown})")
        group.add_argument(_flag(name), default=SUPPRESS, help=text.replace("%", "%%"), **_form(name))
    return group


def _form(name: str) -> dict[str, Any]:
    if name in RANGES:
        kind = RANGES[name][0]
        return {"type": _or_none(kind) if name in MAY_BE_NONE else kind, "metavar": "N" if kind is int else "X"}
    if name not in CHOICES:
        return SETTING_FORMS.get(name, {"metavar": "CLASS"})
    if isinstance(CHOICES[name][0], bool):
        return {"action": BooleanOptionalAction}
    return {"choices": CHOICES[name], "type": str.lower}


def given_settings(options: Namespace, columns: list[str]) -> dict[str, Any]:
    given = {name: getattr(options, name) for name in HELP if name in options}
    for name in set(COLUMN_LISTS) & set(given):
        given[name] = [column for text in given[name] for column in column_names(text, columns)]
    if (weights := given.get("class_weight")) and isinstance(weights[-1], str):
        given["class_weight"] = weights[-1]
    return given


def column_names(text: str, columns: list[str]) -> list[str]:
    """A name that holds a comma is taken whole."""
    return [text] if text in columns else [name.strip() for name in text.split(",") if name.strip()]


def add_reading(parser: ArgumentParser, prefix: str = "") -> None:
    """With a prefix, the same flags for a second file, which the help mentions only once."""
    group = parser if prefix else parser.add_argument_group("reading the file (all guessed unless given)")
    forms = [(_reading_flag(name, prefix), name, form) for name, form in READ_FLAGS.items()]
    no_markers = {"action": "store_const", "const": [], "help": "take NA and the like as text"}
    for flag, name, form in [*forms, (_flag(f"no_{prefix}missing_marker"), "missing", no_markers)]:
        shown: dict[str, Any] = form | {"help": SUPPRESS} if prefix else form
        group.add_argument(flag, dest=f"{prefix}read_{name}", **shown)


def reading_flags(name: str, value: Any, prefix: str = "") -> str:
    """What to type to give a reading option this value."""
    flag = _reading_flag(name, prefix)
    if value is False or value == ():
        return flag.replace("--", "--no-", 1)
    values = value if isinstance(value, tuple) else [value]
    return (
        flag
        if value is True
        else " ".join(f"{flag}{'=' if str(item).startswith('-') else ' '}{shlex.quote(str(item))}" for item in values)
    )


def column_flags(column: str, name: str, value: Any, prefix: str = "") -> str:
    """What to type to give a reading option this value for one column."""
    if name == "kinds":
        return reading_flags(name, f"{column}={value}", prefix)
    values = (value or ("",)) if isinstance(value, tuple) else (value,)
    flag = _reading_flag("by_column", prefix)
    return " ".join(shlex.join([flag, column, name.replace("_", "-"), str(item)]) for item in values)


def _reading_flag(name: str, prefix: str) -> str:
    return _flag(prefix + READ_FLAG_NAMES.get(name, name))


def given_reading(options: Namespace, prefix: str = "") -> dict[str, Any]:
    given = {name: getattr(options, f"{prefix}read_{name}") for name in READ_FLAGS}
    return {name: value for name, value in given.items() if value is not None}


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
