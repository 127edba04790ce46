"""TRANSITIONAL"""

from collections.abc import Callable
from typing import Any

import pandas as pd

from id3core.data.columns import Column


def cell_reader(table: pd.DataFrame, labels: dict[str, Any]) -> Callable[[Column], pd.Series]:
    return lambda column: table[labels[column.name]]
