"""Everything that decides a run, apart from its tables, and the record of it that a saved model carries."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from id3core.data.schema import frozen
from id3core.data.splitting.finding import checked_group, checked_order
from id3core.data.splitting.structure import Asked
from id3core.errors import DataError
from id3core.evaluate.ranking import Costs, checked_costs
from id3core.settings import AUTO, Settings, checks
from id3core.tuning.candidates import PREFERENCES

WAYS_TO_TEST = ("holdout", "balanced", "file", "training")
FIRST = "first"  # as `tune`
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
        Search the settings on the training rows, for "accuracy", "size" or "ranking". "first" grows the dashboard's
        first tree, for which only the method's own controls are chosen.
    within_method
        Search only the controls of the settings' own method.
    keep
        The names of the settings that the search must leave as they are.
    costs
        The cost of a miss and that of a false alarm. They set the cut-off, unless the settings have one.
    group
        The column that names a person, a shop or the like. Its rows stay on one side, in the test and in every fold.
    order
        The column of dates by which the latest rows are tested. Unless one of the two is given, both are looked for,
        and so are copies of rows. None for both says that new rows will be more of the same, and splits at random.
    known
        Columns that are known before the answer is, so that the verdict need not doubt them.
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
    group: Asked = AUTO
    order: Asked = AUTO
    known: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name, choices in (("test", WAYS_TO_TEST), ("tune", (*PREFERENCES, FIRST))):
            if (value := getattr(self, name)) not in (None, *choices):
                raise DataError(f"{name} cannot be {value!r}. Use one of: {', '.join(map(repr, choices))}.")
        if not isinstance(self.settings, Settings):
            raise DataError("A plan's settings must be a Settings, as in Plan('churn', Settings(bins=3)).")
        object.__setattr__(self, "target", str(self.target))
        object.__setattr__(self, "keep", tuple(sorted(self.keep)))
        object.__setattr__(self, "costs", None if self.costs is None else checked_costs(self.costs))
        object.__setattr__(self, "group", checked_group(self.group))
        object.__setattr__(self, "order", checked_order(self.order))
        object.__setattr__(self, "known", tuple(checks.names(self.known or ())))

    def but(self, **changes: Any) -> "Plan":
        """A copy with some fields changed."""
        return replace(self, **changes)

    def way_to_test(self, n_rows: int, has_test_table: bool = False) -> str:
        """`test`, or what None comes to for a table of this many rows."""
        return self.test or ("file" if has_test_table else "training" if n_rows < FEWEST_TO_HOLD_OUT else "holdout")

    @property
    def rows_key(self) -> tuple[Any, ...]:
        """Plans with the same key divide the same tables alike."""
        own = (self.target, self.target_classes, self.test, self.test_share, self.group, self.order)
        return (*own, self.rows_settings)

    @property
    def rows_settings(self) -> Settings:
        """As much of the settings as decides how the rows are divided."""
        settings = self.settings
        kind = "class" if settings.target_kind == AUTO and self.target in settings.categorical else settings.target_kind
        return Settings(
            seed=settings.seed, weights=settings.weights, weight_kind=settings.weight_kind, target_kind=kind
        )


@dataclass(frozen=True)
class FileRecord:
    """Which file a table came from, and how it was read."""

    name: str
    options: Mapping[str, Any] = field(default_factory=dict)  # only the reading options that the user set
    names: str | None = None  # the file that names the columns


# By role: "table", "test" and "validation".
Files = Mapping[str, FileRecord]
RECORDED = ("target_classes", "test", "test_share", "costs", "group", "order", "known")
# Earlier runs were split at random, and a saved one must come back with the same rows.
UNRECORDED = {"group": None, "order": None, "known": ()}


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
            role: FileRecord(file["name"], {name: frozen(one) for name, one in file["options"].items()}, file["names"])
            for role, file in record["files"].items()
        }
        fields = {**UNRECORDED, **record}
        return Plan(target, settings, **{name: fields[name] for name in RECORDED}), files
    except (TypeError, KeyError, AttributeError) as error:
        raise DataError("The model's record of its run is damaged. Train again, and save the model.") from error
