"""Who is likeliest to be of one class: the tree's segments, best first, and what follows from that order."""

from dataclasses import dataclass, replace
from math import inf
from numbers import Real
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from id3core.data.cells import Value
from id3core.errors import DataError
from id3core.tree.answering import class_number
from id3core.tree.branches import rule_numbers
from id3core.tree.fitted import FittedTree
from id3core.tree.tree import Tree

Costs = tuple[float, float]  # of a miss, and of a false alarm
Fitted = TypeVar("Fitted", bound=FittedTree)
CALIBRATION_GROUPS = 10
TOP_SHARE = 0.2  # of the rows, by which summaries describe a ranking


def class_of_interest(fitted: FittedTree, positive: Value | None = None) -> Value:
    """The class given, or else the model's own, or else the rarest in training."""
    return fitted.classes[interest_number(fitted, positive)]


def interest_number(fitted: FittedTree, positive: Value | None = None) -> int:
    if positive is not None:
        return class_number(positive, fitted.classes, "positive")
    if fitted.tree.rule.positive is not None:
        return fitted.tree.rule.positive
    totals = fitted.tree.counts[0]
    return len(totals) - 1 - int(totals[::-1].argmin())  # of equals the last, as Yes follows No


def gains(fitted: FittedTree, positive: Value | None = None) -> pd.DataFrame:
    """The segments of the training rows, from the tree's own counts. The columns are those of `segments`."""
    tree, number = fitted.tree, interest_number(fitted, positive)
    return segments(fitted, number, tree.counts.totals * tree.is_leaf, tree.counts.of_class(number))


def segments(fitted: FittedTree, number: int, rows: np.ndarray, cases: np.ndarray) -> pd.DataFrame:
    """A row for each node at which some rows stop. `rows` and `cases` have an amount for every node."""
    tree = fitted.tree
    probability = tree.share_of(number)
    nodes = np.flatnonzero(rows)
    nodes = nodes[best_first(tree, probability, nodes)]
    table = pd.DataFrame(
        {
            "node": nodes,
            "rule": pd.Series(rule_numbers(tree)[nodes], dtype="Int64").where(tree.is_leaf[nodes]),
            "probability": probability[nodes],
            "rows": rows[nodes],
            "cases": cases[nodes],
        }
    )
    running = table[["rows", "cases"]].cumsum()
    whole = running.iloc[-1].replace(0, np.nan)
    table["rate"] = table["cases"] / table["rows"]
    table["lift"] = table["rate"] / (whole["cases"] / whole["rows"])
    table["share of rows"] = running["rows"] / whole["rows"]
    table["share found"] = running["cases"] / whole["cases"]
    return table


def standings(fitted: FittedTree) -> np.ndarray:
    """(nodes,) What rows are ranked by: the probability of the class of interest, or the amount."""
    return fitted.tree.share_of(interest_number(fitted)) if fitted.classes else fitted.tree.answers


def best_first(tree: Tree, probability: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """The order of some nodes, from the model alone: by each node's `probability`, and then by its training rows."""
    in_order = np.lexsort((-tree.stats.totals, -probability))
    ranks = in_order.argsort().astype(np.min_scalar_type(len(tree)))  # small integers sort several times as fast
    return ranks[nodes].argsort(kind="stable")


def found_in_top(segments: pd.DataFrame, share: float) -> float:
    """The share of the cases that lie in the best `share` of the rows. Within a segment they are spread evenly."""
    return float(np.interp(share, [0, *segments["share of rows"]], [0, *segments["share found"]]))


def roc_points(segments: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The shares of the other rows and of the cases that are picked at each threshold, and the thresholds."""
    steps = segments.groupby("probability", sort=False)[["rows", "cases"]].sum()
    false = np.append(0, (steps["rows"] - steps["cases"]).cumsum())
    true = np.append(0, steps["cases"].cumsum())
    return false / false[-1], true / true[-1], np.append(np.inf, steps.index)


def auc(segments: pd.DataFrame) -> float | None:
    """The chance that a case ranks above another row, with ties as half. None unless there are both."""
    if not 0 < segments["cases"].sum() < segments["rows"].sum():
        return None
    false, true, _ = roc_points(segments)
    return float(np.trapezoid(true, false))


def calibration(segments: pd.DataFrame) -> pd.DataFrame:
    """`predicted` and `observed` rates, and `rows`. Many segments are pooled into groups of about equal size."""
    alike = segments.assign(expected=segments["probability"] * segments["rows"])
    groups = alike.groupby("probability", sort=False)[["rows", "cases", "expected"]].sum()
    if len(groups) > CALIBRATION_GROUPS:
        middles = (groups["rows"].cumsum() - groups["rows"] / 2) / groups["rows"].sum()
        groups = groups.groupby((middles * CALIBRATION_GROUPS).astype(int)).sum()
    rates = {"predicted": groups["expected"] / groups["rows"], "observed": groups["cases"] / groups["rows"]}
    return pd.DataFrame(rates | {"rows": groups["rows"]}).reset_index(drop=True)


@dataclass(frozen=True)
class Outcomes:
    """What comes of picking the rows of some segments."""

    found: float
    missed: float
    false_alarms: float
    rightly_passed: float

    def cost(self, miss: float, false_alarm: float) -> float:
        """The total cost of the errors, given the cost of each."""
        return self.missed * miss + self.false_alarms * false_alarm


def outcomes(segments: pd.DataFrame, picked: np.ndarray) -> Outcomes:
    cases = segments["cases"].to_numpy()
    others = segments["rows"].to_numpy() - cases
    return Outcomes(
        found=cases[picked].sum().item(),
        missed=cases[~picked].sum().item(),
        false_alarms=others[picked].sum().item(),
        rightly_passed=others[~picked].sum().item(),
    )


def cutoff_from_costs(fitted: FittedTree, miss: float, false_alarm: float, positive: Value | None = None) -> float:
    """The probability from which picking a row is expected to cost less than passing it. No rows go into this."""
    miss, false_alarm = checked_costs((miss, false_alarm))
    tree, number = fitted.tree, interest_number(fitted, positive)
    if tree.class_weights is not None and len(fitted.classes) > 1:
        # The probabilities are of weighted classes, so the weights are taken out of the costs.
        others = np.arange(len(fitted.classes)) != number
        miss /= tree.class_weights[number]
        false_alarm /= np.average(tree.class_weights[others], weights=tree.counts[0][others])
    return float(false_alarm / (miss + false_alarm))


def answering(fitted: Fitted, positive: Value | None, cutoff: float | None, costs: Costs | None = None) -> Fitted:
    """The tree with this class of interest and cut-off. Without a cut-off, costs set one."""
    if costs is not None and cutoff is None:
        fitted.require_classes("Costing misses and false alarms", "Leave the costs out.")
        positive = class_of_interest(fitted, positive)
        cutoff = cutoff_from_costs(fitted, *checked_costs(costs), positive)
    if costs is not None and fitted.record:  # so that a report prices the errors by these costs
        fitted = replace(fitted, record=fitted.record | {"costs": checked_costs(costs)})
    return fitted.with_answers(positive=positive, cutoff=cutoff)


def checked_costs(costs: Any) -> Costs:
    pair: Any = tuple(costs) if np.ndim(costs) == 1 else ()
    if len(pair) != 2 or not all(isinstance(cost, Real) and 0 < float(cost) < inf for cost in pair):
        raise DataError(f"The costs cannot be {costs!r}. Give that of a miss and that of a false alarm, both above 0.")
    return float(pair[0]), float(pair[1])
