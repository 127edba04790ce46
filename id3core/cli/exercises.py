"""`id3 exercises`: a class set, as one zip file."""

from argparse import Namespace

from id3core.cli.console import check_outputs, check_suffix, progress, show
from id3core.cli.tables import read_aloud
from id3core.errors import DataError
from id3core.teach.class_set import class_set
from id3core.teach.links import LOCAL_ADDRESS, checked_address
from id3core.teach.making import make_exercises
from id3core.teach.sheets import FOR_PRACTICE
from id3core.wording import count
from id3core.writing import write_whole


def run(options: Namespace) -> None:
    check_outputs([options.output], [options.file, options.read_names])
    check_suffix(options.output, "A class set", "zip")
    address = checked_address(options.address or LOCAL_ADDRESS)
    if (options.file is None) != (options.target is None):
        raise DataError("To draw exercises from your own table, give both --from and --target.")
    table = None if options.file is None else read_aloud(options.file, options).table
    request = {name: getattr(options, name) for name in ("method", "seed", "rows", "numeric", "gaps", "target")}
    with progress("Making the exercises") as report:
        exercises = make_exercises(options.n, table=table, progress=report, **request)
    with progress("Writing the solutions") as report:
        write_whole(options.output, class_set(exercises, address, report))
    show(
        f"Wrote {count(len(exercises), 'exercise')} to {options.output}. Their links lead to {address}\n{FOR_PRACTICE}"
    )
