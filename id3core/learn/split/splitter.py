"""Finding and scoring the best split of every column, at a block of nodes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from id3core.learn.coded import Coded, Encoded
from id3core.learn.count.block import Block
from id3core.learn.count.column_groups import ColumnGroup
from id3core.learn.count.contributions import Contributions
from id3core.learn.count.subtraction import DenseSums
from id3core.learn.split.best_splits import BestSplits
from id3core.learn.split.criteria import LOOSE_TIE, n_log_n
from id3core.learn.split.merits import Figures, gain_ratios, tested
from id3core.learn.split.moves import Moves
from id3core.learn.split.rules import SplitRules
from id3core.learn.split.sweep import Sweep
from id3core.learn.split.thresholds import Thresholds
from id3core.learn.split.values import BranchPerValue, GroupedValues
from id3core.learn.target import TallyNeeds
from id3core.settings import Settings
from id3core.threads import map_in_threads

# C4.5 keeps a category out of the average gain if it has this many values for each row.
MANY_VALUES = 0.3
# Without a limit from the user, a leaf needs this share of the rows but never over this many. A split needs twice that.
LEAF_SHARE, LARGEST_LEAF_LIMIT = 0.05, 50
# A sweep is quicker than a tally that would have more slots than this for each cell, or more sums.
SLOTS_WORTH_A_SWEEP, SUMS_WORTH_A_SWEEP = 0.25, 2

TalliedSplits = BranchPerValue | GroupedValues | Thresholds


@dataclass(frozen=True)
class Scores:
    """Arrays are (nodes, columns), unless they say otherwise."""

    gain: np.ndarray  # minus infinity where the column cannot divide the node
    merit: np.ndarray  # what the choice goes by; minus infinity where the column cannot be chosen
    tie: float  # merits this close are equal
    sizes: np.ndarray  # (nodes,) the weight that the gains are shares of
    units: np.ndarray  # (nodes,) 1 for classes. For an amount it is the node's impurity, of which a merit is a share
    splits: list[BestSplits]  # by column group
    figures: Figures  # what else the criterion worked out

    def tied_for_best(self) -> np.ndarray:
        return (self.merit >= self.merit.max(axis=1, keepdims=True) - self.tie) & (self.merit > -np.inf)

    def best_columns(self) -> tuple[np.ndarray, np.ndarray]:
        """The nodes that have a column to choose, and the best of each. The leftmost wins a tie."""
        highest = self.merit.max(axis=1)
        nodes = (highest > -np.inf).nonzero()[0]
        columns = (self.merit >= (highest - self.tie)[:, None]).argmax(axis=1)
        return nodes, columns.take(nodes)

    def ranked_columns(self, most: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The node, column and rank of the best columns, up to `most` at each node."""
        remaining = replace(self, merit=self.merit.copy())
        found = []
        for rank in range(most.max()):
            remaining.merit[most <= rank] = -np.inf
            nodes, columns = remaining.best_columns()
            remaining.merit[nodes, columns] = -np.inf
            found.append((nodes, columns, np.full(len(nodes), rank)))
        nodes, columns, ranks = map(np.concatenate, zip(*found, strict=True))
        return nodes, columns, ranks


class Splitter:
    def __init__(
        self,
        data: Encoded,
        groups: Sequence[ColumnGroup],
        settings: Settings,
        class_weights: np.ndarray | None,
        n_rows: float,
        check_in: Callable[[], None] = lambda: None,
    ) -> None:
        """`n_rows` is the weight of all the training rows. `check_in` is called now and then, and may raise."""
        self.data = data
        self.groups = groups
        self.settings = settings
        self.n_rows = n_rows
        # A test of significance is about the rows that there are, whatever their classes are worth.
        self.class_weights = None if settings.chooses_by_test else class_weights
        scaled_min_leaf = int(min(max(n_rows * LEAF_SHARE, 1), LARGEST_LEAF_LIMIT))
        self.min_leaf = settings.min_leaf or scaled_min_leaf
        self.min_split = settings.min_split or 2 * scaled_min_leaf
        self.rules = SplitRules(data, settings, self.min_leaf, check_in)
        needs_squares = self.rules.criterion.needs_squares or settings.category_splits == "merged"
        self.needs = TallyNeeds(self.class_weights, data.is_own, self.rules.has_limits, needs_squares)

        self.group_of = np.zeros(len(data.coded), np.intp)
        self.place_in_group = np.zeros(len(data.coded), np.intp)
        for number, group in enumerate(groups):
            self.group_of[group.indexes] = number
            self.place_in_group[group.indexes] = np.arange(len(group))
        # Where each column is when the groups' columns are laid side by side.
        self._side_by_side = self.group_of.argsort(kind="stable").argsort()
        n_values = np.array([len(column.column.values) for column in data.coded])
        has_many_values = n_values > MANY_VALUES * n_rows - LOOSE_TIE
        self.in_average = ~has_many_values | has_many_values.all()

    def on(self, column: Coded, limits: bool = True) -> "Splitter":
        """The same splitter for just one column."""
        data = replace(self.data, coded=(column,))
        groups = [ColumnGroup(data.coded, [0], column.style)]
        settings = self.settings if limits else self.settings.but(min_leaf=1, min_cases=0)
        return Splitter(data, groups, settings, self.class_weights, self.n_rows, self.rules.check_in)

    def score(
        self,
        block: Block,
        alone: bool = False,
        compact: bool = True,
        count_ahead: Callable[[Contributions], DenseSums] | None = None,
    ) -> Scores:
        """A block that is `alone` may use all the threads. `count_ahead` makes the sums of some column groups.

        `compact` lets the tallies leave out absent classes, and lets a sweep take a tally's place.
        """
        if count_ahead:
            contributions = self.data.target.additive_contributions(block, self.needs)
            dense = count_ahead(contributions)
        else:
            contributions = self.data.target.contributions(block, self.needs, compact)
            dense = {}
        swept = self._worth_sweeping(contributions, dense) if compact else []
        moves = self.data.target.moves(contributions, self.settings.criterion) if swept else None

        def best_splits(number: int) -> BestSplits:
            self.rules.check_in()
            if moves is not None and number in swept:
                return self._swept(self.groups[number], contributions, moves)
            return self._tallied(self.groups[number], contributions, dense.get(number))

        n_rows = len(block.rows) if alone else 0
        splits = map_in_threads(best_splits, range(len(self.groups)), n_rows, self.rules.check_in)
        return self._scores(contributions, splits)

    def _worth_sweeping(self, contributions: Contributions, dense: DenseSums) -> list[int]:
        """The groups of thresholds whose tallies would be large for their rows, if the settings allow a sweep."""
        if not contributions.is_plain or self.settings.missing == "share" or self.settings.min_cases:
            return []
        slots_per_cell = min(SLOTS_WORTH_A_SWEEP, SUMS_WORTH_A_SWEEP / len(contributions.totals))
        return [
            number
            for number, group in enumerate(self.groups)
            if group.style == "threshold" and not group.has_gaps and number not in dense
            if not group.fills_a_table(contributions, slots_per_cell)
        ]

    def _swept(self, group: ColumnGroup, contributions: Contributions, moves: Moves) -> Sweep:
        return Sweep(group.cells, contributions, moves, self.rules.min_leaf, self.rules.criterion.tie)

    def _tallied(self, group: ColumnGroup, contributions: Contributions, dense: np.ndarray | None) -> TalliedSplits:
        tally = group.tally(contributions, dense)
        if self.settings.missing == "share" and group.has_gaps:
            tally = tally.without_gaps(self.rules.gap_codes)
        if group.style == "threshold":
            return Thresholds(tally, self.rules)
        if group.style == "each":
            return BranchPerValue(tally, self.rules)
        return GroupedValues(tally, self.rules, group.style)

    def _scores(self, contributions: Contributions, splits: list[BestSplits]) -> Scores:
        criterion = self.rules.criterion
        sizes = contributions.sizes
        after = self._by_column(one.impurity for one in splits)
        gain = (self._impurity_before(contributions, splits) - after) / sizes[:, None]

        merit, figures = gain, Figures()
        if criterion.merit == "ratio":
            merit, figures = self._gain_ratios(gain, contributions, splits)
        elif criterion.merit == "test":
            merit, figures = self._significance(gain, splits)

        units = np.ones(len(sizes))
        if contributions.impurity_unit is not None:
            units = contributions.impurity_unit**criterion.variance_power
            gain = gain * units[:, None]
        return Scores(gain, merit, criterion.tie, sizes / contributions.row_size, units, splits, figures)

    def _impurity_before(self, contributions: Contributions, splits: list[BestSplits]) -> np.ndarray:
        """Where gaps are shared, only a column's known rows can gain."""
        if self.sets_gaps_aside:
            tallies = [one.tally for one in _all_tallied(splits)]
            return self._by_column(self.rules.total_impurity(tally, tally.totals) for tally in tallies)
        totals = contributions.totals if contributions.own_weights is None else contributions.totals[:-1]
        return self.rules.criterion.total_impurity(totals, contributions.sizes)[:, None]

    def _gain_ratios(
        self, gain: np.ndarray, contributions: Contributions, splits: list[BestSplits]
    ) -> tuple[np.ndarray, Figures]:
        sizes = contributions.sizes[:, None]
        size_terms = self._by_column(one.size_terms() for one in splits)
        if self.sets_gaps_aside:  # they count as one more branch
            known = self._by_column(one.tally.size_of(one.tally.totals) for one in _all_tallied(splits))
            size_terms += n_log_n(np.maximum(sizes - known, 0))
        n_cuts_tried = self._by_column(one.n_cuts_tried() for one in splits)
        in_c45_average = self.in_average if self.settings.criterion == "c4.5" else None
        return gain_ratios(gain, sizes, contributions.block.totals[:, None], size_terms, n_cuts_tried, in_c45_average)

    def _significance(self, gain: np.ndarray, splits: list[BestSplits]) -> tuple[np.ndarray, Figures]:
        by_group = zip(_all_tallied(splits), self.groups, strict=True)
        tests = [tested(one, group.style, self.rules) for one, group in by_group]
        log_p = self._by_column(test[0] for test in tests)
        log_adjustment = self._by_column(test[1] for test in tests)
        merit = np.where(gain > -np.inf, -log_p - log_adjustment, -np.inf)
        return merit, {"log_p": log_p, "log_adjustment": log_adjustment}

    @property
    def sets_gaps_aside(self) -> bool:
        return self.settings.missing == "share" and self.rules.has_gaps

    def _by_column(self, by_group: Iterable[np.ndarray]) -> np.ndarray:
        """(nodes, columns) From a figure for each segment of each group."""
        tables = [figure.reshape(-1, len(group)) for figure, group in zip(by_group, self.groups, strict=True)]
        if len(tables) == 1:
            return tables[0]
        return np.concatenate(tables, axis=1).take(self._side_by_side, axis=1)


def _all_tallied(splits: list[BestSplits]) -> list[TalliedSplits]:
    """For the settings under which nothing is swept."""
    return [one for one in splits if isinstance(one, TalliedSplits)]
