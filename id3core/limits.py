"""The sizes past which input is refused."""

from id3core.errors import DataError

MAX_FILE_BYTES = 500 * 2**20
MAX_UNPACKED_BYTES = 2**30
MAX_CELLS = 250_000_000
MAX_COLUMNS = 10_000
MAX_CLASSES = 1_000
MAX_BINS = 255
MAX_DEPTH = 500


def check_shape(n_rows: int, n_columns: int) -> None:
    if n_columns > MAX_COLUMNS:
        raise DataError(f"The table has {n_columns:,} columns, and the limit is {MAX_COLUMNS:,}. Remove some columns.")
    if n_rows * n_columns > MAX_CELLS:
        raise DataError(
            f"The table has {n_rows * n_columns:,} cells, and the limit is {MAX_CELLS:,}. Use fewer rows or columns."
        )
