"""What is handed over about any tree, for classes and for an amount alike."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from id3core.evaluate.metrics import Score, score
from id3core.evaluate.verdict import Verdict, finding_of, verdict
from id3core.explain.conditions import VALUES_ON_SCREEN
from id3core.explain.importance import importances
from id3core.explain.settings_text import describe_tree
from id3core.export import rules
from id3core.export.handover.parts import Chart, Column, Kind, Listing
from id3core.export.scoring import reasons
from id3core.summary import Summary, summary_of
from id3core.summary.classes import share_column
from id3core.tree.branches import rule_numbers
from id3core.tree.fitted import FittedTree, Rows
from id3core.wording import amount, count, listed

MOST_NAMED_COLUMNS = 50
_RULE_KINDS: dict[str, Kind] = {"rule": "number", "if": "text", "rows": "rows", "test rows": "rows", "lift": "ratio"}


@dataclass(frozen=True, eq=False)
class Handover(ABC):
    """A segment is the rows that stop at one node. Its figure is the rate of the class of interest, or the mean."""

    fitted: FittedTree
    own_title: str | None
    given_rows: Rows | None

    figure_name: ClassVar[str]
    figure_kind: ClassVar[Kind]
    answer_kind: ClassVar[Kind]

    @property
    @abstractmethod
    def segments_title(self) -> str: ...

    @property
    @abstractmethod
    def node_figures(self) -> np.ndarray:
        """(nodes,) The figure of the training rows."""

    @abstractmethod
    def figure_text(self, figure: float) -> str: ...

    @abstractmethod
    def ranked(self, nodes: np.ndarray) -> np.ndarray:
        """The nodes, best first. The model alone sets the order."""

    @property
    @abstractmethod
    def tested(self) -> pd.DataFrame | None:
        """By node, the test `rows` that stop there and their `figure`."""

    @abstractmethod
    def own_figures(self) -> list[tuple[str, str]]:
        """The headline numbers before the tree's size, each after its name."""

    @abstractmethod
    def segment_columns(self, nodes: np.ndarray) -> list[Column]:
        """Those between a segment's training rows and its rule."""

    @abstractmethod
    def segment_notes(self) -> list[str]: ...

    @abstractmethod
    def overall(self) -> str:
        """A sentence on all the training rows."""

    @abstractmethod
    def beside_overall(self, figure: float) -> str:
        """How a high segment's figure compares, as in "1.9 times the overall rate"."""

    @abstractmethod
    def how_well(self) -> list[str]: ...

    @abstractmethod
    def chart(self) -> Chart: ...

    def outcomes(self) -> list[str]:
        """What comes of acting on the tree's answers, where a cut-off or costs were chosen."""
        return []

    @property
    def title(self) -> str:
        return (self.own_title or "").strip() or default_title(self.fitted)

    @property
    def subtitle(self) -> str:
        grown = f"A decision tree grown on {count(self.summary.rows[0], 'training row')}"
        return f"{grown} and checked on {count(self.score.n, 'test row')}." if self.score else f"{grown}."

    @cached_property
    def summary(self) -> Summary:
        return summary_of(self.fitted)

    @cached_property
    def _given_score(self) -> Score | None:
        return None if self.given_rows is None else score(self.fitted, self.given_rows)

    @cached_property
    def verdict(self) -> Verdict:
        return verdict(self.fitted, self._given_score)

    @property
    def finding(self) -> str:
        """How the test rows were chosen, if not at random."""
        return finding_of(self.fitted) if self.score else ""

    @cached_property
    def score(self) -> Score | None:
        """None also where the rows given were trained on, so that nothing calls them test rows."""
        return None if any(doubt.voids_test for doubt in self.verdict.doubts) else self._given_score

    @property
    def test(self) -> Rows | None:
        return self.given_rows if self.score else None

    @property
    def judged_rows(self) -> str:
        return "test" if self.score else "training"

    @cached_property
    def leaves(self) -> np.ndarray:
        """Those with training rows, best first."""
        return self.ranked(np.flatnonzero(self.fitted.tree.is_leaf & (self.summary.rows > 0)))

    @cached_property
    def importances(self) -> pd.Series:
        """The columns that count for something, largest first."""
        shares = importances(self.fitted, self.test)
        return shares[shares >= 0.0005]

    def figures(self) -> list[tuple[str, str]]:
        size = (f"Leaves, of {count(self.fitted.n_nodes, 'node')}", f"{self.fitted.n_leaves:,}")
        return [*self.own_figures(), size]

    def segments(self, most: int) -> Listing:
        """The best segments. Test rows that stop at a split, for lack of a branch, are one too."""
        tree, tested = self.fitted.tree, self.tested
        every = self.leaves if tested is None else self.ranked(np.union1d(self.leaves, tested.index))
        nodes = every[:most]
        is_fallback = tree.is_split[nodes]
        columns = [
            Column("Rank", "number", list(range(1, len(nodes) + 1))),
            Column("Segment", "text", reasons(self.fitted, nodes, VALUES_ON_SCREEN)),
            Column("Training rows", "rows", np.where(is_fallback, 0, self.summary.rows[nodes]).tolist()),
            *self.segment_columns(nodes),
            Column("Rule", "number", pd.Series(rule_numbers(tree)[nodes], dtype="Int64").mask(is_fallback).tolist()),
        ]
        notes = [self._segments_shown(nodes, len(every)), *self.segment_notes()]
        if is_fallback.any():
            notes.append("A segment with no rule holds test rows for which the tree has no branch.")
        if tested is not None:
            notes.append("Test rows play no part in the order.")
        return Listing(columns, list(filter(None, [*notes, *(self.outcomes() or [self.summary.tree_note()])])))

    def _segments_shown(self, nodes: np.ndarray, n_segments: int) -> str:
        rows = count(self.summary.rows[0], "training row")
        if self.score:
            rows += f" and {count(self.score.n, 'test row')}"
        if len(nodes) == n_segments:
            return f"In all there are {rows}."
        return f"These are the first {len(nodes):,} of {n_segments:,} segments, which hold {rows} in all."

    def of_training_rows(self, nodes: np.ndarray, by_node: np.ndarray) -> list[float]:
        """With a gap for each fallback segment, as it has no training rows of its own."""
        return np.where(self.fitted.tree.is_split[nodes], np.nan, by_node[nodes]).tolist()

    def rules(self, most: int, merge: bool = False) -> Listing:
        table = rules.rules(self.fitted, self.test, merge, most)
        kinds = _RULE_KINDS | {"then": self.answer_kind}
        left_out = {"nodes", "coverage", *map(share_column, self.fitted.classes)}
        columns = [
            Column(name[0].upper() + name[1:], kinds.get(name, self.figure_kind), values.tolist())
            for name, values in table.items()
            if name not in left_out
        ]
        notes = rules.notes(self.fitted)
        if len(table) < (n_rules := table.attrs["n_rules"]):
            notes.insert(0, f"Of {n_rules:,} rules, these are the {len(table):,} with most rows.")
        elif self.score and (unmet := round(self.score.n - table["test rows"].sum(), 6)):
            notes.append(f"No rule fits {amount(unmet)} of the {count(self.score.n, 'test row')}.")
        return Listing(columns, notes)

    def settings(self) -> list[tuple[str, str]]:
        """Topics, each with a sentence."""
        used = {column.name for column in self.fitted.used_columns}
        asked = [column.name for column in self.fitted.columns if column.name in used]
        unasked = [column.name for column in self.fitted.columns if column.name not in used]
        names = {"Columns in the tree": asked, "Columns that it did not need": unasked}
        names["Columns left out"] = [name for name, _ in self.fitted.schema.left_out]
        return [
            *describe_tree(self.fitted),
            *((topic, f"{listed(own, most=MOST_NAMED_COLUMNS)}.") for topic, own in names.items() if own),
        ]


def default_title(fitted: FittedTree) -> str:
    return f"What predicts {fitted.target}"
