"""Every step of the library on tables of several shapes, each in a process of its own under a cap on memory."""

import io
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import id3core
from benchmarks.common import noisy_table
from id3core.draw.picture import render

MEMORY_CAP = 6 * 2**30  # of address space, which is several times what is resident
SHAPES: dict[str, dict[str, int]] = {
    "1,000 x 20": {"n_rows": 1_000},
    "100,000 x 20": {"n_rows": 100_000},
    "1,000,000 x 20": {"n_rows": 1_000_000},
    "1,000 x 500": {"n_rows": 1_000, "numeric": 250, "categorical": 250},
    "1,000 x 5,000": {"n_rows": 1_000, "numeric": 2_500, "categorical": 2_500},
    "20,000 x 20, 2,000 values, 100 classes": {"n_rows": 20_000, "values": 2_000, "classes": 100},
    "200,000 x 20, 2,000 values, 100 classes": {"n_rows": 200_000, "values": 2_000, "classes": 100},
}


def measure(shape: str) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    text = noisy_table(**SHAPES[shape]).round(3).to_csv(index=False).encode()
    id3core.read_table(io.BytesIO(b"x,y\n1,a\n2,b\n"))  # so that imports are not timed
    times: list[str] = []

    def timed(name: str, work: Callable[[], Any]) -> Any:
        start = time.perf_counter()
        result = work()
        times.append(f"{name} {time.perf_counter() - start:.2f}")
        return result

    table = timed("read", lambda: id3core.read_table(io.BytesIO(text)))
    model = timed("train", lambda: id3core.train(table, "y"))
    timed("predict", lambda: model.predict(table))
    timed("cross-validate", lambda: id3core.cross_validate(table, "y"))
    timed("tune", lambda: id3core.tune(table, "y"))
    timed("rules", model.rules)
    timed("text", model.to_text)
    timed("SQL", lambda: model.to_sql("t"))
    timed("Python", model.to_python)
    saved = timed("save", model.to_json)
    timed("load", lambda: id3core.load(io.BytesIO(saved.encode())))
    timed("report", model.to_html)
    timed("PNG", lambda: render(model.fitted, "png"))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{shape} ({model.n_nodes:,} nodes, peak {peak:,.0f} MB), seconds: {', '.join(times)}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        measure(sys.argv[1])
    else:
        for name in SHAPES:
            subprocess.run([sys.executable, "-W", "ignore", "-m", "benchmarks.scaling", name], check=True)
