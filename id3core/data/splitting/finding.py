"""Settling a table's structure: what the user said, and otherwise what the table shows."""

from typing import Any

import numpy as np
import pandas as pd

from id3core.data.cells import kind_of, to_numbers
from id3core.data.counters import names_a_code
from id3core.data.frames import as_frame
from id3core.data.matching import find_columns
from id3core.data.splitting.copies import are_counts, find_copies
from id3core.data.splitting.glance import Glance, glance_at
from id3core.data.splitting.groups import find_fingerprint, find_group, tells_of_target
from id3core.data.splitting.near_copies import has_near_copies
from id3core.data.splitting.order import find_order, find_swinging_date, wanders_by_row
from id3core.data.splitting.structure import ROW_ORDER, Asked, Structure, mark_of, marked
from id3core.data.splitting.ties import Columns
from id3core.data.target import check_is_a_name
from id3core.errors import DataError
from id3core.settings import AUTO, Settings

FEWEST_ROWS = 40  # a smaller table is an exercise, and shows too little to go by
MOSTLY_COPIES = 0.75  # of the rows


def with_structure(
    table: Any, target: Any, settings: Settings, group: Asked = AUTO, order: Asked = AUTO
) -> pd.DataFrame:
    """The table, marked with its structure. A mark that it has already stands, unless `group` or `order` is given."""
    check_is_a_name(target)
    table = as_frame(table)
    group, order = checked_group(group), checked_order(order)
    if group == AUTO and order == AUTO and mark_of(table) is not None:
        return table
    return marked(table, _structure(table, target, settings, group, order))


def likeliest_group(table: pd.DataFrame, target: str) -> tuple[str, ...]:
    """For a user who says that there are groups: those that are found, or else the likeliest codes that repeat."""
    glance = _glance(table, target)
    if found := find_group(glance) or find_fingerprint(glance):
        return found
    repeating = [column for column in glance.columns if column.could_be_codes and column.share_repeated]
    if not repeating:
        raise DataError(
            "No column of names or whole numbers repeats. If some rows are one person's, add a column that says whose."
        )
    best = max(repeating, key=lambda column: (names_a_code(column.name), column.kind == "category", column.n_values))
    return (best.name,)


def likeliest_order(table: pd.DataFrame, target: str) -> str:
    """For a user who says that the rows run in time: the order that is found, or else a date, or else the rows' own."""
    glance = _glance(table, target)
    dates = (column.name for column in glance.columns if column.kind == "date")
    return find_order(glance) or next(dates, ROW_ORDER)


def _glance(table: pd.DataFrame, target: str) -> Glance:
    return glance_at(Columns(table, but=(target,)), Columns(table)[target])


def checked_group(group: Any) -> str | tuple[str, ...] | None:
    """One name stays a name, and several become a tuple."""
    if group is None or not pd.api.types.is_list_like(group):
        return None if group is None else str(group)
    names = tuple(map(str, group))
    if isinstance(group, np.ndarray | pd.Series) or len(set(names)) < len(names):
        raise DataError('group must name a column. Put the groups in the table, and give its name: group="patient".')
    return names if len(names) > 1 else next(iter(names), None)


def checked_order(order: Any) -> str | None:
    if pd.api.types.is_list_like(order):
        raise DataError('order must name one column, as in order="date".')
    return None if order is None else str(order)


def _structure(
    table: pd.DataFrame, target: Any, settings: Settings, group: str | tuple[str, ...] | None, order: str | None
) -> Structure:
    columns = Columns(table)
    given = _given(tuple(columns), str(target), group, order)
    if given or str(target) not in columns:  # `examples_from` explains a missing target
        return given
    features = Columns(table, but=(str(target), settings.weights))
    outcomes = columns[str(target)]
    if settings.weight_kind != "relative" and _has_counts(features, outcomes, columns.get(str(settings.weights))):
        return Structure(counts=True, is_given=given.is_given)
    if given.is_given or len(table) < FEWEST_ROWS:
        return given
    glance = glance_at(features, outcomes)
    if group == AUTO and (names := find_group(glance)):
        # Other shops on the same days are nothing new, if the day tells the target and the shop does not.
        date = find_swinging_date(glance) if order == AUTO and not tells_of_target(glance, names[-1]) else None
        return Structure(order=date) if date else Structure(group=names)
    if order == AUTO and (name := find_order(glance)):
        return Structure(order=name)
    copies, share_copied = find_copies(glance, features)
    # A person's visits can be equal now and then, and keeping only those together would not be enough.
    if group == AUTO and share_copied < MOSTLY_COPIES and (names := find_fingerprint(glance)):
        return Structure(group=names, is_measured=True)
    if not copies and order == AUTO and wanders_by_row(glance):
        return Structure(is_undated_series=True)
    return Structure(copies=copies, has_near_copies=group == AUTO and has_near_copies(glance, bool(copies)))


def _given(layout: tuple[str, ...], target: str, group: str | tuple[str, ...] | None, order: str | None) -> Structure:
    """Naming either column answers the question, and so does None for both."""
    names = () if group in (AUTO, None) else (group,) if isinstance(group, str) else tuple(group or ())
    time = None if order == AUTO else order
    find_columns(names, layout, "group")
    find_columns([] if time in (None, ROW_ORDER) else [str(time)], layout, "order")
    if target in (*names, time):
        raise DataError(f"The target {target!r} cannot also be the group or the order. Choose another column.")
    return Structure(names, time, is_given=bool(names or time) or (group is None and order is None))


def _has_counts(features: Columns, target: pd.Series, weights: pd.Series | None) -> bool:
    if weights is None or kind_of(weights) != "number" or not len(weights):
        return False
    numbers = to_numbers(weights, "number")
    return bool(np.isfinite(numbers).all()) and are_counts(features, target, numbers)
