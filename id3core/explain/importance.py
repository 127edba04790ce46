"""How much each column does in a tree."""

import numpy as np
import pandas as pd

from id3core.learn.best_first import split_gains
from id3core.tree.fitted import FittedTree


def importance(fitted: FittedTree) -> pd.Series:
    """Each used column's share of all the gain, with every split's gain weighted by its rows. Highest first."""
    tree = fitted.tree
    gains = np.maximum(split_gains(tree, fitted.settings.criterion)[tree.is_split], 0)
    totals = np.bincount(tree.column[tree.is_split], gains, len(fitted.columns))[fitted.router.used]
    shares = pd.Series(totals / (totals.sum() or 1), [column.name for column in fitted.used_columns], name="importance")
    return shares.sort_values(ascending=False, kind="stable")
