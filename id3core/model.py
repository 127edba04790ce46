"""The public face of a trained tree."""

from dataclasses import replace
from functools import cached_property
from os import PathLike
from typing import IO, TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from id3core.data.examples import examples_from
from id3core.errors import DataError
from id3core.learn.fit import fit
from id3core.learn.grow import Progress
from id3core.learn.prune import post_prune
from id3core.settings import Settings
from id3core.store import model_file
from id3core.tree.fitted import NO_LABEL, FittedTree, Rows, as_table

if TYPE_CHECKING:
    from id3core.explain.prediction import Prediction

Path = str | PathLike[str]


class Model(FittedTree):
    """A trained tree. It holds no training rows, and never changes."""

    @classmethod
    def of(cls, fitted: FittedTree) -> Self:
        return cls(fitted.source, fitted.columns, fitted.classes, fitted.settings, fitted.tree)

    def __repr__(self) -> str:
        return f"<Model of {self.target!r}: {self.n_nodes} nodes, {self.n_leaves} leaves, depth {self.depth}>"

    @cached_property
    def class_array(self) -> np.ndarray:
        return np.array(self.classes, dtype=object if isinstance(self.classes[0], str) else None)

    def predict(self, rows: Rows) -> np.ndarray:
        """One label per row. Columns are matched by name."""
        return self.class_array.take(self.tree.answers.take(self.route(rows)))

    def predict_proba(self, rows: Rows) -> pd.DataFrame:
        """The class shares of the node that each row reaches, one column per class."""
        table = as_table(rows)
        return pd.DataFrame(self.tree.shares(self.route(table)), index=table.index, columns=list(self.classes))

    def accuracy(self, rows: Rows) -> float:
        """The share of right answers among the rows that have a class."""
        table = as_table(rows)
        actual = self.label_codes(table)
        return float((self.tree.answers[self.route(table)] == actual)[actual != NO_LABEL].mean())

    def pruned(self, **settings: Any) -> Self:
        """This tree post-pruned. `prune_rule`, `confidence` and `leaf_price` may be given."""
        if others := set(settings) - {"prune_rule", "confidence", "leaf_price"}:
            raise DataError(f"{', '.join(sorted(others))} cannot be changed by pruning. Train again instead.")
        chosen = self.settings.but(post_prune=True, **settings)
        if chosen == self.settings:
            return self
        if self.settings.post_prune:
            raise DataError("This tree is already post-pruned. Train with post_prune=False to try another rule on it.")
        if chosen.prune_rule == "reduced-error":
            raise DataError("Reduced-error pruning holds rows back from growth. Train again with post_prune=True.")
        return replace(self, settings=chosen, tree=post_prune(self.tree, chosen))

    def explain(self, row: Rows) -> "Prediction":
        """One row's class, probabilities and reason in words."""
        from id3core.explain.prediction import explain

        return explain(self, row)

    def differences(self, rows: Rows) -> pd.DataFrame:
        """What differs from the training table, and in how many rows."""
        from id3core.explain.drift import differences

        return differences(self, rows)

    def score_rows(self, rows: Rows, cells: pd.DataFrame | None = None) -> pd.DataFrame:
        """The rows, or their `cells` as a file wrote them, plus prediction, probability, rule, fallback and reason."""
        from id3core.export.scoring import score_rows

        return score_rows(self, rows, cells)

    def rules(self, test: Rows | None = None, merge: bool = False) -> pd.DataFrame:
        """One row per rule, with its figures on `test` if given. `merge` joins siblings of one class."""
        from id3core.export.rules import rules

        return rules(self, test, merge)

    def to_text(self, max_depth: int | None = None) -> str:
        from id3core.export.text import to_text

        return to_text(self, max_depth)

    def to_sql(self, table_name: str, dialect: str | None = None, details: bool = False) -> str:
        """A SELECT of every column plus `prediction`. `details` adds `probability`, `rule` and `fallback`."""
        from id3core.export.code.sql import to_sql

        return to_sql(self, table_name, dialect, details)

    def to_python(self) -> str:
        """A module without dependencies that defines `predict(row)` and `answer(row)`."""
        from id3core.export.code.python import to_python

        return to_python(self)

    def to_html(self, **options: Any) -> str:
        """A report that opens offline. Takes `figures`, and `rules` in place of the model's own."""
        from id3core.export.report import to_html

        return to_html(
            self, **(options if "rules" in options else options | {"rules": self.rules().drop(columns="nodes")})
        )

    def to_json(self) -> str:
        return model_file.to_json(self)

    def save(self, path: Path) -> None:
        """Write one JSON file. If that fails, an older file of the same name is left whole."""
        model_file.save(self, path)

    def to_dot(self, **options: Any) -> str:
        """Graphviz source. Takes `root`, `max_depth` and `node_size`."""
        from id3core.draw.dot import to_dot

        return to_dot(self, **options)

    def draw(self, path: Path, **options: Any) -> None:
        """Write a .png, .svg, .pdf or .dot picture. Takes `root`, `max_depth` and `node_size`, in pixels."""
        from id3core.draw.picture import draw

        draw(self, path, **options)

    def _repr_html_(self) -> str:
        from id3core.export.report import notebook_html

        return notebook_html(self)


def train(table: pd.DataFrame, target: Any, *, progress: Progress | None = None, **settings: Any) -> Model:
    """Grow a tree that predicts the column `target`. The keywords are the fields of `Settings`."""
    chosen = Settings().but(**settings)
    return Model.of(fit(examples_from(table, target, chosen), chosen, progress))


def load(source: Path | IO[bytes]) -> Model:
    """Open a saved model, from a path or a binary file."""
    return Model.of(model_file.load(source))
