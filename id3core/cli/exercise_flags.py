"""The flags of `id3 exercises`."""

from argparse import ArgumentParser

from id3core.cli import flags


def add(parser: ArgumentParser) -> None:
    parser.add_argument("n", type=int, metavar="N", help="how many students, up to 500")
    parser.add_argument("--output", "-o", default="class-set.zip", metavar="FILE", help="default: class-set.zip")
    parser.add_argument(
        "--method",
        default="id3",
        metavar="NAME",
        help="id3 (the default), c4.5, cart, regression (by squared error) or regression-sd (by standard deviation)",
    )
    parser.add_argument("--rows", type=int, metavar="N", help="the rows of each table, from 8 to 20 (default: 14)")
    hint = "how many of the four columns hold numbers (default: none for id3 and regression-sd, and otherwise one)"
    parser.add_argument("--numeric", type=int, metavar="N", help=hint)
    parser.add_argument("--gaps", action="store_true", help="give each table some unknown values")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="another seed gives another set (default: 0)")
    hint = "the dashboard that the students' links lead to (default: http://localhost:8501/)"
    parser.add_argument("--address", metavar="URL", help=hint)
    own = parser.add_argument_group("drawing the rows from your own table")
    own.add_argument("--from", dest="file", metavar="FILE", help="a table, such as CSV, Excel or ARFF")
    own.add_argument("--target", metavar="COLUMN", help="its column to predict")
    flags.add_reading(parser)
