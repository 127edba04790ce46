"""Grow an ID3 decision tree, see its working, and take it away."""

from id3core.errors import DataError
from id3core.model import Model, train
from id3core.settings import Settings

__all__ = ["DataError", "Model", "Settings", "train"]
