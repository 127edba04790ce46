"""The command line's grammar and help."""

import argparse
from typing import NoReturn

from id3core import __version__
from id3core.cli import exercise_flags, flags
from id3core.cli.console import fail

Flags = argparse._ActionsContainer  # a parser, or a group in one

PICTURES = ("dot", "png", "svg", "pdf")
# The suffix that implies each format of `id3 export`.
SUFFIXES = {"text": "txt", "rules": "csv", "sql": "sql", "python": "py", "html": "html", "excel": "xlsx"}
SUFFIXES |= {picture: picture for picture in PICTURES}

EXAMPLES = """examples:
  id3 app
  id3 train churn.csv --target Churn --bins 5 --save model.json
  id3 train churn.csv --target Churn --positive Yes --tune ranking --workbook churn.xlsx
  id3 predict model.json next_month.csv --output scored.csv
  id3 export model.json --format sql --table customers
  id3 exercises 30 --method cart --output class-set.zip

`id3 COMMAND --help` lists a command's flags."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        fail(f"{message}. See `{self.prog} --help`.")
        raise SystemExit(2)


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="id3",
        description="Grow a decision tree, and use it.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"id3 {__version__}", help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, arguments, summary, add_flags in (
        ("app", "", "open the dashboard, on this computer only", _app),
        ("train", "FILE ", "grow a tree from a table, and test it", _train),
        ("predict", "MODEL FILE ", "add a saved model's predictions to a table", _predict),
        (
            "export",
            "MODEL ",
            "write a saved model as text, rules, SQL, Python, a report, a workbook or a picture",
            _export,
        ),
        ("exercises", "N ", "make a class set: a different exercise for every student", exercise_flags.add),
    ):
        usage, description = f"id3 {name} {arguments}[flags]", f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, usage=usage, description=description, allow_abbrev=False)
        add_flags(command)
    return parser


def _app(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, metavar="N", help="default: 8501, or the next one free")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def _train(parser: argparse.ArgumentParser) -> None:
    _add_file(parser)
    parser.add_argument("--target", metavar="COLUMN", help="the column to predict (default: a guess, which is shown)")
    parser.add_argument(
        "--bin-target", type=int, metavar="N", help="cut a numeric target into N classes of equal count"
    )
    parser.add_argument(
        "--tune",
        nargs="?",
        const="accuracy",
        choices=("accuracy", "size", "ranking"),
        help="search the settings not given, for the most accurate tree, the smallest that is about as good, or the "
        "best probabilities; with --method, only that method's own controls",
    )
    _add_costs(parser)
    results = parser.add_argument_group("results")
    results.add_argument("--save", "--output", "-o", metavar="MODEL", help="save the model as JSON")
    results.add_argument("--report", metavar="FILE", help="write an HTML report, with the findings on the test rows")
    results.add_argument("--workbook", metavar="FILE", help="write the findings, segments and rules as .xlsx")
    _add_own_words(results)
    results.add_argument("--draw", metavar="PICTURE", help="draw the tree as .png, .svg, .pdf or .dot")
    _add_node_size(results)
    results.add_argument("--show-depth", type=_count, metavar="N", help="levels to print (default: up to 500 lines)")
    _add_json(results)
    testing = parser.add_argument_group("testing")
    ways = testing.add_mutually_exclusive_group()
    ways.add_argument(
        "--test",
        choices=("holdout", "balanced", "training"),
        help="hold rows out, split equal classes, or train and test on every row "
        "(default: holdout, or training below 40 rows)",
    )
    ways.add_argument("--test-share", type=float, metavar="X", help="the share to hold out (default: 0.25)")
    ways.add_argument(
        "--test-file",
        metavar="FILE",
        help="test on a second file; each reading flag has a twin for it, such as --test-delimiter and --test-max-rows",
    )
    testing.add_argument(
        "--group",
        metavar="COLUMN",
        help="new rows will be other people, shops or the like, which this column names; centre,id numbers them "
        "within each centre (default: looked for)",
    )
    testing.add_argument(
        "--order",
        metavar="COLUMN",
        help="new rows will be later ones, by this column or by '(row order)' (default: looked for)",
    )
    testing.add_argument(
        "--random-split", action="store_true", help="new rows will be more of the same, so look for neither"
    )
    testing.add_argument(
        "--known",
        action="append",
        default=[],
        metavar="A,B",
        help="columns that seem to give the answer away, but are known before it is",
    )
    testing.add_argument("--folds", type=int, metavar="N", help="also cross-validate on the training rows")
    testing.add_argument(
        "--validation-file",
        metavar="FILE",
        help="rows for reduced-error pruning, which are never the test; its reading flags start with --validation-",
    )
    flags.add_settings(
        parser,
        "growing and pruning (with none of these, ID3 as it validates best; with any, the defaults shown)",
    )
    flags.add_reading(parser)
    flags.add_reading(parser, "test_")
    flags.add_reading(parser, "validation_")


def _predict(parser: argparse.ArgumentParser) -> None:
    _add_model(parser)
    _add_file(parser)
    parser.add_argument("--output", "-o", metavar="FILE", help="a .csv or .xlsx file (default: standard output)")
    _add_json(parser)
    _add_answers(parser)
    flags.add_reading(parser)


def _export(parser: argparse.ArgumentParser) -> None:
    _add_model(parser)
    parser.add_argument("--format", "-f", choices=SUFFIXES, help="default: as --output's suffix implies, or text")
    parser.add_argument("--output", "-o", metavar="FILE", help="write here (default: standard output)")
    _add_json(parser)
    parser.add_argument("--max-depth", type=_count, metavar="N", help="levels to show in text and pictures")
    _add_node_size(parser)
    parser.add_argument("--merge", action="store_true", help="join the rules of sibling leaves that give one class")
    _add_answers(parser)
    report = parser.add_argument_group("reports, workbooks and rules")
    _add_own_words(report)
    report.add_argument("--test-file", metavar="FILE", help="rows that the tree did not train on, to show how it held")
    flags.add_reading(parser, "test_")
    sql = parser.add_argument_group("SQL")
    sql.add_argument("--table", default="data", metavar="NAME", help="the table to score (default: data)")
    sql.add_argument("--dialect", metavar="NAME", help="postgres, mysql or spark (default: for SQLite and DuckDB)")
    sql.add_argument("--details", action="store_true", help="also select probability, rule and fallback")


def _add_answers(parser: argparse.ArgumentParser) -> None:
    _add_costs(flags.add_settings(parser, "answering otherwise than the saved model", ["positive", "cutoff"]))


def _add_costs(parser: Flags) -> None:
    hint = "what a miss and a false alarm cost, such as 5,1; they set the cut-off unless --cutoff does"
    parser.add_argument("--costs", type=flags.costs, metavar="MISS,ALARM", help=hint)


def _add_own_words(parser: Flags) -> None:
    parser.add_argument("--title", metavar="TEXT", help="the heading of a report or a workbook")
    parser.add_argument(
        "--question",
        action="append",
        type=_question,
        metavar="COLUMN=TEXT",
        help="the words in which a report or a workbook asks for a column; can be repeated",
    )


def _question(text: str) -> tuple[str, str]:
    column, equals, words = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f'{text!r} names no column; write it as "age=How old are they?"')
    return column, words


def _add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model from `id3 train --save` or the dashboard")


def _add_file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a table, such as CSV, Excel or ARFF; - is standard input")


def _add_json(parser: Flags) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")


def _add_node_size(parser: Flags) -> None:
    parser.add_argument("--node-size", type=float, default=80, metavar="PIXELS", help="in pictures (default: 80)")


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 0 or more")
    return int(text)
