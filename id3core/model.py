"""The public face of a trained tree."""

from dataclasses import replace
from functools import cached_property
from os import PathLike
from typing import Any, Self

import numpy as np
import pandas as pd

from id3core.data.examples import examples_from
from id3core.errors import DataError
from id3core.learn.fit import fit
from id3core.learn.grow import Progress
from id3core.learn.prune import post_prune
from id3core.settings import Settings
from id3core.tree.fitted import NO_LABEL, FittedTree, Rows, as_table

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
        return self.class_array.take(self.tree.majority.take(self.route(rows)))

    def predict_proba(self, rows: Rows) -> pd.DataFrame:
        """The class shares of the node that each row reaches, one column per class."""
        table = as_table(rows)
        return pd.DataFrame(self.tree.shares(self.route(table)), index=table.index, columns=list(self.classes))

    def accuracy(self, rows: Rows) -> float:
        """The share of right answers among the rows that have a class."""
        table = as_table(rows)
        actual = self.label_codes(table)
        return float((self.tree.majority[self.route(table)] == actual)[actual != NO_LABEL].mean())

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

    def to_dot(self, **options: Any) -> str:
        """Graphviz source. Takes `root`, `max_depth` and `node_size`."""
        from id3core.export.dot import to_dot

        return to_dot(self, **options)

    def draw(self, path: Path, **options: Any) -> None:
        """Write a .png, .svg, .pdf or .dot picture. Takes `root`, `max_depth` and `node_size`, in pixels."""
        from id3core.export.picture import draw

        draw(self, path, **options)

    def _repr_html_(self) -> str:
        from id3core.export.report import notebook_html

        return notebook_html(self)


def train(table: pd.DataFrame, target: Any, *, progress: Progress | None = None, **settings: Any) -> Model:
    """Grow a tree that predicts the column `target`. The keywords are the fields of `Settings`."""
    chosen = Settings().but(**settings)
    return Model.of(fit(examples_from(table, target, chosen), chosen, progress))
