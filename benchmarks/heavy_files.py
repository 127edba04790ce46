"""Uploads that take far more memory than their size suggests, or that are simply large."""

import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from benchmarks.common import noisy_table
from tests.saved_files import saved, workbook
from tests.saved_ods import ods, ods_row

# The files that are hard for one method above all.
METHOD_FOR = {"half empty.csv": "C4.5", "2500 postcodes.csv": "CHAID"}


def heavy_files() -> dict[str, bytes]:
    return {
        "stray cell.ods": _stray_ods(),
        "stray cell.xlsx": _stray_xlsx(),
        "constants.parquet": _constants(),
        "giant cell.csv": b"note,y\n" + b"a,yes\nb,no\n" * 30 + b"x" * 100_000_000 + b",no\n",
        "1000 classes.csv": _csv(noisy_table(100_000, classes=1_000).rename(columns={"y": "class"})),
        "158 MB.csv": _csv(noisy_table(1_550_000)),
        "sparse.arff": _sparse_arff(),
        "half empty.csv": _csv(_half_empty()),
        "2500 postcodes.csv": _csv(_postcodes(columns=1, values=2_500)),
        "postcodes.csv": _csv(_postcodes(columns=3, values=900)),
    }


def _csv(table: pd.DataFrame) -> bytes:
    buffer = io.BytesIO()
    options = pyarrow.csv.WriteOptions(quoting_style="none")
    pyarrow.csv.write_csv(pa.Table.from_pandas(table.round(3)), buffer, options)
    return buffer.getvalue()


def _postcodes(columns: int, values: int) -> pd.DataFrame:
    """Columns of many values that do tell of the class, so that the tree asks about them."""
    table = noisy_table(30_000, categorical=columns, values=values)
    return table.rename(columns={"c0": "postcode", "y": "class"})


def _half_empty() -> pd.DataFrame:
    """C4.5 sends a row with a gap down all twenty branches, at every level."""
    chance, shape = np.random.default_rng(0), (90_000, 10)
    codes = chance.integers(20, size=shape)
    cells = np.array(list("abcdefghijklmnopqrst"), object)[codes]
    cells[chance.random(shape) < 0.5] = None
    is_positive = codes[:, :3].sum(axis=1) + chance.normal(0, 8, len(codes)) > 28
    table = pd.DataFrame(cells, columns=[f"c{number}" for number in range(shape[1])])
    return table.assign(**{"class": np.where(is_positive, "yes", "no")})


def _stray_ods() -> bytes:
    rows = [ods_row("size", "y"), *(ods_row(n, "ab"[n % 2]) for n in range(60))]
    return ods(*rows, ods_row(how=' table:number-rows-repeated="1048514"', gap=90), ods_row("x", gap=89))


def _stray_xlsx() -> bytes:
    book = workbook(("S", [["size", "y"], *([n, "ab"[n % 2]] for n in range(60))]))
    book["S"]["AF1048576"] = "x"
    return saved(book).getvalue()


def _constants() -> bytes:
    sevens, steps = pa.array(np.full(1_000_000, 7)), np.arange(1_000_000) // 100_000
    columns = {f"c{n}": sevens for n in range(247)} | {"step": steps, "y": np.where(steps < 5, "early", "late")}
    pyarrow.parquet.write_table(pa.table(columns), buffer := io.BytesIO())
    return buffer.getvalue()


def _sparse_arff() -> bytes:
    header = "".join(f"@attribute a{n} real\n" for n in range(9_000))
    return f"@relation r\n{header}@attribute class {{a,b}}\n@data\n".encode() + b"{3 1, 9000 b}\n" * 30_000
