"""Whether test rows were also trained on."""

from math import sqrt

import numpy as np
import pandas as pd

from id3core.data.cells import as_integers, to_codes, to_numbers
from id3core.data.columns import Column
from id3core.data.frames import without_attrs
from id3core.data.schema import Field
from id3core.data.splitting.structure import Structure, structure_of
from id3core.data.splitting.ties import ODD, share_with_twin
from id3core.errors import DataError
from id3core.evaluate.metrics import Score
from id3core.evaluate.record import Doubt
from id3core.tree.fitted import FittedTree
from id3core.wording import count

SAME_ROWS = Doubt("the test rows are the training rows", voids_test=True)
NEARLY_ALL, LEAST_EXCESS = 0.95, 0.05  # of the test rows
FEWEST_TO_RECOGNISE = 10  # different rows. Tables of fewer can be equal by chance
CHECKSUM_ROWS, CHECKSUM_COLUMNS = 200, 8


def overlap_doubts(fitted: FittedTree, train: pd.DataFrame, test: pd.DataFrame) -> list[Doubt]:
    """For a test table that the user gave. Rows of a few categories recur by chance, which is no cause for doubt."""
    in_test = fitted.find_columns(test)
    names = [name for name in (*fitted.schema.features, fitted.target) if name in in_test]
    trained, tested = _row_hashes(fitted, train, names), _row_hashes(fitted, test, names)
    if test.equals(train) or _is_taken_from(tested, trained):
        return [SAME_ROWS]
    structure = structure_of(train)
    share = float(pd.Series(tested).isin(trained).mean())
    # A new row has a twin in training about as often as a training row has.
    by_chance = 0.0 if structure.copies else share_with_twin(trained)
    luck = 3 * sqrt(by_chance * (1 - by_chance) / len(tested))
    is_beyond_chance = share - by_chance > max(luck, LEAST_EXCESS)
    if is_beyond_chance and share >= NEARLY_ALL:
        return [Doubt(f"{share:.0%} of the test rows are also training rows", voids_test=True)]
    if structure.is_given and not structure:  # the user expects more of the same
        return []
    if is_beyond_chance:
        return [Doubt(f"{count(round(share * len(tested)), 'row')} of the {len(tested):,} tested were also trained on")]
    return _shared_groups(fitted, structure, train, test)


def checksum(fitted: FittedTree, table: pd.DataFrame) -> str:
    """Tells a table when it is seen again. It is one short sum over many rows, so it gives none of them away."""
    names = [*(column.name for column in fitted.used_columns[:CHECKSUM_COLUMNS]), fitted.target]
    present = fitted.find_columns(table)
    names = [name for name in names if name in present]
    rows = table.iloc[:: len(table) // CHECKSUM_ROWS + 1]
    return f"{len(table)}:{int(_row_hashes(fitted, rows, names).sum()) % 2**24:06x}"


def looks_like_training(score: Score) -> bool:
    """For a model without its rows: other rows would not have just the ranges and the counts that it remembers."""
    fitted, tree = score.fitted, score.fitted.tree
    grown_share = tree.stats.totals[0] / score.n
    holds_back = fitted.settings.needs_validation and abs(grown_share - 2 / 3) < 1 / score.n
    if not (tree.is_split[0] and (holds_back or np.isclose(grown_share, 1))):
        return False
    spans = [column.span for column in fitted.used_columns if column.span]
    if not all(_has_span(score, column) for column in fitted.used_columns if column.span):
        return False
    passing = tree.tallied(score.stops, score.actual, score.weights)
    own_losses, losses = (stats.losses(tree.own_answers) for stats in (tree.stats, passing))
    if holds_back or fitted.settings.missing == "share":  # below the root, the nodes do not hold these rows whole
        has_fine_span = any(end % 1 for span in spans for end in span)
        is_same_at_root = abs(losses[0] * grown_share - own_losses[0]) <= (1 if holds_back else 1e-6 * own_losses[0])
        return bool(is_same_at_root or (has_fine_span and not fitted.classes))
    live = tree.live
    is_same = np.allclose(passing.totals[live], tree.stats.totals[live]) and np.allclose(losses[live], own_losses[live])
    # Any half of a table with a plain rule fills the leaves as the other half does.
    is_a_plain_rule = not own_losses[tree.is_leaf].any() and tree.is_leaf.sum() <= len(fitted.classes)
    return is_same and not is_a_plain_rule


def _has_span(score: Score, column: Column) -> bool:
    """Whether the rows run from just the lowest to just the highest number of training."""
    cells = score.rows[score.fitted.find_columns(score.rows)[column.name]]
    numbers = to_numbers(cells, column.field)[score.worth > 0]
    finite = numbers[np.isfinite(numbers)]
    return bool(len(finite)) and (finite.min(), finite.max()) == column.span


def _is_taken_from(tested: np.ndarray, trained: np.ndarray) -> bool:
    """Whether the test is a run of training rows, or all of them in another order."""
    if np.count_nonzero(np.diff(tested)) >= FEWEST_TO_RECOGNISE and tested.tobytes() in trained.tobytes():
        return True
    return len(pd.unique(tested)) >= FEWEST_TO_RECOGNISE and np.array_equal(np.sort(tested), np.sort(trained))


def _shared_groups(fitted: FittedTree, structure: Structure, train: pd.DataFrame, test: pd.DataFrame) -> list[Doubt]:
    if not structure.group or not set(structure.group) <= fitted.find_columns(test).keys():
        return []
    trained, tested = (_row_hashes(fitted, rows, list(structure.group)) for rows in (train, test))
    share = pd.Series(tested).isin(trained).mean()
    if share <= LEAST_EXCESS:
        return []
    return [Doubt(f"{share:.0%} of the test rows have the same {structure.group_name} as some training row")]


def _row_hashes(fitted: FittedTree, table: pd.DataFrame, names: list[str]) -> np.ndarray:
    """Equal for equal rows of any two tables, however each holds its cells."""
    labels, table = fitted.find_columns(table), without_attrs(table)
    hashes = np.zeros(len(table), np.uint64)
    for name in names:
        hashes = hashes * ODD + _cell_hashes(table[labels[name]], fitted.schema[name])
    return hashes


def _cell_hashes(cells: pd.Series, field: Field) -> np.ndarray:
    if field.kind != "category" and not field.cuts:
        try:
            return pd.util.hash_array(np.nan_to_num(to_numbers(cells, field) + 0.0, nan=np.inf))
        except DataError:  # text in a column that the tree does not ask about
            pass
    codes, values = to_codes(cells)
    texts = np.array([*map(str, as_integers(tuple(values))), ""], object)
    return pd.util.hash_array(texts)[codes]
