"""A way back to a tree's training table, which does not keep that table alive."""

import weakref
from typing import Any

import pandas as pd


class WeakTable:
    """It gives the table while the caller still holds it. A copy, a pickle and a saved model all go without."""

    def __init__(self, table: Any = None) -> None:
        self._reference = weakref.ref(table) if isinstance(table, pd.DataFrame) else None

    def get(self) -> pd.DataFrame | None:
        return None if self._reference is None else self._reference()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return WeakTable, ()
