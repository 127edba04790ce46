"""A tree together with its columns, classes and settings: all that is needed to predict and explain."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
import pandas as pd

from id3core.data.cells import Value, to_codes
from id3core.data.columns import Column
from id3core.data.examples import Source
from id3core.data.matching import match_columns, match_labels, match_values
from id3core.data.second_table import cell_reader
from id3core.errors import DataError
from id3core.settings import Settings
from id3core.tree.routing import Router
from id3core.tree.tree import Reason, Tree

Rows: TypeAlias = pd.DataFrame | pd.Series | Mapping[str, Any] | list[Mapping[str, Any]]
NO_LABEL, NEW_LABEL = -1, -2


class Branch(NamedTuple):
    child: int | None  # None for an empty branch, whose leaf answers as its parent does
    codes: tuple[int, ...]


@dataclass(frozen=True, eq=False, repr=False)
class FittedTree:
    source: Source
    columns: tuple[Column, ...]
    classes: tuple[Value, ...]
    settings: Settings
    tree: Tree

    @property
    def target(self) -> str:
        return self.source.target

    @property
    def n_leaves(self) -> int:
        return int(self.tree.is_leaf.sum() + self.n_empty_branches.sum())

    @property
    def n_nodes(self) -> int:
        return self.n_leaves + int(self.tree.is_split.sum())

    @property
    def depth(self) -> int:
        return int(self.tree.depths[self.tree.live].max())

    @cached_property
    def n_empty_branches(self) -> np.ndarray:
        """(nodes,) Empty branches are counted and drawn, but are not stored as nodes."""
        tree = self.tree
        if not self.settings.empty_branches or len(tree) == 1:
            return np.zeros(len(tree), np.int8)
        covered = np.bincount(tree.span_parents, tree.spans[2] - tree.spans[1] + 1, len(tree)).astype(int)
        absent = np.array([column.n_known_codes for column in self.columns])[tree.column] - covered
        one_each = np.array([column.style == "each" for column in self.columns])[tree.column]
        return np.where(one_each, absent, absent > 0) * tree.is_split

    @cached_property
    def subtree_sizes(self) -> np.ndarray:
        """(nodes,) What `n_nodes` would be for the subtree at each node, and 0 at a ghost."""
        return self.tree.summed_upwards(self.tree.live.astype(int) + self.n_empty_branches)

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(repr((self.source, self.columns, self.classes, self.settings)).encode())
        for array in (self.tree.parent, self.tree.column, self.tree.counts, self.tree.reason, self.tree.spans):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()[:16]

    @cached_property
    def router(self) -> Router:
        return Router(self.tree, self.columns)

    @property
    def used_columns(self) -> list[Column]:
        return [self.columns[index] for index in self.router.used]

    def column_at(self, node: int) -> Column:
        return self.columns[self.tree.column[node]]

    def class_at(self, node: int) -> Value:
        return self.classes[self.tree.answers[node]]

    def branches(self, node: int) -> list[Branch]:
        """In the order of their codes. At a pruned leaf these lead to ghosts; check `tree.is_split` to tell."""
        codes: dict[int, list[int]] = {}
        for child, low, high in self.tree.spans_at(node).T.tolist():
            codes.setdefault(child, []).extend(range(low, high + 1))
        branches = [Branch(child, tuple(own)) for child, own in codes.items()]
        if self.n_empty_branches[node]:
            column = self.column_at(node)
            absent = sorted(set(range(column.n_known_codes)).difference(*codes.values()))
            groups = [(code,) for code in absent] if column.style == "each" else [tuple(absent)]
            branches = sorted(branches + [Branch(None, group) for group in groups], key=lambda branch: branch.codes)
        return branches

    def uncut(self) -> Self:
        """With every ghost live again, so that rows can be routed to them."""
        return replace(self, tree=self.tree.cut(self.tree.column >= 0, Reason.SPLIT))

    def compact(self) -> Self:
        return replace(self, tree=self.tree.compact())

    def find_columns(self, rows: pd.DataFrame) -> dict[str, Any]:
        """The label in `rows` of each training column that it has."""
        return match_columns(self.source.layout, self.target, rows)

    def route(self, rows: Rows) -> np.ndarray:
        """The node at which each row stops. Where `tree.is_split` is true there, the row's answer is a fallback."""
        if isinstance(rows, pd.Series | Mapping):  # one row should not pay for a DataFrame
            cells = dict(rows.items())
            labels = match_labels(self.source.layout, list(cells))
            return self._route_one(labels, lambda column: cells[labels[column.name]])
        table = as_table(rows)
        labels = self.find_columns(table)
        cells_of = cell_reader(table, labels)
        if len(table) == 1:
            return self._route_one(labels, lambda column: cells_of(column).array[0])
        self._check_present(labels)
        return self.router.route(lambda at: self.columns[at].encode(cells_of(self.columns[at])), len(table))

    def _route_one(self, labels: dict[str, Any], cell_of: Callable[[Column], Any]) -> np.ndarray:
        self._check_present(labels)
        return np.array([self.router.route_one(lambda at: self.columns[at].code_of(cell_of(self.columns[at])))])

    def _check_present(self, labels: dict[str, Any]) -> None:
        if lacking := [repr(column.name) for column in self.used_columns if column.name not in labels]:
            raise DataError(
                f"The table lacks {'a column' if len(lacking) == 1 else 'columns'} that the tree asks about: "
                f"{', '.join(lacking)}. Add or rename {'it' if len(lacking) == 1 else 'them'}; cells may be empty."
            )

    def label_codes(self, rows: pd.DataFrame) -> np.ndarray:
        """Each row's actual class as an index into `classes`, or NO_LABEL, or NEW_LABEL for one never trained on."""
        label = self.find_columns(rows).get(self.target)
        if label is None:
            raise DataError(f"The table has no column {self.target!r} with the actual classes. Add or rename it.")
        codes, values = to_codes(rows[label])
        matches = [NEW_LABEL if at < 0 else at for at in match_values(self.classes, values, loosely=True)]
        actual = np.array([*matches, NO_LABEL])[codes]
        if (actual == NO_LABEL).all():
            raise DataError(f"No row has a class in {self.target!r}, so there is nothing to check against.")
        if (actual < 0).all():
            raise DataError(
                f"No class in {self.target!r} matches the tree's: the table has {values[codes.max()]!r}, and the tree "
                f"has {', '.join(map(repr, self.classes[:10]))}. Spell the classes as in the training table."
            )
        return actual

    def counts_through(self, stops: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """(nodes, classes) How many of some routed rows pass through each node. Negative labels are skipped."""
        known, n_classes = labels >= 0, len(self.classes)
        ending = np.bincount(stops[known].astype(np.intp) * n_classes + labels[known], minlength=self.tree.counts.size)
        return self.tree.summed_upwards(ending.reshape(-1, n_classes))

    def template(self) -> pd.DataFrame:
        """An empty table with the training table's columns and kinds, for reading a second file alike."""
        dtypes: dict[str, Any] = dict.fromkeys(self.source.layout, object)
        for column in self.columns:
            plain = "float64" if column.kind == "number" else "datetime64[us]"
            dtypes[column.name] = pd.CategoricalDtype(column.values) if column.kind == "category" else plain
        dtypes[self.target] = pd.CategoricalDtype(self.classes)
        table = pd.DataFrame({name: pd.Series(dtype=dtype) for name, dtype in dtypes.items()})
        table.attrs = {"target": self.target, "features": [column.name for column in self.columns]}
        reading = {"missing": self.source.missing, "day_first": self.source.day_first}
        table.attrs |= {name: value for name, value in reading.items() if value is not None}
        return table


def as_table(rows: Rows) -> pd.DataFrame:
    if isinstance(rows, pd.DataFrame):
        return rows
    if isinstance(rows, pd.Series | Mapping):
        return pd.DataFrame([list(dict(rows).values())], columns=list(rows.keys()), dtype=object)
    try:
        return pd.DataFrame(rows)
    except (TypeError, ValueError) as error:
        raise DataError("Rows must be a DataFrame, one dict or a list of dicts.") from error
