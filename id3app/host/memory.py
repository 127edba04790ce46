"""How much memory this host has and uses, and handing freed memory back to it."""

import gc
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import psutil
import pyarrow as pa

from id3core import allocator

MB = 2**20
LIMIT_VARIABLE = "ID3_MEMORY_MB"  # for a limit that a process cannot see, or a machine that may swap


@dataclass(frozen=True)
class Memory:
    """In bytes. `used` leaves out the file cache, which the system gives up when it must."""

    limit: int
    used: int

    @property
    def free(self) -> int:
        return self.limit - self.used


@dataclass(frozen=True)
class ControlGroup:
    """A Linux control group, which is how a container is held to a limit."""

    limit_file: Path
    usage_file: Path
    cache_counts: tuple[str, str]  # the lines of memory.stat that count the file cache

    def memory(self) -> Memory:
        counts = dict(map(str.split, self.limit_file.with_name("memory.stat").read_text().splitlines()))
        cached = sum(int(counts.get(name, 0)) for name in self.cache_counts)
        return Memory(int(self.limit_file.read_text()), int(self.usage_file.read_text()) - cached)


def host_memory() -> Memory:
    """Of the machine and its containers, the one with least memory free. A stated limit stands in for the machine."""
    if stated := os.environ.get(LIMIT_VARIABLE):
        own = Memory(int(stated) * MB, sum(map(resident_bytes, with_children(psutil.Process()))))
    else:
        machine = psutil.virtual_memory()
        own = Memory(machine.total, machine.total - machine.available)
    return min([own, *(group.memory() for group in limiting_groups())], key=lambda memory: memory.free)


def own_bytes() -> int:
    """What this process holds, without its workers."""
    return resident_bytes(psutil.Process())


def with_children(process: psutil.Process) -> list[psutil.Process]:
    """On Windows a venv's Python is only a launcher, and its child does the work."""
    try:
        return [process, *process.children(recursive=True)]
    except psutil.Error:  # it has just ended
        return []


def resident_bytes(process: psutil.Process) -> int:
    try:
        return int(process.memory_info().rss)
    except psutil.Error:  # it has just ended
        return 0


@cache
def limiting_groups(root: Path = Path("/")) -> list[ControlGroup]:
    """The groups that hold this process to less than the machine's memory."""
    limiting = []
    for group in _groups_around(root):
        with suppress(OSError, ValueError):  # no such file, or the limit is "max"
            if group.memory().limit < psutil.virtual_memory().total:
                limiting.append(group)
    return limiting


def _groups_around(root: Path) -> Iterator[ControlGroup]:
    """Every group up to the top counts. Inside a container the top is often the only one that can be seen."""
    listing, top = root / "proc/self/cgroup", root / "sys/fs/cgroup"
    for line in listing.read_text().splitlines() if listing.exists() else []:
        _, controllers, path = line.split(":", 2)
        own = Path(path.lstrip("/"))
        for name in (own, *own.parents):
            if not controllers:  # version 2
                folder, cached = top / name, ("active_file", "inactive_file")
                yield ControlGroup(folder / "memory.max", folder / "memory.current", cached)
            elif "memory" in controllers.split(","):  # version 1
                folder, cached = top / "memory" / name, ("total_active_file", "total_inactive_file")
                yield ControlGroup(folder / "memory.limit_in_bytes", folder / "memory.usage_in_bytes", cached)


def keep_little() -> None:
    """Arrow and the C library would each keep freed memory that the host needs."""
    pa.set_memory_pool(pa.system_memory_pool())
    allocator.keep_little(worth_keeping(host_memory().limit))


def worth_keeping(limit: int) -> int:
    """A host with room for a large table keeps its scratch arrays, which would else be paged in again at each click."""
    return min(limit // 256, 32 * MB)


def collect_seldom() -> None:
    """A wide table makes many small objects at each step, and Python would search all of memory again and again."""
    gc.set_threshold(50_000, 10, 10)


def give_back() -> None:
    """Python and the C library each keep freed memory for themselves until they are asked for it."""
    gc.collect()
    allocator.give_back()


def size_text(n_bytes: float) -> str:
    return f"{n_bytes / 2**30:,.1f} GB" if n_bytes >= 1000 * MB else f"{max(n_bytes, 0) / MB:,.0f} MB"
