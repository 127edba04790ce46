"""Files that a visitor has brought, and that change nothing until they have been read."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from id3app.state.sources import File, Source
from id3core import DataError

NAMES_SUFFIXES = (".names", ".attributes", ".sas7bcat")


class Purpose(Enum):
    OPEN = "open"  # a file that was just brought
    REREAD = "reread"  # the open table, read another way, which keeps its choices
    SHEET = "sheet"  # another sheet of the open file, which has choices of its own
    RESTART = "restart"  # the open file, as a table that nothing has been said about
    # These two have their names in `Choices` as values.
    TEST = "test_source"
    VALIDATION = "validation_source"


@dataclass(eq=False)
class Arrival:
    source: Source
    purpose: Purpose = Purpose.OPEN
    following: "Arrival | None" = None  # the table that came with a model
    passed_over: Sequence[str] = ()  # the names of any further files that came with it
    refusal: DataError | None = None
    sheets: Sequence[str] = ()  # where a refused file was read far enough to know them


def arrival_of(files: Sequence[File], open_table: Source | None) -> Arrival:
    """Files that were brought together: a table, its names file and its saved model, or any of those."""
    names = next((file for file in files if file.name.lower().endswith(NAMES_SUFFIXES)), None)
    model = next((file for file in files if file.is_model), None)
    tables = [file for file in files if file not in (names, model)]
    # Of a training file and its test file, the first is the larger.
    tables.sort(key=lambda file: -len(file.content))
    table = Arrival(Source(tables[0], names), passed_over=[file.name for file in tables[1:]]) if tables else None
    if model:
        return Arrival(Source(model), following=table)
    if table is None and open_table:
        return Arrival(open_table.with_names(names), Purpose.REREAD)
    return table or Arrival(Source(files[0]))
