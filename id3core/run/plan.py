"""Everything that decides a run, apart from its tables, and the record of it that a saved model carries."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from id3core.errors import DataError
from id3core.evaluate.ranking import Costs, checked_costs
from id3core.settings import Settings
from id3core.tuning.candidates import PREFERENCES

WAYS_TO_TEST = ("holdout", "balanced", "file", "training")
# Below this, a held-out quarter says next to nothing, and the table is likely an exercise to be grown whole.
FEWEST_TO_HOLD_OUT = 40


@dataclass(frozen=True)
class Plan:
    """What to predict, with which settings, and how to test it. `run_plan` carries it out.

    Parameters
    ----------
    target
        The column to predict.
    settings
        How to grow and prune. Their `seed` also picks the test rows.
    target_classes
        Cut a numeric target into this many classes of equal count.
    test
        "holdout", "balanced", "file" or "training". None tests on the test table if there is one. Otherwise it holds
        rows out, or trains on all of a table under 40 rows.
    test_share
        The share of the rows that a holdout takes.
    tune
        Search the settings on the training rows, for "accuracy", "size" or "ranking".
    within_method
        Search only the controls of the settings' own method.
    keep
        The names of the settings that the search must leave as they are.
    costs
        The cost of a miss and that of a false alarm. They set the cut-off, unless the settings have one.
    """

    target: str
    settings: Settings = field(default_factory=Settings)
    target_classes: int | None = None
    test: str | None = None
    test_share: float = 0.25
    tune: str | None = None
    within_method: bool = False
    keep: tuple[str, ...] = ()
    costs: Costs | None = None

    def __post_init__(self) -> None:
        for name, choices in (("test", WAYS_TO_TEST), ("tune", PREFERENCES)):
            if (value := getattr(self, name)) not in (None, *choices):
                raise DataError(f"{name} cannot be {value!r}. Use one of: {', '.join(map(repr, choices))}.")
        if not isinstance(self.settings, Settings):
            raise DataError("A plan's settings must be a Settings, as in Plan('churn', Settings(bins=3)).")
        object.__setattr__(self, "target", str(self.target))
        object.__setattr__(self, "keep", tuple(sorted(self.keep)))
        object.__setattr__(self, "costs", None if self.costs is None else checked_costs(self.costs))

    def but(self, **changes: Any) -> "Plan":
        """A copy with some fields changed."""
        return replace(self, **changes)

    def way_to_test(self, n_rows: int, has_test_table: bool = False) -> str:
        """`test`, or what None comes to for a table of this many rows."""
        return self.test or ("file" if has_test_table else "training" if n_rows < FEWEST_TO_HOLD_OUT else "holdout")

    @property
    def rows_key(self) -> tuple[Any, ...]:
        """Plans with the same key divide the same tables alike."""
        return (self.target, self.target_classes, self.test, self.test_share, self.settings.seed)


@dataclass(frozen=True)
class FileRecord:
    """Which file a table came from, and how it was read."""

    name: str
    options: Mapping[str, Any] = field(default_factory=dict)  # only the reading options that the user set
    names: str | None = None  # the file that names the columns


# By role: "table", "test" and "validation".
Files = Mapping[str, FileRecord]
RECORDED = ("target_classes", "test", "test_share", "costs")


def to_record(plan: Plan, files: Files) -> dict[str, Any]:
    """What a saved model needs, beside its own target and settings, to bring its run back. Plain JSON values."""
    return {name: getattr(plan, name) for name in RECORDED} | {
        "files": {role: asdict(file) for role, file in files.items()}
    }


def from_record(record: Mapping[str, Any] | None, target: str, settings: Settings) -> tuple[Plan, Files]:
    """The plan, with nothing left to search for, and its files. A model without a record gives the default plan."""
    if record is None:
        return Plan(target, settings), {}
    try:
        files = {
            role: FileRecord(file["name"], {name: _frozen(one) for name, one in file["options"].items()}, file["names"])
            for role, file in record["files"].items()
        }
        return Plan(target, settings, **{name: record[name] for name in RECORDED}), files
    except (TypeError, KeyError, AttributeError) as error:
        raise DataError("The model's record of its run is damaged. Train again, and save the model.") from error


def _frozen(value: Any) -> Any:
    """JSON has lists where reading options have tuples."""
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
