"""Reporting how far a job has come, as a share from 0 to 1."""

from collections.abc import Callable, Iterator, Sequence

Progress = Callable[[float], None]


def parts_of(progress: Progress | None, weights: Sequence[float]) -> Iterator[Progress | None]:
    """A progress function for each step of a job. Taking the next one reports that the last step is done."""
    done, total = 0.0, sum(weights)
    for weight in weights:
        yield None if progress is None else _part(progress, done / total, weight / total)
        done += weight


def _part(progress: Progress, start: float, length: float) -> Progress:
    progress(start)
    return lambda share: progress(min(start + length * share, 1.0))
