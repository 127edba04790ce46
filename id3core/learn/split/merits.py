"""How columns are compared where it is not by their gain: by a gain ratio, or by a test of significance."""

import numpy as np

from id3core.learn.split.criteria import LOOSE_TIE, TIE, n_log_n
from id3core.learn.split.rules import SplitRules
from id3core.learn.split.significance import log_ways
from id3core.learn.split.thresholds import Thresholds
from id3core.learn.split.values import BranchPerValue, GroupedValues

# C4.5 lets a gain fall this far short of the average.
AVERAGE_SLACK = 1e-3

Figures = dict[str, np.ndarray]  # the steps of a calculation, each (nodes, columns) or (nodes, 1)


def gain_ratios(
    gain: np.ndarray,
    sizes: np.ndarray,
    rows: np.ndarray,
    size_terms: np.ndarray,
    n_cuts_tried: np.ndarray,
    in_c45_average: np.ndarray | None,
) -> tuple[np.ndarray, Figures]:
    """(nodes, columns) Minus infinity where a column's gain is below the average.

    `sizes` and `rows` are (nodes, 1), with and without class weights. `in_c45_average` is a mask of the columns, and
    turns on C4.5's safeguards.
    """
    split_information = np.maximum((n_log_n(sizes) - size_terms) / sizes, 1e-300)
    penalty = np.log2(np.maximum(n_cuts_tried, 1)) / rows
    net_gain = gain - penalty
    if in_c45_average is not None:
        net_gain[(n_cuts_tried > 0) & (net_gain < LOOSE_TIE)] = -np.inf

    is_averaged = net_gain > -np.inf
    if in_c45_average is not None:
        is_averaged &= in_c45_average
    n_averaged = is_averaged.sum(axis=1, keepdims=True)
    average = net_gain.sum(axis=1, where=is_averaged, keepdims=True) / np.maximum(n_averaged, 1)

    ratio = net_gain / split_information
    slack = TIE if in_c45_average is None else AVERAGE_SLACK
    is_eligible = (net_gain >= average - slack) & (n_averaged > 0)
    if in_c45_average is not None:
        is_eligible &= ratio > LOOSE_TIE
    figures = {"penalty": penalty, "split_information": split_information, "average": average}
    return np.where(is_eligible, ratio, -np.inf), figures | {"cuts_tried": n_cuts_tried}


def tested(splits: BranchPerValue | GroupedValues | Thresholds, style: str, rules: SplitRules) -> np.ndarray:
    """(2, segments) The logarithms of each split's p, and of Bonferroni's multiplier for the ways to make it."""
    tally = splits.tally
    by_branch = tally.by_branch(splits.branch)
    test = rules.target.test(tally.scored(by_branch.sums), by_branch.starts, tally.row_size)
    is_ordered = rules.is_ordered[tally.columns] & (style in ("merged", "threshold"))
    shapes = (tally.lengths, by_branch.lengths, is_ordered, rules.has_gap(tally))
    log_adjustments = list(map(log_ways, *(part.tolist() for part in shapes)))
    return np.array([test.log_p, log_adjustments])
