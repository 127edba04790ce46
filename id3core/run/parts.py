"""A plan's tables, divided into the rows to train on, to prune on and to test on."""

from dataclasses import dataclass

import pandas as pd

from id3core.data.examples import target_kind_of
from id3core.data.frames import as_frame
from id3core.data.splitting.finding import with_structure
from id3core.data.splitting.structure import Structure, structure_of
from id3core.data.target_bins import bin_target
from id3core.errors import DataError
from id3core.evaluate.splits import balanced_split_of, holdout_of
from id3core.run.plan import Plan
from id3core.settings import Settings


@dataclass(frozen=True, eq=False)
class Parts:
    """In all but `table`, a measured target is cut into classes. Rows keep their order and their index labels."""

    way: str  # one of WAYS_TO_TEST
    table: pd.DataFrame  # every row, as it was given
    train: pd.DataFrame
    test: pd.DataFrame | None = None  # rows that the tree never sees
    validation: pd.DataFrame | None = None
    notes: tuple[str, ...] = ()
    target_kind: str | None = None  # what the whole table shows, where the training rows alone would show otherwise

    @property
    def structure(self) -> Structure:
        """What ties the rows together. The training rows carry it to every search and fold."""
        return structure_of(self.train)

    def settings_for(self, settings: Settings) -> Settings:
        """The settings to train on these rows with."""
        return settings if self.target_kind is None else settings.but(target_kind=self.target_kind)

    def validation_for(self, settings: Settings) -> pd.DataFrame | None:
        """The validation table, if these settings prune on one."""
        return self.validation if settings.needs_validation else None


def divide(
    plan: Plan, table: pd.DataFrame, test: pd.DataFrame | None = None, validation: pd.DataFrame | None = None
) -> Parts:
    """A test table counts only where the plan tests on a file, or leaves the way open."""
    table = as_frame(table)
    test, validation = (None if second is None else as_frame(second) for second in (test, validation))
    way = plan.way_to_test(len(table), test is not None)
    if way == "file" and test is None:
        raise DataError("There is no test file. Give one, or choose another way to test.")
    if validation is not None and way != "training" and validation.equals(test if way == "file" else table):
        raise DataError(
            "The validation table holds the test rows, and a tree that was pruned on them would flatter itself. "
            "Validate on other rows, or choose another way to test."
        )
    whole, table = table, _with_classes(table, plan, table)
    validation = None if validation is None else _with_classes(validation, plan, whole)
    settings = plan.rows_settings
    table = with_structure(table, plan.target, settings, plan.group, plan.order)
    if way == "training":
        return Parts(way, whole, table, None, validation)
    if way == "file" and test is not None:
        return Parts(way, whole, table, _with_classes(test, plan, whole), validation)
    if way == "balanced":
        split = balanced_split_of(table, plan.target, settings)
    else:
        split = holdout_of(table, plan.target, settings, plan.test_share)
    kind, kind_in_training = (target_kind_of(rows, plan.target, settings) for rows in (table, split.train))
    return Parts(
        way, whole, split.train, split.test, validation, split.notes, None if kind == kind_in_training else kind
    )


def _with_classes(table: pd.DataFrame, plan: Plan, whole: pd.DataFrame) -> pd.DataFrame:
    """A table that spells the target otherwise stays as it is. The model finds that column and bins it."""
    labels = [label for label in whole.columns if str(label) == plan.target and label in table.columns]
    if plan.target_classes is None or not labels:
        return table
    return bin_target(table, labels[0], plan.target_classes, like=whole)
