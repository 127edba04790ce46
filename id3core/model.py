"""The public face of a trained tree."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import IO, Any, Self, Unpack

import numpy as np
import pandas as pd

from id3core.data.examples import Examples, examples_from
from id3core.data.labels import TargetKind
from id3core.data.schema import Value
from id3core.draw.dot import to_dot
from id3core.draw.picture import draw
from id3core.errors import DataError, warn
from id3core.evaluate.metrics import score
from id3core.evaluate.notes import left_out_notes, unlabelled_notes_of
from id3core.evaluate.ranking import answering
from id3core.explain.drift import differences
from id3core.explain.importance import importances
from id3core.explain.prediction import Prediction, explain
from id3core.export.code.python import to_python
from id3core.export.code.sql import to_sql
from id3core.export.notebook import notebook_html
from id3core.export.report import to_html
from id3core.export.rules import rules
from id3core.export.scoring import score_rows
from id3core.export.summary_workbook import summary_workbook
from id3core.export.text import to_text
from id3core.learn.fit import fit
from id3core.learn.prune.pruning import post_prune
from id3core.progress import Progress
from id3core.settings import Settings
from id3core.settings.documenting import takes_settings
from id3core.settings.keywords import Keywords
from id3core.settings.switches import warn_of_idle
from id3core.settings.targets import settings_for
from id3core.settings.vocabulary import refuse_foreign_words
from id3core.store import model_file
from id3core.summary import Summary, summary_of
from id3core.tree.fitted import FittedTree, Rows, as_table
from id3core.writing import FilePath, write_whole


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A trained tree, from `train`, `tune` or `load`. It holds no training rows, and never changes.

    Wherever it takes `rows`, they are a DataFrame, a Series, a dict or a list of dicts. Columns are matched by name.

    Attributes
    ----------
    fitted
        The tree's arrays, columns and schema. They are this package's own, and can change between releases.
    """

    fitted: FittedTree

    @property
    def target(self) -> str:
        """The name of the column that it predicts."""
        return self.fitted.target

    @property
    def target_kind(self) -> TargetKind:
        """Whether it predicts a "class" or an "amount"."""
        return self.fitted.target_kind

    @property
    def classes(self) -> tuple[Value, ...]:
        """The classes that it was trained on, in order. An amount has none."""
        return self.fitted.classes

    @property
    def settings(self) -> Settings:
        """The `Settings` that grew it. `settings.changed()` gives them as keywords for `train`."""
        return self.fitted.settings

    @property
    def n_nodes(self) -> int:
        """How many splits and leaves it has."""
        return self.fitted.n_nodes

    @property
    def n_leaves(self) -> int:
        """How many leaves it has, empty branches included."""
        return self.fitted.n_leaves

    @property
    def depth(self) -> int:
        """The most questions that a row can be asked."""
        return self.fitted.depth

    def __repr__(self) -> str:
        return f"<Model of {self.target!r}: {self.n_nodes} nodes, {self.n_leaves} leaves, depth {self.depth}>"

    @cached_property
    def _summary(self) -> Summary:
        return summary_of(self.fitted)

    def predict(self, rows: Rows) -> np.ndarray:
        """The class or the amount of each row, as an array."""
        return self._summary.predictions(self.fitted.route(rows))

    def predict_proba(self, rows: Rows) -> pd.DataFrame:
        """The probability of each class for each row, with a column for each class."""
        self.fitted.require_classes("predict_proba", "Use predict, or score_rows for the spread of each answer.")
        table = as_table(rows)
        return pd.DataFrame(
            self.fitted.tree.shares(self.fitted.route(table)), index=table.index, columns=list(self.classes)
        )

    def explain(self, row: Rows) -> Prediction:
        """One row's `label`, `probabilities` and `reason` in words, with its `node` and whether it is a `fallback`."""
        return explain(self.fitted, row)

    def score_rows(self, rows: Rows, cells: pd.DataFrame | None = None) -> pd.DataFrame:
        """The rows, or their `cells` as a file wrote them, plus prediction, probability, rule, fallback and reason."""
        return score_rows(self.fitted, rows, cells)

    def differences(self, rows: Rows) -> pd.DataFrame:
        """What differs from the training table, such as new categories, and in how many rows."""
        return differences(self.fitted, rows)

    def accuracy(self, rows: Rows) -> float:
        """The share of right answers among the rows that have a class. `id3core.score` gives more figures."""
        self.fitted.require_classes("accuracy", "Use id3core.score(model, rows), which gives mae, rmse and r2.")
        return score(self.fitted, rows).accuracy

    def importances(self, rows: Rows | None = None) -> pd.Series:
        """Each column's share of the tree's skill, largest first.

        Give rows that the tree did not train on: each column is shuffled in them, to see how much worse the
        probabilities get. Without rows it is the share of the gain in training, which flatters overfitted splits.
        """
        return importances(self.fitted, rows)

    def rules(self, test: Rows | None = None, merge: bool = False) -> pd.DataFrame:
        """One row per rule, with its figures on the rows `test` if given. `merge` joins siblings of one class."""
        return rules(self.fitted, test, merge)

    def pruned(self, **settings: Any) -> Self:
        """This tree post-pruned, without training again. `prune_rule`, `confidence` and `leaf_price` may be given."""
        refuse_foreign_words(settings)
        if others := set(settings) - {"prune_rule", "confidence", "leaf_price"}:
            raise DataError(f"{', '.join(sorted(others))} cannot be changed by pruning. Train again instead.")
        chosen = settings_for(self.fitted.target_kind, self.settings.but(post_prune=True, **settings))
        warn_of_idle(settings, chosen)
        if chosen == self.settings:
            return self
        if self.settings.post_prune:
            raise DataError("This tree is already post-pruned. Train with post_prune=False to try another rule on it.")
        if chosen.prune_rule == "reduced-error":
            raise DataError("Reduced-error pruning holds rows back from growth. Train again with post_prune=True.")
        tree = post_prune(self.fitted.tree, chosen)
        return type(self)(replace(self.fitted, settings=chosen, tree=tree))

    def with_answers(self, **changes: Any) -> Self:
        """The same tree with another `positive` or `cutoff`, or with the cut-off from `costs=(miss, false_alarm)`.

        Nothing is trained again.
        """
        self.fitted.require_classes("with_answers", "Compare the amounts from predict with your own limit.")
        costs = changes.pop("costs", None)
        changed = self.fitted.with_answers(**changes)
        if costs is not None:
            changed = answering(changed, changed.settings.positive, changes.get("cutoff"), costs)
        return type(self)(changed)

    def save(self, path: FilePath) -> None:
        """Write one JSON file, for `id3core.load`. If that fails, an older file of the same name is left whole."""
        model_file.save(self.fitted, path)

    def to_json(self) -> str:
        """The text of the file that `save` writes."""
        return model_file.to_json(self.fitted)

    def to_text(self, max_depth: int | None = None) -> str:
        """The tree as indented lines, down to `max_depth` questions."""
        return to_text(self.fitted, max_depth)

    def to_sql(self, table_name: str, dialect: str | None = None, details: bool = False) -> str:
        """A SELECT of every column plus `prediction`. `details` adds the probability, the rule and the fallback mark.

        `dialect` is "postgres", "mysql" or "spark", or None for SQLite, DuckDB and PostgreSQL.
        """
        return to_sql(self.fitted, table_name, dialect, details)

    def to_python(self) -> str:
        """The source of a module without dependencies that defines `predict(row)` and `answer(row)`."""
        return to_python(self.fitted)

    def to_html(
        self,
        *,
        title: str | None = None,
        test: Rows | None = None,
        merge: bool = False,
        questions: Mapping[str, str] | None = None,
    ) -> str:
        """A report that opens offline, and can put the tree's questions about a case.

        With `test`, rows that the tree did not train on, it says how well it held. `questions` rewords what is asked
        for some columns, as {"tenure": "How many months have they been with us?"}.
        """
        return to_html(self.fitted, title=title, test=test, merge=merge, questions=questions)

    def to_excel(
        self,
        path: FilePath,
        *,
        title: str | None = None,
        test: Rows | None = None,
        questions: Mapping[str, str] | None = None,
    ) -> None:
        """Write a workbook with the findings, the rules, and a sheet that predicts. Keywords are as for `to_html`."""
        write_whole(path, summary_workbook(self.fitted, title=title, test=test, questions=questions))

    def to_dot(self, *, root: int = 0, max_depth: int | None = None, node_size: float = 80) -> str:
        """Graphviz source for the picture that `draw` makes."""
        return to_dot(self.fitted, root=root, max_depth=max_depth, node_size=node_size)

    def draw(self, path: FilePath, *, root: int = 0, max_depth: int | None = None, node_size: float = 80) -> None:
        """Write a .png, .svg, .pdf or .dot picture of `max_depth` levels below the node `root`.

        `node_size` is a node's height in pixels.
        """
        draw(self.fitted, path, root=root, max_depth=max_depth, node_size=node_size)

    def _repr_html_(self) -> str:
        return notebook_html(self.fitted)


@takes_settings
def train(
    table: pd.DataFrame,
    target: Any,
    *,
    validation: pd.DataFrame | None = None,
    progress: Progress | None = None,
    seed: int = 0,
    **settings: Unpack[Keywords],
) -> Model:
    """Grow a tree that predicts one column of a table from the others.

    Columns and rows that it leaves out unasked are named in a `DataWarning`.

    Parameters
    ----------
    table
        A pandas DataFrame, or any frame that speaks Arrow. `read_table` makes one from a file.
    target
        The name of the column to predict.
    validation
        Other rows, for reduced-error pruning to count errors on. Do not also test on them.
    progress
        A function that is called with the share of the work that is done.
    """
    chosen = Settings(seed=seed, **settings)
    examples = examples_from(table, target, chosen)
    fitted = fit(examples, chosen, progress, validation)
    model = Model(fitted.trained_on(table))
    warn_of_left_out(examples)
    warn_of_idle(settings, model.settings)
    return model


def warn_of_left_out(examples: Examples) -> None:
    warn(left_out_notes(examples.schema.left_out, "features") + unlabelled_notes_of(examples))


def load(source: FilePath | IO[bytes]) -> Model:
    """Open a model that `Model.save` wrote, from a path or a binary file."""
    return Model(model_file.load(source))
