"""What a forest would score on a tree's test rows, which shows what a single tree costs."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from id3core.data.examples import Examples
from id3core.data.splitting.folds import sample_of
from id3core.evaluate.metrics import score
from id3core.learn.encode import encode
from id3core.learn.extra.forest import grow_forest
from id3core.learn.extra.rows import CELLS_AT_ONCE, MOST_FOREST_ROWS, N_TREES, forest_sample, voted
from id3core.learn.training_rows import class_weights
from id3core.progress import Progress
from id3core.settings import Settings
from id3core.tree.fitted import FittedTree, as_table


@dataclass(frozen=True)
class ForestScore:
    measure: str  # "accuracy", or "typical error" for an amount
    forest: float
    tree: float
    sentence: str

    def __str__(self) -> str:
        return self.sentence


def forest_score(fitted: FittedTree, examples: Examples, test: pd.DataFrame, progress: Progress | None) -> ForestScore:
    """`examples` are the tree's training rows."""
    own = score(fitted, test)
    answers, n_learned = _forest_answers(fitted, examples, as_table(test), progress)
    forest = own.figure_of(own.losses_of(answers))
    from_rows = f", grown on {n_learned:,} of the training rows," if n_learned < len(examples) else ""
    sentence = (
        f"On the same test rows, a forest of {N_TREES} trees{from_rows} has {_with_article(own.measure)} of "
        f"{own.text(forest)}, and this tree {own.text(own.headline)}."
    )
    return ForestScore(own.measure, forest, own.headline, sentence)


def _with_article(measure: str) -> str:
    return f"{'an' if measure[0] in 'aeiou' else 'a'} {measure}"


def _forest_answers(
    fitted: FittedTree, examples: Examples, test: pd.DataFrame, progress: Progress | None
) -> tuple[np.ndarray, int]:
    """Its answer for each test row, and how many rows it learned from."""
    if not examples.features:
        return np.full(len(test), fitted.tree.answers[0]), len(examples)
    settings = Settings(binning="threshold", missing="branch", category_splits="groups", seed=fitted.settings.seed)
    random = np.random.default_rng(settings.seed)
    of_class = class_weights(examples, fitted.settings)
    examples = sample_of(examples, MOST_FOREST_ROWS, settings.seed)
    data = encode(examples, settings)
    sample = forest_sample(data, np.arange(len(examples)), examples.weights, of_class, random)

    labels: dict[str, Any] = fitted.find_columns(test)
    codes = [coded.column.encode(_cells(test, labels.get(coded.column.name))) for coded in data.coded]
    wide_enough = np.result_type(sample.matrix, *{column.dtype for column in codes})  # for values never seen
    matrix = np.column_stack(codes).astype(wide_enough)
    forest = grow_forest(replace(sample, matrix=sample.matrix.astype(wide_enough)), N_TREES, random)

    step = CELLS_AT_ONCE // max(len(codes), sample.labelling.width)
    answers = []
    for start in range(0, len(matrix), step):
        if progress:
            progress(start / len(matrix))
        answers.append(voted(forest, sample.labelling, matrix[start : start + step], N_TREES, random))
    return np.concatenate(answers), min(len(sample.labels), len(examples))


def _cells(test: pd.DataFrame, label: Any) -> pd.Series:
    """The test rows may lack a column that the tree does not ask about. It is then all gaps."""
    return pd.Series(np.nan, index=test.index) if label is None else test[label]
