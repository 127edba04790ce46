"""The figures and tables that the report and the summary workbook share. They hold counts, and none of the rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from id3core.evaluate import ranking
from id3core.evaluate.metrics import Score, score, training_accuracy
from id3core.evaluate.notes import percent
from id3core.explain.answers import probability_note
from id3core.explain.conditions import VALUES_ON_SCREEN, rule_texts
from id3core.explain.importance import importances
from id3core.explain.settings_text import describe
from id3core.export import rules
from id3core.tree.fitted import FittedTree, Rows
from id3core.wording import count, listed

MOST_NAMED_COLUMNS = 50
MOST_BARS = 10  # in a chart of importances
_CURVE_POINTS = 100

Kind = Literal["text", "number", "amount", "share", "ratio"]


class Column(NamedTuple):
    heading: str
    kind: Kind
    values: list


class Listing(NamedTuple):
    """A table, with the sentences that go under it."""

    columns: list[Column]
    notes: list[str]


@dataclass(frozen=True, eq=False)
class Handover:
    """`test` is rows with their classes that the tree did not grow on."""

    fitted: FittedTree
    own_title: str | None = None
    test: Rows | None = None

    @property
    def title(self) -> str:
        return (self.own_title or "").strip() or default_title(self.fitted)

    @property
    def subtitle(self) -> str:
        grown = f"A decision tree grown on {count(self.fitted.tree.counts.totals[0], 'training row')}"
        return f"{grown} and checked on {count(self.score.n, 'test row')}." if self.score else f"{grown}."

    @cached_property
    def score(self) -> Score | None:
        return None if self.test is None else score(self.fitted, self.test)

    @property
    def interest(self) -> str:
        """What the segments are ranked by, as in "Churn = Yes"."""
        return f"{self.fitted.target} = {ranking.class_of_interest(self.fitted)}"

    @cached_property
    def training(self) -> pd.DataFrame:
        """The segments of the training rows, best first."""
        return ranking.gains(self.fitted)

    @cached_property
    def tested(self) -> pd.DataFrame | None:
        """The segments of the test rows, in the same order. None unless some are of the class of interest."""
        segments = self.score.segments() if self.score else None
        return segments if segments is not None and segments["cases"].any() else None

    @property
    def overall_rate(self) -> float:
        return float(self.training["cases"].sum() / self.training["rows"].sum())

    @cached_property
    def importances(self) -> pd.Series:
        """The columns that count for something, largest first."""
        shares = importances(self.fitted, self.test)
        return shares[shares >= 0.0005]

    def figures(self) -> list[tuple[str, str]]:
        """The headline numbers, each after its name."""
        rows, segments = ("training", self.training) if self.tested is None else ("test", self.tested)
        accuracy = ("test", self.score.accuracy) if self.score else ("training", training_accuracy(self.fitted))
        return [
            (f"Overall rate of {self.interest}", percent(self.overall_rate)),
            (f"Found in the top fifth of {rows} rows", percent(ranking.found_in_top(segments, ranking.TOP_SHARE))),
            (f"Accuracy on {accuracy[0]} rows", percent(accuracy[1])),
            (f"Leaves, of {count(self.fitted.n_nodes, 'node')}", f"{self.fitted.n_leaves:,}"),
        ]

    def gains_curves(self) -> pd.DataFrame:
        """The share of the cases found, by the share of the rows picked."""
        picked = np.linspace(0, 1, _CURVE_POINTS + 1)
        found = {"Training rows": self.training, "Test rows": self.tested}
        curves = {
            name: np.interp(picked, np.append(0, segments["share of rows"]), np.append(0, segments["share found"]))
            for name, segments in found.items()
            if segments is not None
        }
        return pd.DataFrame(curves, index=picked)

    def segments(self, most: int) -> Listing:
        """The best segments. The running shares are those of the test rows, if there are any."""
        top = self.training.head(most)
        columns = [
            Column("Rank", "number", list(range(1, len(top) + 1))),
            Column("Segment", "text", rule_texts(self.fitted, top["node"].tolist(), VALUES_ON_SCREEN)),
            Column("Training rows", "amount", top["rows"].tolist()),
            Column("Rate", "share", top["rate"].tolist()),
            Column("Lift", "ratio", top["lift"].tolist()),
        ]
        if not np.allclose(top["probability"], top["rate"]):
            columns.append(Column("Probability", "share", top["probability"].tolist()))
        running, rows = top, "training"
        if self.tested is not None:
            tested, rows = self.tested.set_index("node").reindex(top["node"]), "test"
            running = tested[["share of rows", "share found"]].ffill().fillna(0)
            columns += [
                Column("Test rows", "amount", tested["rows"].fillna(0).tolist()),
                Column("Test rate", "share", tested["rate"].tolist()),
                Column("Test lift", "ratio", tested["lift"].tolist()),
            ]
        columns += [
            Column("Rows so far", "share", running["share of rows"].tolist()),
            Column("Found so far", "share", running["share found"].tolist()),
            Column("Rule", "number", top["rule"].tolist()),
        ]
        notes = [
            f"These are the best {most:,} of {len(self.training):,} segments." * (len(top) < len(self.training)),
            f"A case is a row with {self.interest}. The rate is the share of a segment's rows that are cases, and the "
            "lift is that rate divided by the overall rate.",
            f"“So far” adds up the {rows} rows from the first segment down.",
            "Test rows play no part in the order." * (self.tested is not None),
            probability_note(self.fitted),
        ]
        return Listing(columns, list(filter(None, notes)))

    def rules(self, most: int, merge: bool = False) -> Listing:
        table = rules.rules(self.fitted, self.test, merge, most)
        kinds: dict[str, Kind] = {"rule": "number", "if": "text", "then": "text", "lift": "ratio"}
        kinds |= {"rows": "amount", "test rows": "amount"}
        left_out = {"nodes", "coverage", *map(rules.share_column, self.fitted.classes)}
        columns = [
            Column(name[0].upper() + name[1:], kinds.get(name, "share"), values.tolist())
            for name, values in table.items()
            if name not in left_out
        ]
        n_rules = table.attrs["n_rules"]
        shortened = [f"Of {n_rules:,} rules, these are the {len(table):,} with most rows."] * (len(table) < n_rules)
        return Listing(columns, shortened + rules.notes(self.fitted))

    def settings(self) -> list[tuple[str, str]]:
        """Topics, each with a sentence."""
        used = {column.name for column in self.fitted.used_columns}
        asked = [column.name for column in self.fitted.columns if column.name in used]
        unasked = [column.name for column in self.fitted.columns if column.name not in used]
        names = {"Columns in the tree": asked, "Columns that it did not need": unasked}
        names["Columns left out"] = [name for name, _ in self.fitted.schema.left_out]
        return [
            *describe(self.fitted.settings),
            *((topic, f"{listed(own, most=MOST_NAMED_COLUMNS)}.") for topic, own in names.items() if own),
        ]


def default_title(fitted: FittedTree) -> str:
    return f"What predicts {fitted.target}"
