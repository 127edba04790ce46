"""Scoring a model on rows whose targets are known."""

from id3core.data.labels import is_labelled
from id3core.data.weights import as_rows
from id3core.errors import DataError
from id3core.evaluate.scores.amount import AmountScore
from id3core.evaluate.scores.base import Score
from id3core.evaluate.scores.classes import ClassScore, Roc, training_accuracy
from id3core.tree.fitted import FittedTree, HoldsTree, Rows, as_table, fitted_of

__all__ = ["AmountScore", "ClassScore", "Roc", "Score", "score", "training_accuracy"]

SCORES: dict[str, type[ClassScore | AmountScore]] = {"class": ClassScore, "amount": AmountScore}


def score(model: FittedTree | HoldsTree, rows: Rows) -> Score:
    """How well a model answers rows that hold their true targets.

    For classes it has `accuracy`, `confusion`, `gains()` and more, and for an amount `rmse`, `mae` and `r2`.
    Give rows that it did not train on. A model with `weights` counts each row by that column, if the rows have it.
    """
    fitted, table = fitted_of(model), as_table(rows)
    actual = fitted.labels_in(table)
    weights = fitted.row_weights(table)
    if weights is not None:
        weights = weights * is_labelled(actual)
        if not weights.any():
            raise DataError(f"No row has both a weight and a {fitted.target!r}, so there is nothing to check against.")
        weights = as_rows(weights, fitted.settings.weight_kind)
    return SCORES[fitted.target_kind](fitted, table, fitted.route(table), actual, weights)
