"""What the rows of a block add to a tally. The target says what that is, and counting needs to know no more."""

from dataclasses import dataclass

import numpy as np

from id3core.learn.count.block import Block

Layer = np.ndarray | int  # what each row adds, or what every row adds


@dataclass(frozen=True, eq=False)
class Contributions:
    """A tally has a channel for each class in each layer, and a row adds to its own class's channel in every layer.

    The first layer is the rows' weights, and for classes it is the only one. An amount has a single class, and further
    layers for its sum and its sum of squares.
    """

    block: Block
    n_classes: int
    classes: np.ndarray | None  # (rows,) None where there is just one
    layers: list[Layer]
    totals: np.ndarray  # (channels, nodes)
    row_size: int = 1  # what a row of weight 1 adds to the first layer
    impurity_unit: np.ndarray | None = None  # (nodes,) the variance in whose units an amount is tallied
    # Where limits on size do not go by the first layer: what each row counts for. It gives the tally a last channel.
    own_weights: np.ndarray | None = None
    plain_totals: np.ndarray | None = None  # as in Tally

    @property
    def is_plain(self) -> bool:
        """Whether every row counts once."""
        return isinstance(self.layers[0], int) and self.own_weights is None

    @property
    def sizes(self) -> np.ndarray:
        """(nodes,)"""
        return self.totals[: self.n_classes].sum(axis=0)
