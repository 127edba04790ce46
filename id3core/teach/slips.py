"""The figures that common slips lead to, so that a wrong entry can be traced to its cause."""

import math
from collections.abc import Iterator
from operator import mul, sub, truediv
from typing import NamedTuple

from id3core.explain.row_groups import AmountRows, RowGroup
from id3core.explain.working import Working
from id3core.teach.figures import Way
from id3core.teach.rounding import Rounding, Span, step, total

OTHER_BASES = {"natural logarithms": math.e, "logarithms to base 10": 10}
WHOLE_TABLE = "whole table"
USE_OWN_ROWS = "Use only the rows that reach this node."


class Slip(NamedTuple):
    name: str
    span: Span  # the figure that it leads to
    text: str


def impurity_slips(working: Working, root: Working, rounding: Rounding, name: str) -> Iterator[Slip]:
    """`name` is the impurity's, in lower case."""
    rows = working.rows
    yield from _other_bases(rounding.impurity(rows), rounding)
    if working.node:
        yield Slip(WHOLE_TABLE, rounding.impurity(root.rows), f"That is the whole table's {name}. {USE_OWN_ROWS}")
    if isinstance(rows, AmountRows):
        yield from _spread_slips(rows, rounding)
    else:
        by_gini = rounding.criterion == "gini"
        other, other_name = ("gain", "entropy") if by_gini else ("gini", "Gini impurity")
        span = Rounding(other, rounding.row_slack).impurity(rows)
        yield Slip("other measure", span, f"That is the {other_name}. This method goes by the {name}.")


def gain_slips(way: Way, at_root: Way | None, name: str) -> Iterator[Slip]:
    """`at_root` is the same column's split of the whole table, where this is another node."""
    rounding, known = way.rounding, way.candidate.known
    yield from _other_bases(way.gain.span, rounding)

    added = total(map(rounding.impurity, way.branches))
    for after in (step(truediv, added, len(way.branches)), added):
        text = f"The branches are not weighted. Multiply each one's {name} by its share of the rows, and then add."
        yield Slip("unweighted", way.gain_from(after), text)

    yield Slip("after", way.after.span, f"That is the {name} after the split. Subtract it from the {name} before.")

    if at_root:
        whole = at_root.candidate.known
        yield Slip(WHOLE_TABLE, at_root.gain.span, f"That is this column's figure for the whole table. {USE_OWN_ROWS}")
        from_root = step(sub, rounding.impurity(whole), way.after.span)
        yield Slip(WHOLE_TABLE, from_root, f"That starts from the whole table's {name}. {USE_OWN_ROWS}")
        by_all_rows = way.gain_from(rounding.weighted(way.branches, whole.size))
        yield Slip(WHOLE_TABLE, by_all_rows, f"That weights the branches by the whole table's rows. {USE_OWN_ROWS}")

    if known.size < way.node.size - 1e-9:
        unscaled = step(sub, rounding.impurity(known), way.after.span)
        yield Slip("gaps", unscaled, "That is right for the known rows. Multiply it by their share of the node.")


def ratio_slips(way: Way, at_root: Way | None) -> Iterator[Slip]:
    if way.candidate.penalty:
        text = "That leaves out the penalty. First subtract log₂(cuts tried) / rows from the gain."
        yield Slip("penalty", way.over_split_information(way.gain).span, text)
    yield Slip("gain", way.net_gain.span, "That is the gain. Divide it by the split information.")
    yield Slip("split information", way.split_information.span, "That is the split information. Divide the gain by it.")
    if at_root:
        yield Slip(WHOLE_TABLE, at_root.ratio.span, f"That is this column's ratio for the whole table. {USE_OWN_ROWS}")
    penalty = way.candidate.penalty or 0
    for slip in gain_slips(way, at_root, "entropy"):
        ratio = step(truediv, step(sub, slip.span, penalty), way.split_information.span)
        yield Slip(slip.name, ratio, f"The slip is in the gain. {slip.text}")


def _other_bases(right: Span, rounding: Rounding) -> Iterator[Slip]:
    if rounding.criterion not in ("gain", "c4.5"):
        return
    for name, base in OTHER_BASES.items():
        # In smaller units, the same rounding is coarser than the scaled span allows for.
        span = step(mul, right, math.log(2, base)).widened(0.001)
        yield Slip("base", span, f"That is what {name} give. Use base 2: log₂ x = log x / log 2.")


def _spread_slips(rows: AmountRows, rounding: Rounding) -> Iterator[Slip]:
    variance = rounding.variance(rows)
    by_deviation = rounding.criterion == "standard-deviation"
    if rows.size > 1:
        of_sample = step(mul, variance, rows.size / (rows.size - 1))
        span = step(math.sqrt, of_sample) if by_deviation else of_sample
        yield Slip("n - 1", span, "That divides by n − 1. Divide by n, the number of rows.")
    if by_deviation:
        yield Slip("other measure", variance, "That is the variance. Take its square root.")
    else:
        yield Slip("other measure", step(math.sqrt, variance), "That is the standard deviation. Square it.")
    yield Slip("sum", step(mul, variance, rows.size), "That is the squared error. Divide it by the number of rows.")


def mean_slips(root: RowGroup, rounding: Rounding) -> Iterator[Slip]:
    if isinstance(root, AmountRows):
        yield Slip(WHOLE_TABLE, rounding.mean(root), f"That is the whole table's mean. {USE_OWN_ROWS}")
