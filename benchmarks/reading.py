"""Reading CSV files beside a default `pandas.read_csv`: python -m benchmarks.reading"""

import subprocess
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import psutil

from benchmarks.common import ROOT, best_time, noisy_table
from id3core import DataWarning, read_table

Case = tuple[str, pd.DataFrame, dict[str, Any]]


def cases() -> Iterator[Case]:
    """Each table with the options that write it. pandas is told them, and `read_table` is not."""
    large = noisy_table(1_000_000, categorical=9).round(3)
    yield "1,000,000 x 20", large, {}
    yield "the same, with ; and decimal commas", large, {"sep": ";", "decimal": ","}
    yield "the same, text quoted", large, {"quoting": 2}
    yield "the same, UTF-8 with accents", large.replace("v1", "é1"), {}
    late = pd.concat([large, large.tail(1).replace("v.", "Größe", regex=True)])
    yield "the same, cp1252 with one late accent", late, {"encoding": "cp1252"}
    digits = noisy_table(1_000_000, numeric=0, categorical=19).apply(lambda column: column.str[-1])
    yield "1,000,000 x 20, single digits", digits, {}
    yield "200 x 5,000", noisy_table(200, numeric=2500, categorical=2499).round(3), {}
    yield "1,000 x 20", large.head(1000), {}


def added_memory(path: str) -> int:
    """The peak of resident memory while reading, above what the process had before."""
    process, done = psutil.Process(), threading.Event()
    seen = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.002):
            seen.append(process.memory_info().rss)

    threading.Thread(target=watch).start()
    try:
        read_table(path)
    finally:
        done.set()
    return max(seen) - seen[0]


def main() -> None:
    print(f"{'table':38}{'MB':>6}{'id3core s':>11}{'pandas s':>10}{'time / pandas':>15}{'memory / file':>15}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, table, dialect in cases():
            table.to_csv(path, index=False, **dialect)
            size = path.stat().st_size
            ours = best_time(partial(read_table, path), repeats=3)
            theirs = best_time(partial(pd.read_csv, path, **dialect | {"quoting": 0}), repeats=3)
            memory = ""
            if size > 2**24:  # in a new process, whose allocators hold nothing yet
                command = [sys.executable, "-m", "benchmarks.reading", str(path)]
                memory = f"{int(subprocess.check_output(command, cwd=ROOT)) / size:.1f}"
            print(
                f"{name:38}{size / 2**20:6.1f}{ours:11.3f}{theirs:10.3f}{ours / theirs:15.2f}{memory:>15}", flush=True
            )


if __name__ == "__main__":
    warnings.simplefilter("ignore", DataWarning)  # one accent does not settle an encoding
    if len(sys.argv) > 1:
        print(added_memory(sys.argv[1]))
    else:
        main()
