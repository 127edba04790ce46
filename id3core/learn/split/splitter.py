"""Scoring every column at a block of nodes, by the criterion."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from id3core.learn.coded import Coded, Encoded
from id3core.learn.count.block import Block
from id3core.learn.count.cells import Weighed
from id3core.learn.count.column_groups import ColumnGroup
from id3core.learn.count.tally import Tally
from id3core.learn.split.best_splits import Divider, Division
from id3core.learn.split.criteria import LOOSE_TIE, TIE, n_log_n, total_impurity
from id3core.learn.split.significance import chi_squared, log_ways
from id3core.learn.split.sweep import CRITERIA, Moves, Sweep
from id3core.settings import Settings
from id3core.threads import map_in_threads

RATIOS = ("gain-ratio", "c4.5")
# C4.5 lets a gain fall this far short of the average, and keeps categories with this many values a row out of it.
AVERAGE_SLACK, MANY_VALUES = 1e-3, 0.3
# Without a limit from the user, a leaf needs this share of the rows but never over this many. A split needs twice that.
LEAF_SHARE, LARGEST_LEAF_LIMIT = 0.05, 50

# A dense count of each of some column groups, by the group's number.
Tables = Mapping[int, np.ndarray]


@dataclass(frozen=True)
class Scores:
    """Arrays are (nodes, columns), unless they say otherwise."""

    gain: np.ndarray  # minus infinity where the column cannot divide the node
    merit: np.ndarray  # what the choice goes by; minus infinity where the column cannot be chosen
    tie: float
    sizes: np.ndarray  # (nodes,) the weight that the gains are shares of
    tallies: list[Tally | Sweep]  # by column group
    figures: dict[str, np.ndarray] = field(default_factory=dict)  # what else the criterion worked out

    def tied_for_best(self) -> np.ndarray:
        return (self.merit >= self.merit.max(axis=1, keepdims=True) - self.tie) & (self.merit > -np.inf)

    def ranked(self, most: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The node, column and rank of the best columns, up to `most` at each node. The leftmost wins a tie."""
        merit, found = self.merit, []
        for rank in range(most.max()):
            highest = merit.max(axis=1)
            nodes = np.flatnonzero((highest > -np.inf) & (most > rank))
            columns = (merit >= highest[:, None] - self.tie).argmax(axis=1).take(nodes)
            found.append((nodes, columns, np.full(len(nodes), rank)))
            if most.max() > 1:
                merit = merit.copy()
                merit[nodes, columns] = -np.inf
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
    ) -> None:
        """`n_rows` is the weight of all the training rows."""
        self.data, self.groups, self.settings, self.n_rows = data, groups, settings, n_rows
        # A test of significance is about the rows that there are, whatever their classes are worth.
        self.class_weights = None if settings.criterion == "chi-squared" else class_weights
        scaled = int(min(max(n_rows * LEAF_SHARE, 1), LARGEST_LEAF_LIMIT))
        self.min_leaf, self.min_split = settings.min_leaf or scaled, settings.min_split or 2 * scaled
        self.divider = Divider(data, settings, self.min_leaf)
        self.group_of, self.place_in_group = np.zeros((2, len(data.coded)), np.intp)
        for number, group in enumerate(groups):
            self.group_of[group.indexes], self.place_in_group[group.indexes] = number, range(len(group.indexes))
        many = np.array([len(column.column.values) > MANY_VALUES * n_rows - LOOSE_TIE for column in data.coded], bool)
        self.in_average = ~many | many.all()

    def on(self, column: Coded, limits: bool = True) -> "Splitter":
        """The same search of just one column."""
        data = replace(self.data, coded=(column,))
        settings = self.settings if limits else self.settings.but(min_leaf=1, min_cases=0)
        return Splitter(data, [ColumnGroup(data.coded, [0])], settings, self.class_weights, self.n_rows)

    def score(self, block: Block, counted: Tables | None = None, alone: bool = False, compact: bool = True) -> Scores:
        """`counted` holds any counts made earlier. A block that is `alone` may use all the threads.

        `compact` lets the tallies leave out absent classes, and any cuts but the best.
        """
        weighed, criterion = self._weighed(block, compact and not counted), self.settings.criterion

        swept = self._worth_sweeping(weighed, counted or {}) if compact else []
        moves = Moves(block, criterion, self.divider.least) if swept else None

        def score_group(number: int) -> tuple[Tally | Sweep, dict[str, np.ndarray]]:
            if moves is not None and number in swept:
                sweep = Sweep(self.groups[number], weighed, moves)
                known = weighed.totals.sum(axis=0).repeat(len(self.groups[number].indexes))
                return sweep, _division_figures("threshold", sweep.division(detail=criterion in RATIOS), known)
            tally = self.groups[number].tally(weighed, counted.get(number) if counted else None)
            if self.settings.missing == "share":
                tally = tally.without_gaps(self.divider.gap_codes)
            return tally, self._figures(self.groups[number].style, tally)

        scored = map_in_threads(score_group, range(len(self.groups)), len(block.rows) * alone)
        figures = {name: np.empty((len(block), len(self.data.coded))) for name in scored[0][1]}
        for group, (_, own) in zip(self.groups, scored, strict=True):
            for name, values in own.items():
                figures[name][:, group.indexes] = values.reshape(len(block), -1)
        size = weighed.totals.sum(axis=0)[:, None]
        before = figures.pop("before") if "before" in figures else total_impurity(weighed.totals, criterion)[:, None]
        merit = gain = (before - figures.pop("after")) / size
        if criterion in RATIOS:
            merit = self._gain_ratios(gain, size, block.counts().totals[:, None], figures)
        elif criterion == "chi-squared":
            merit = np.where(gain > -np.inf, -figures["log_p"] - figures["log_adjustment"], -np.inf)
        return Scores(gain, merit, self.divider.tie, size[:, 0], [tally for tally, _ in scored], figures)

    def _worth_sweeping(self, weighed: Weighed, counted: Tables) -> list[int]:
        """The groups of thresholds whose tallies would be large for their rows, if the settings allow a sweep."""
        settings, is_plain = self.settings, weighed.weights is None and weighed.support is None
        if not is_plain or settings.criterion not in CRITERIA or settings.missing == "share" or settings.min_cases:
            return []
        return [
            number
            for number, group in enumerate(self.groups)
            if group.style == "threshold" and not (group.has_gaps or number in counted)
            if not group.fills_a_table(weighed, 2 / len(weighed.totals))
        ]

    def _weighed(self, block: Block, compact: bool) -> Weighed:
        runs, support = block.runs, None
        if self.data.is_own is not None:
            support = self.data.is_own.take(block.rows) * block.each_weight
        elif self.class_weights is not None and self.divider.has_limits:
            support = block.each_weight
        labels, n_classes = runs.classes.astype(np.intp), self.data.n_classes
        if compact and n_classes > 3:  # deep nodes hold few of many classes, and no score depends on which they are
            labels = runs.places
            n_classes = int(labels.max()) + 1
        amounts = block.counts().amounts
        plain = np.zeros((n_classes, len(block)), amounts.dtype)
        plain[labels, runs.nodes] = amounts
        if self.class_weights is None:
            return Weighed(block, labels, plain, block.weights, support)
        worth, totals = self.class_weights.take(runs.classes), np.zeros(plain.shape)
        totals[labels, runs.nodes] = amounts * worth
        return Weighed(block, labels, totals, block.per_row(worth) * block.each_weight, support, plain)

    def _figures(self, style: str, tally: Tally) -> dict[str, np.ndarray]:
        """(segments,) What the criterion needs to know of each column's best division."""
        criterion = self.settings.criterion
        division = self.divider.divide(style, tally, detail=criterion in (*RATIOS, "chi-squared"))
        figures = {"after": division.mass}
        if criterion in RATIOS:
            figures = _division_figures(style, division, tally.totals.sum(axis=0))
        if self.settings.missing == "share":  # only the known rows can gain
            figures["before"] = total_impurity(tally.totals, criterion)
        return figures | self._tests(style, tally, division) if criterion == "chi-squared" else figures

    def _gain_ratios(
        self, gain: np.ndarray, size: np.ndarray, rows: np.ndarray, figures: dict[str, np.ndarray]
    ) -> np.ndarray:
        """Also adds the steps of the calculation to `figures`."""
        size_mass = figures.pop("size_mass")
        if self.settings.missing == "share":  # the gaps count as one more branch
            size_mass = size_mass + n_log_n(np.maximum(size - figures["known"], 0))
        information = np.maximum((n_log_n(size) - size_mass) / size, 1e-300)
        penalty = np.log2(np.maximum(figures["cuts_tried"], 1)) / rows
        net = gain - penalty
        averaged, slack = net > -np.inf, TIE
        if is_c45 := self.settings.criterion == "c4.5":
            net[(figures["cuts_tried"] > 0) & (net < LOOSE_TIE)] = -np.inf
            averaged, slack = (net > -np.inf) & self.in_average, AVERAGE_SLACK
        n_averaged = averaged.sum(axis=1, keepdims=True)
        average = net.sum(axis=1, where=averaged, keepdims=True) / np.maximum(n_averaged, 1)
        eligible, ratio = (net >= average - slack) & (n_averaged > 0), net / information
        figures |= {"penalty": penalty, "split_information": information, "average": average}
        return np.where(eligible & (ratio > LOOSE_TIE) if is_c45 else eligible, ratio, -np.inf)

    def _tests(self, style: str, tally: Tally, division: Division) -> dict[str, np.ndarray]:
        assert division.branch is not None
        merged = tally.by_branch(np.where(tally.sizes > 0, division.branch, 0).astype(np.intp))
        test = chi_squared(merged.counts, merged.starts)
        n_values = merged.lengths if style == "each" else tally.lengths
        ordered = self.divider.ordered[tally.columns] & (style in ("merged", "threshold"))
        shapes = (n_values, merged.lengths, ordered, self.divider.gapped(tally))
        adjustment = np.array(list(map(log_ways, *(shape.tolist() for shape in shapes))))
        return {"log_p": test.log_p, "log_adjustment": adjustment}


def _division_figures(style: str, division: Division, known: np.ndarray) -> dict[str, np.ndarray]:
    """With what a gain ratio needs, if the division has that detail. Only a threshold pays for the cuts tried."""
    if division.size_mass is None:
        return {"after": division.mass}
    paid = division.cuts_tried if style == "threshold" and division.cuts_tried is not None else np.zeros(len(known))
    return {"after": division.mass, "size_mass": division.size_mass, "known": known, "cuts_tried": paid}
