"""Controls that pick one of the tree's classes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.widgets.controls import choice
from id3core.evaluate import ranking
from id3core.settings.targets import suits

HINT = "The class that you want to find. The tree, the rules and scored files then show its rate."


def class_of_interest(visit: Visit, shown: Shown) -> Any:
    """For a view that needs one. Until a class is chosen, it suggests the rarest. An amount has none."""
    if not suits(shown.model.fitted.target_kind, "positive"):
        return None
    current = ranking.class_of_interest(shown.model.fitted)
    titles = {label: str(label) for label in shown.model.classes}
    choice("Class of interest", visit.key("interest"), titles, current, visit.look_for, HINT, width=260)
    return current


def optional_class_of_interest(visit: Visit) -> None:
    if not suits(visit.choices.kind, "positive"):
        return
    titles = class_titles(visit, "None")
    if visit.shown and len(visit.shown.model.classes) == 2:
        fitted = visit.shown.model.fitted
        titles[rarer_of(fitted.classes, fitted.tree.counts[0])] += " (suggested: the rarer)"
    choice("Class of interest", "positive", titles, visit.settings.positive, visit.look_for, HINT)


def rarer_of(classes: Sequence[Any], sizes: np.ndarray) -> Any:
    """Of two equals it is the second, as Yes follows No."""
    return classes[int(sizes[1] <= sizes[0])]


def class_titles(visit: Visit, none: str) -> dict[Any, str]:
    classes = visit.shown.model.classes if visit.shown else ()
    titles: dict[Any, str] = {label: str(label) for label in classes}
    return {None: f"({none})" if none in titles.values() else none} | titles
