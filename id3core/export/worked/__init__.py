"""The working as HTML: one node's for the screen, and a whole worked solution to print."""

from id3core.export.worked.markup import STYLE
from id3core.export.worked.node import node_html
from id3core.export.worked.solution import whole_tree_text, worked_solution

__all__ = ["STYLE", "node_html", "whole_tree_text", "worked_solution"]
