"""A tree together with its columns, classes and settings: all that is needed to predict and explain."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Protocol, Self, TypeAlias

import numpy as np
import pandas as pd

from id3core.data.amounts import amounts_in
from id3core.data.columns import Column
from id3core.data.examples import row_weights
from id3core.data.frames import as_frame, check_units, speaks_arrow, with_values, without_attrs
from id3core.data.labels import NEW_LABEL, NO_LABEL, TargetKind, label_codes
from id3core.data.matching import match_columns
from id3core.data.schema import Schema, Value
from id3core.errors import DataError
from id3core.settings import Settings
from id3core.tree.compacting import without_unused_cuts, without_unused_values
from id3core.tree.moments import NodeMoments
from id3core.tree.routing import Router
from id3core.tree.tree import Reason, Tree
from id3core.tree.weak_table import WeakTable

Rows: TypeAlias = pd.DataFrame | pd.Series | Mapping[str, Any] | list[Mapping[str, Any]]

__all__ = ["NEW_LABEL", "NO_LABEL", "FittedTree", "HoldsTree", "Rows", "as_table", "fitted_of"]


@dataclass(frozen=True, eq=False, repr=False)
class FittedTree:
    schema: Schema
    columns: tuple[Column, ...]
    classes: tuple[Value, ...]  # none for an amount
    settings: Settings
    tree: Tree
    record: dict[str, Any] | None = None  # the run that made it, as JSON holds it, for resuming
    origin: str = ""  # the program that made it, if not this one. `settings` then say nothing of its growth
    training_table: WeakTable = field(default_factory=WeakTable)  # to tell test rows that were also trained on

    @property
    def target(self) -> str:
        """The name of the column that it predicts."""
        return str(self.schema.target)

    @property
    def target_kind(self) -> TargetKind:
        return "amount" if isinstance(self.tree.stats, NodeMoments) else "class"

    def require_classes(self, what: str, instead: str) -> None:
        """Refuses something that suits only classes. `instead` is a sentence that says what to use."""
        if self.target_kind == "amount":
            raise DataError(f"{what} needs classes, and this tree predicts the amount {self.target!r}. {instead}")

    @property
    def n_leaves(self) -> int:
        """How many leaves it has, empty branches included."""
        return int(self.tree.is_leaf.sum() + self.n_empty_branches.sum())

    @property
    def n_nodes(self) -> int:
        """How many splits and leaves it has."""
        return self.n_leaves + int(self.tree.is_split.sum())

    @property
    def depth(self) -> int:
        """The most questions that a row can be asked."""
        return int(self.tree.depths[self.tree.live].max())

    @cached_property
    def n_empty_branches(self) -> np.ndarray:
        """(nodes,) Empty branches are counted and drawn, but are not stored as nodes."""
        tree = self.tree
        if not self.settings.empty_branches or len(tree) == 1:
            return np.zeros(len(tree), np.int8)
        possible = np.array([column.n_known_codes for column in self.columns])[tree.column]
        # Shared gaps have a span even where training had none.
        last = np.minimum(tree.spans[2], possible[tree.span_parents] - 1)
        absent = possible - np.bincount(tree.span_parents, last - tree.spans[1] + 1, len(tree)).astype(int)
        one_each = np.array([column.style == "each" for column in self.columns])[tree.column]
        return np.where(one_each, absent, absent > 0) * tree.is_split

    @cached_property
    def subtree_sizes(self) -> np.ndarray:
        """(nodes,) What `n_nodes` would be for the subtree at each node, and 0 at a ghost."""
        return self.tree.summed_upwards(self.tree.live.astype(int) + self.n_empty_branches)

    @cached_property
    def fingerprint(self) -> str:
        """A short text that is the same only for models that are the same."""
        tree = self.tree
        stats = [getattr(tree.stats, part.name) for part in fields(tree.stats)]
        digest = hashlib.sha256(repr((self.schema, self.columns, self.classes, self.settings)).encode())
        extras = [array for array in (tree.class_weights, tree.given_answers) if array is not None]
        for array in (tree.parent, tree.column, tree.reason, tree.spans, *stats, *extras):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()[:16]

    @cached_property
    def router(self) -> Router:
        return Router(self.tree, self.columns)

    @cached_property
    def used_columns(self) -> list[Column]:
        return [self.columns[index] for index in self.router.used]

    def column_at(self, node: int) -> Column:
        return self.columns[self.tree.column[node]]

    def trained_on(self, table: Any) -> Self:
        return replace(self, training_table=WeakTable(table))

    def uncut(self) -> Self:
        """With every ghost live again, so that rows can be routed to them."""
        return replace(self, tree=self.tree.cut(self.tree.column >= 0, Reason.SPLIT))

    def compact(self) -> Self:
        """As it is saved: without pruned branches, or any value of a column that it does not ask about."""
        tree = self.tree.compact()
        schema, columns = without_unused_values(self.schema, self.columns, {one.name for one in self.used_columns})
        if self.settings.binning == "exact":
            tree, columns = without_unused_cuts(tree, columns)
        return replace(self, schema=schema, columns=columns, tree=tree)

    def with_answers(self, **changes: Any) -> Self:
        """The same tree with another `positive` or `cutoff`. Neither needs training again."""
        if others := set(changes) - {"positive", "cutoff"}:
            raise DataError(f"{', '.join(sorted(others))} cannot be changed on a trained tree. Train again instead.")
        settings = self.settings.but(**changes)
        return replace(self, settings=settings, tree=self.tree.answering(settings, self.classes))

    def known_schema(self) -> Schema:
        """With the known categories, classes and ranges, for reading a second file."""
        categories = (column for column in self.columns if column.kind == "category")
        known = [with_values(self.schema[column.name], column.values, is_target=False) for column in categories]
        known += [column.field for column in self.used_columns if column.kind == "number"]  # with their ranges
        target = self.schema[self.target]
        if self.classes:
            known.append(with_values(target, self.classes, is_target=True))
        else:
            known.append(target.spanning(self.tree.answers.min(), self.tree.answers.max()))
        return self.schema.with_fields(*known)

    def find_columns(self, rows: pd.DataFrame) -> dict[str, Any]:
        """The label in `rows` of each training column that it has."""
        return match_columns(self.schema.layout, self.target, rows.columns.tolist())

    def route(self, rows: Rows) -> np.ndarray:
        """The node at which each row stops. Where `tree.is_split` is true there, the row's answer is a fallback."""
        if isinstance(rows, pd.Series | Mapping):  # one row should not pay for a DataFrame
            cells = dict(zip(rows.index.tolist(), rows.array, strict=True)) if isinstance(rows, pd.Series) else rows
            return self._route_one(list(cells), cells.__getitem__)
        table = as_table(rows)
        if table.attrs:
            check_units(table, [column.field for column in self.used_columns])
        table = without_attrs(table)
        if len(table) == 1:
            return self._route_one(table.columns.tolist(), lambda label: table[label].array[0])
        return self.router.route(self._encoder(table), len(table))

    def encoded(self, rows: Rows) -> dict[int, np.ndarray]:
        """The codes of each column that the tree asks about, by its index."""
        encode = self._encoder(without_attrs(as_table(rows)))
        return {index: encode(index) for index in self.router.used}

    def _encoder(self, table: pd.DataFrame) -> Callable[[int], np.ndarray]:
        self._check_present(labels := self.find_columns(table))
        return lambda index: self.columns[index].encode(table[labels[self.columns[index].name]])

    def _route_one(self, own_labels: list[Any], cell_at: Callable[[Any], Any]) -> np.ndarray:
        self._check_present(labels := match_columns(self.schema.layout, self.target, own_labels))
        columns = self.columns
        return np.array([self.router.route_one(lambda at: columns[at].code_of(cell_at(labels[columns[at].name])))])

    def _check_present(self, labels: dict[str, Any]) -> None:
        if lacking := [repr(column.name) for column in self.used_columns if column.name not in labels]:
            raise DataError(
                f"The table lacks {'a column' if len(lacking) == 1 else 'columns'} that the tree asks about: "
                f"{', '.join(lacking)}. Add or rename {'it' if len(lacking) == 1 else 'them'}; cells may be empty."
            )

    def label_codes(self, rows: pd.DataFrame) -> np.ndarray:
        """Each row's actual class as an index into `classes`, or NO_LABEL, or NEW_LABEL for one never trained on."""
        return label_codes(self._target_cells(rows, "classes"), self.schema[self.target], self.classes)

    def labels_in(self, rows: pd.DataFrame) -> np.ndarray:
        """Each row's actual target: its `label_codes`, or its amount with NaN where it has none."""
        if self.target_kind == "class":
            return self.label_codes(rows)
        return amounts_in(self._target_cells(rows, "amounts"), self.schema[self.target])

    def _target_cells(self, rows: pd.DataFrame, held: str) -> pd.Series:
        label = self.find_columns(rows).get(self.target)
        if label is None:
            raise DataError(f"The table has no column {self.target!r} with the actual {held}. Add or rename it.")
        return rows[label]

    def row_weights(self, rows: pd.DataFrame) -> np.ndarray | None:
        """None if the tree was trained without weights, or `rows` lack their column."""
        label = self.find_columns(rows).get(self.settings.weights) if self.settings.weights else None
        return None if label is None else row_weights(rows[label], self.schema[str(self.settings.weights)])


class HoldsTree(Protocol):
    """A `Model`, as the layers below it know one."""

    @property
    def fitted(self) -> FittedTree: ...


def fitted_of(model: FittedTree | HoldsTree) -> FittedTree:
    """For public functions, which users call with a `Model` and this package with its tree."""
    return model if isinstance(model, FittedTree) else model.fitted


def as_table(rows: Rows) -> pd.DataFrame:
    if isinstance(rows, pd.DataFrame):
        return rows
    if isinstance(rows, pd.Series | Mapping):
        cells = list(rows.array if isinstance(rows, pd.Series) else rows.values())
        return pd.DataFrame([cells], columns=list(rows.keys()), dtype=object)
    if speaks_arrow(rows):
        return as_frame(rows)
    try:
        return pd.DataFrame(rows)
    except (TypeError, ValueError) as error:
        raise DataError("Rows must be a DataFrame, one dict or a list of dicts.") from error
