"""The dashboard's estimates of memory beside the measured peaks. Each case has a process of its own. Linux only.

An estimate below its peak could let a host run out of memory, and one far above it refuses work that would fit.
"""

import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import id3core
from benchmarks.common import noisy_table
from id3app.host import needs
from id3app.host.admission import Work
from id3app.host.memory import MB, give_back, keep_little
from id3core.export.spreadsheet import to_csv
from id3core.export.workbook import to_xlsx
from id3core.run.parts import divide
from id3core.run.plan import Plan
from id3core.run.running import run_on
from id3core.tuning.tune import best_settings

# A table's shape, and the settings.
CASES: dict[str, tuple[dict[str, int], dict[str, Any]]] = {
    "7,000 x 20": ({"n_rows": 7_000}, {}),
    "300,000 x 20": ({"n_rows": 300_000}, {}),
    "1,000,000 x 3": ({"n_rows": 1_000_000, "numeric": 1, "categorical": 1}, {}),
    "2,000 x 2,000": ({"n_rows": 2_000, "numeric": 1_000, "categorical": 1_000}, {}),
    "100,000 x 20, 1,000 classes": ({"n_rows": 100_000, "classes": 1_000}, {}),
    "30,000 x 20, CART": ({"n_rows": 30_000}, {"method": "cart"}),
    "300,000 x 20, CART": ({"n_rows": 300_000}, {"method": "cart"}),
    "5,000 x 20, C4.5, 100 classes": ({"n_rows": 5_000, "classes": 100}, {"method": "c4.5"}),
    "100,000 x 20, C4.5, 100 classes": ({"n_rows": 100_000, "classes": 100}, {"method": "c4.5"}),
    "100,000 x 20, CHAID": ({"n_rows": 100_000}, {"method": "chaid"}),
    "100,000 x 20, thresholds": ({"n_rows": 100_000}, {"binning": "threshold", "category_splits": "groups"}),
    "100,000 x 20, 2,000 values": ({"n_rows": 100_000, "values": 2_000, "classes": 100}, {"post_prune": False}),
}


def status(name: str) -> int:
    return int(re.findall(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024


def compared(name: str, estimate: Work, work: Callable[[], Any]) -> Any:
    give_back()
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before, result = status("VmRSS"), work()
    print(f"  {name} {(status('VmHWM') - before) / MB:.0f} of {estimate.n_bytes / MB:.0f}", end=";", flush=True)
    return result


def measure(case: str) -> None:
    keep_little()
    shape, changes = CASES[case]
    table = noisy_table(**shape).round(3)
    table = table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category"))  # as the reader gives it
    n_classes, plan = table["y"].nunique(), Plan("y", id3core.Settings(**changes))
    print(f"{case}, peak of estimate in MB:", end="")
    parts = compared("divide", needs.dividing(table), lambda: divide(plan, table))
    rows, settings = parts.train, plan.settings

    def train() -> id3core.Model:
        run = run_on(plan, parts)
        assert run.on_test and run.on_training
        return run.model

    model = compared("train", needs.training(rows, n_classes, settings), train)
    if not changes:
        search = needs.search(rows, n_classes, settings)
        first = needs.first_settings(rows, n_classes, settings)
        compared("first tree", first, lambda: best_settings(rows, "y", settings, within_method=True))
        compared("search", search, lambda: best_settings(rows, "y", settings))
        compared("cross-validate", search, lambda: id3core.cross_validate(rows, "y"))
        compared("score", needs.scoring(table), lambda: model.score_rows(table, table.astype(str)))
        compared("CSV", needs.rows_file(*table.shape), lambda: to_csv(table))
        some = table.head(500_000 // table.shape[1])
        compared("workbook", needs.rows_file(len(some), some.shape[1], workbook=True), lambda: to_xlsx(some))
    print()


if __name__ == "__main__":
    if len(sys.argv) > 1:
        measure(sys.argv[1])
    else:
        for name in CASES:
            subprocess.run([sys.executable, "-W", "ignore", "-m", "benchmarks.memory", name], check=True)
