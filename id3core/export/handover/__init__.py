"""The figures, sentences and tables that the report and the workbook share. They hold none of the user's rows."""

from id3core.export.handover.amounts import AmountHandover
from id3core.export.handover.base import Handover, default_title
from id3core.export.handover.classes import ClassHandover
from id3core.tree.fitted import FittedTree, Rows

__all__ = ["Handover", "default_title", "handover_of"]

_BY_TARGET: dict[str, type[AmountHandover | ClassHandover]] = {"class": ClassHandover, "amount": AmountHandover}


def handover_of(fitted: FittedTree, title: str | None = None, test: Rows | None = None) -> Handover:
    """`test` is rows with their targets that the tree did not grow on."""
    return _BY_TARGET[fitted.target_kind](fitted, title, test)
