"""Thirty visitors on a local server that is held to 1 GB: alone, then while one more uploads each heavy file in turn.

It takes about eight minutes, five of which pass after they have left. `--help` lists ways to shorten it.
"""

import argparse
import asyncio
import os
import random
import time
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from benchmarks.heavy_files import METHOD_FOR, heavy_files
from benchmarks.visitor import Visitor, arriving
from id3app.host.memory import LIMIT_VARIABLE, MB, resident_bytes
from id3app.samples import SAMPLES
from tests.dashboard import serving

VIEWS = ["Tree"] * 5 + ["Results", "Rules", "Improve", "Data"]
LONGEST_CROWD = 150  # seconds


@dataclass
class Tally:
    waits: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    memory: int = 0


@contextmanager
def held_to(megabytes: int) -> Iterator[dict[str, Any]]:
    """How to start the server: in a control group of its own where one can be made, or else told the limit."""
    try:
        own = next(line for line in Path("/proc/self/cgroup").read_text().splitlines() if ":memory:" in line)
        group = Path("/sys/fs/cgroup/memory", own.split(":")[2].lstrip("/"), f"id3-load-{os.getpid()}")
        group.mkdir()
    except (OSError, StopIteration):
        print(f"The server is told that it has {megabytes:,} MB, but nothing enforces it.")
        yield {"env": os.environ | {LIMIT_VARIABLE: str(megabytes)}}
        return
    try:
        (group / "memory.limit_in_bytes").write_text(str(megabytes * MB))
        print(f"A control group holds the server and its workers to {megabytes:,} MB.")
        yield {"preexec_fn": lambda: (group / "cgroup.procs").write_text("0")}
        print(f"Processes ended for lack of memory: {(group / 'memory.oom_control').read_text().split()[-1]}")
    finally:
        deadline = time.monotonic() + 20
        while (group / "cgroup.procs").read_text() and time.monotonic() < deadline:
            time.sleep(0.1)  # The workers end once the server has.
        group.rmdir()


def memory_of(server: psutil.Process) -> int:
    """With its workers. Libraries that they share count once for each."""
    return sum(map(resident_bytes, [server, *server.children(recursive=True)]))


async def browse(url: str, number: int, tally: Tally) -> None:
    chance = random.Random(number)
    await asyncio.sleep(chance.uniform(0, 5))
    async with arriving(url, f"sample={list(SAMPLES)[number % len(SAMPLES)]}") as visitor:
        while True:
            start = time.perf_counter()
            await visitor.answer()
            tally.waits.append(time.perf_counter() - start)
            tally.errors += visitor.errors
            await asyncio.sleep(chance.uniform(2, 5))
            visitor.set("bins", double_array_value={"data": [chance.randint(2, 12)]})
            visitor.set("view", string_value=chance.choice(VIEWS))
            for switch in ("pre_prune", "post_prune"):
                visitor.set(switch, bool_value=chance.random() < 0.5)


async def crowd(name: str, url: str, server: psutil.Process, size: int, meanwhile: Awaitable[None]) -> None:
    tally = Tally()
    visits = [asyncio.create_task(browse(url, number, tally)) for number in range(size)]
    other = asyncio.ensure_future(asyncio.wait_for(meanwhile, LONGEST_CROWD))
    while not other.done():
        tally.memory = max(tally.memory, memory_of(server))
        await asyncio.sleep(0.2)
    tally.errors += [repr(visit.exception()) for visit in visits if not visit.cancel()]
    await asyncio.gather(*visits, return_exceptions=True)
    half, most, worst = np.percentile(tally.waits or [np.nan], [50, 95, 100])
    print(
        f"{name}: {len(tally.waits)} answers, {len(tally.errors)} errors; median {half:.2f} s, "
        f"95% within {most:.2f} s, worst {worst:.2f} s; peak memory {tally.memory / MB:.0f} MB",
        *sorted(set(tally.errors)),
        sep="\n",
    )
    await other


async def upload_in_turn(url: str, files: dict[str, bytes]) -> None:
    """Where a refusal offers a sample, the visitor takes it."""
    await asyncio.sleep(6)
    async with arriving(url) as visitor:
        await visitor.answer()
        for name, content in files.items():
            await outcome(name, visitor, visitor.upload(name, content))
            if method := METHOD_FOR.get(name):
                visitor.set("method", string_array_value={"data": [method]})
                await outcome(f"  Under {method}", visitor, visitor.answer())
            for _ in range(2):
                if label := next((own for own in visitor.buttons if own.startswith("Use a random sample")), None):
                    await outcome(f"  {label}", visitor, visitor.press(label))
        for switch in ("pre_prune", "post_prune", "empty_branches"):
            visitor.set(switch, bool_value=switch == "empty_branches")
        await outcome("  Unpruned, with empty branches", visitor, visitor.answer())
        visitor.set("view", string_value="Rules")
        await outcome("  Its rules", visitor, visitor.answer())


async def outcome(name: str, visitor: Visitor, step: Awaitable[None]) -> None:
    start = time.perf_counter()
    await step
    if "Train" in visitor.buttons and not visitor.errors:
        await visitor.press("Train")
    figures = ", ".join(f"{metric.label} {metric.body}" for metric in visitor.shown("metric"))
    result = f"refused: {visitor.errors[0]}" if visitor.errors else f"a tree: {figures}" if figures else "NOTHING"
    print(f"  {name}: {time.perf_counter() - start:.1f} s, {result}", flush=True)


async def measure(url: str, server: psutil.Process, files: dict[str, bytes], options: argparse.Namespace) -> None:
    async with arriving(url) as visitor:
        await visitor.answer()
        await asyncio.sleep(4)  # for the worker to start
        print(f"Idle, after one page: {(idle := memory_of(server)) / MB:.0f} MB")
    size = options.visitors
    await crowd(f"{size} visitors", url, server, size, asyncio.sleep(options.alone))
    await crowd(f"{size} visitors, beside those uploads", url, server, size, upload_in_turn(url, files))
    await asyncio.sleep(options.after)
    left = memory_of(server)
    print(f"{options.after:.0f} s after they left: {left / MB:.0f} MB, or {(left - idle) / MB:+.0f} MB on idle")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--memory", type=int, default=1024, help="the limit, in MB")
    parser.add_argument("--alone", type=float, default=30, help="seconds before the uploads")
    parser.add_argument("--after", type=float, default=300, help="seconds to wait once they have left")
    options, files = parser.parse_args(), heavy_files()
    grace = f"--server.disconnectedSessionTTL={int(options.after / 3)}"
    flags = [grace] if options.after < parser.get_default("after") else []
    with held_to(options.memory) as how, serving("app.py", *flags, **how) as (url, process):
        asyncio.run(measure(url, psutil.Process(process.pid), files, options))


if __name__ == "__main__":
    main()
