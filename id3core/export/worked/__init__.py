"""The working as HTML: one node's for the screen, and a whole worked solution to print."""

from id3core.export.worked.markup import STYLE
from id3core.export.worked.node import node_html
from id3core.export.worked.pruning import validation_totals
from id3core.export.worked.solution import worked_solution

__all__ = ["STYLE", "node_html", "validation_totals", "worked_solution"]
