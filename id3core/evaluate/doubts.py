"""The open questions that could undo a test figure."""

from collections.abc import Collection

import pandas as pd

from id3core.data.leaks import leaks
from id3core.data.splitting.structure import Structure, structure_of
from id3core.evaluate.metrics import Score
from id3core.evaluate.overlap import SAME_ROWS, checksum, looks_like_training, overlap_doubts
from id3core.evaluate.record import Doubt, RunFacts
from id3core.tree.fitted import FittedTree

WHOLE_TABLE = Doubt("the test table holds all the training rows", voids_test=True)
UNDATED_SERIES = Doubt("the rows look like a series in time, and were tested among their neighbours")
NEAR_COPIES = Doubt("most test rows have a near copy among the training rows, as one person's rows would")


def doubts_about(score: Score) -> tuple[Doubt, ...]:
    """What the tree's run knew of these rows and its columns. Without a run, what the rows themselves show."""
    fitted, facts = score.fitted, RunFacts.of(score.fitted)
    if not facts.trained_on:
        shared_rows = [SAME_ROWS] if looks_like_training(score) else _shared_with_training(score)
        return (*shared_rows, *tie_doubts(score.structure), *leak_doubts(fitted, score.rows))
    own_checksum = checksum(fitted, score.rows)
    if own_checksum == facts.tested:
        return facts.doubts
    if own_checksum in facts.trained_on:
        return (SAME_ROWS if own_checksum == facts.trained_on[0] else WHOLE_TABLE,)
    about_columns = [doubt for doubt in facts.doubts if doubt.column is not None]
    return (*_shared_with_training(score), *about_columns)


def _shared_with_training(score: Score) -> list[Doubt]:
    """Rows can be compared while the training table is still in memory. A cross-table's are on both sides by design."""
    table = score.fitted.training_table.get()
    if table is None or structure_of(table).counts:
        return []
    if not {*score.fitted.schema.features, score.fitted.target} <= score.fitted.find_columns(table).keys():
        return []  # its owner has changed it since
    return overlap_doubts(score.fitted, table, score.rows)


def leak_doubts(fitted: FittedTree, rows: pd.DataFrame, known: Collection[str] = ()) -> list[Doubt]:
    """Only about the columns that the tree asks about, less those that are `known` before the answer is."""
    labels = fitted.find_columns(rows)
    names = {labels[column.name]: column.name for column in fitted.used_columns if column.name not in known}
    found = leaks(rows, labels[fitted.target], names)
    return [Doubt(f"{names[label]!r} {reason}", names[label]) for label, reason in found.items()]


def tie_doubts(structure: Structure) -> list[Doubt]:
    """For rows that were held out at random."""
    if not structure.is_in_doubt:
        return []
    return [UNDATED_SERIES if structure.is_undated_series else NEAR_COPIES]
