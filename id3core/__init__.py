"""Grow a decision tree, see its working, and take it away.

Start with `read_table`, `holdout` and `train`, or let `tune` choose the settings. `score` says how well a model does.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from id3core.errors import DataError, DataWarning
from id3core.settings import Settings

if TYPE_CHECKING:
    from id3core.data.read import read as read
    from id3core.data.read import read_table as read_table
    from id3core.data.target_bins import bin_target as bin_target
    from id3core.evaluate.cross_validation import cross_validate as cross_validate
    from id3core.evaluate.metrics import score as score
    from id3core.evaluate.splits import balanced_split as balanced_split
    from id3core.evaluate.splits import holdout as holdout
    from id3core.evaluate.stability import stability as stability
    from id3core.evaluate.sweeps import compare_pruning as compare_pruning
    from id3core.evaluate.sweeps import sweep_bins as sweep_bins
    from id3core.evaluate.sweeps import sweep_size as sweep_size
    from id3core.evaluate.tuning import search_settings as search_settings
    from id3core.explain.prediction import Prediction as Prediction
    from id3core.explain.working import Workings as Workings
    from id3core.export.rules import notes as notes
    from id3core.export.spreadsheet import to_csv as to_csv
    from id3core.export.workbook import to_xlsx as to_xlsx
    from id3core.export.worked import worked_solution as worked_solution
    from id3core.imported import from_sklearn as from_sklearn
    from id3core.model import Model as Model
    from id3core.model import load as load
    from id3core.model import train as train
    from id3core.run.plan import Plan as Plan
    from id3core.run.running import Run as Run
    from id3core.run.running import run_plan as run_plan
    from id3core.sklearn import ID3Classifier as ID3Classifier
    from id3core.sklearn import ID3Regressor as ID3Regressor
    from id3core.teach.class_set import class_set as class_set
    from id3core.teach.exercise import Exercise as Exercise
    from id3core.teach.making import make_exercises as make_exercises
    from id3core.teach.practice import Practice as Practice
    from id3core.tuning.tune import tune as tune

__version__ = "0.3.0"

# Imported on first use, so that `id3 --help` and the picture worker start without pandas.
_NAMES_IN = {
    "data.read": ["read", "read_table"],
    "data.target_bins": ["bin_target"],
    "evaluate.cross_validation": ["cross_validate"],
    "evaluate.metrics": ["score"],
    "run.plan": ["Plan"],
    "evaluate.splits": ["balanced_split", "holdout"],
    "evaluate.stability": ["stability"],
    "evaluate.sweeps": ["compare_pruning", "sweep_bins", "sweep_size"],
    "evaluate.tuning": ["search_settings"],
    "explain.prediction": ["Prediction"],
    "explain.working": ["Workings"],
    "export.rules": ["notes"],
    "export.spreadsheet": ["to_csv"],
    "export.workbook": ["to_xlsx"],
    "export.worked": ["worked_solution"],
    "imported": ["from_sklearn"],
    "model": ["Model", "load", "train"],
    "run.running": ["Run", "run_plan"],
    "sklearn": ["ID3Classifier", "ID3Regressor"],
    "teach.class_set": ["class_set"],
    "teach.exercise": ["Exercise"],
    "teach.making": ["make_exercises"],
    "teach.practice": ["Practice"],
    "tuning.tune": ["tune"],
}
_MODULE_OF = {name: module for module, names in _NAMES_IN.items() for name in names}

__all__ = ["DataError", "DataWarning", "Settings", "__version__"]
__all__ += [name for name, module in _MODULE_OF.items() if module != "sklearn"]  # scikit-learn may not be installed


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'id3core' has no attribute {name!r}")
    return getattr(import_module(f"id3core.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
