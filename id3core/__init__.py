"""Grow an ID3 decision tree, see its working, and take it away."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from id3core.errors import DataError, DataWarning
from id3core.settings import Settings

if TYPE_CHECKING:
    from id3core.data.read import read_table
    from id3core.evaluate.cross_validation import cross_validate
    from id3core.evaluate.metrics import score
    from id3core.evaluate.plan import Plan
    from id3core.evaluate.splits import balanced_split, holdout
    from id3core.explain.working import Workings
    from id3core.model import Model, load, train
    from id3core.run import run_plan
    from id3core.tuning import tune

__all__ = [
    "DataError",
    "DataWarning",
    "Model",
    "Plan",
    "Settings",
    "Workings",
    "balanced_split",
    "cross_validate",
    "holdout",
    "load",
    "read_table",
    "run_plan",
    "score",
    "train",
    "tune",
]

# Imported on first use, so that `id3 --help` and the picture worker start without pandas.
_MODULE_OF = {
    "Model": "model",
    "Plan": "evaluate.plan",
    "Workings": "explain.working",
    "balanced_split": "evaluate.splits",
    "cross_validate": "evaluate.cross_validation",
    "holdout": "evaluate.splits",
    "load": "model",
    "read_table": "data.read",
    "run_plan": "run",
    "score": "evaluate.metrics",
    "train": "model",
    "tune": "tuning",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'id3core' has no attribute {name!r}")
    return getattr(import_module(f"id3core.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
