"""What the user asks for at one node of a tree."""

from dataclasses import dataclass
from typing import Any, Self

from id3core.errors import DataError
from id3core.settings import checks

# As a user writes it: (path, column), or (path, column, details).
Edit = tuple[Any, ...]


@dataclass(frozen=True)
class Wish:
    path: tuple[int, ...]  # the branch numbers that lead from the root to the node
    column: str | None  # None makes the node a leaf
    cut: float | str | tuple[float | str, ...] | None = None  # several give a branch for each range
    groups: tuple[tuple[checks.Label, ...], ...] | None = None  # values that are in no group make one more
    once: bool = False  # the node's children stay leaves, unless they have edits of their own

    @classmethod
    def of(cls, edit: Edit) -> Self:
        path, column, *rest = edit
        details: dict[str, Any] = dict(*rest)
        cut, groups, once = details.pop("cut", None), details.pop("groups", None), details.pop("once", False)
        if details or (cut is not None and groups is not None):
            raise ValueError(edit)
        return cls(
            tuple(map(int, path)),
            None if column is None else str(column),
            None if cut is None else _cuts(cut),
            None if groups is None else tuple(map(_group, groups)),
            bool(once),
        )

    @property
    def is_exact(self) -> bool:
        """Whether it says how the column divides, and not just which column."""
        return self.cut is not None or self.groups is not None

    @property
    def details(self) -> dict[str, Any]:
        given = {"cut": self.cut, "groups": self.groups, "once": self.once or None}
        return {name: value for name, value in given.items() if value is not None}

    @property
    def stored(self) -> Edit:
        return (self.path, self.column, tuple(self.details.items())) if self.details else (self.path, self.column)

    @property
    def written(self) -> Edit:
        return (self.path, self.column, self.details) if self.details else (self.path, self.column)


def _cuts(given: Any) -> float | str | tuple[float | str, ...]:
    if not isinstance(given, list | tuple):
        return checks.cut(given)
    if not given:
        raise ValueError(given)
    return tuple(map(checks.cut, given)) if len(given) > 1 else checks.cut(given[0])


def _group(values: Any) -> tuple[checks.Label, ...]:
    return tuple(map(checks.label, [values] if isinstance(values, checks.Label) else values))


def edits(given: Any) -> tuple[Edit, ...]:
    try:
        return tuple(Wish.of(edit).stored for edit in given or ())
    except (TypeError, ValueError, OverflowError) as error:
        raise DataError(
            "edits must be pairs of a path and a column, as in [((0, 1), 'Wind')]. "
            "A third item may give 'once', and a 'cut' or 'groups', as in ((), 'age', {'cut': 30, 'once': True})."
        ) from error
