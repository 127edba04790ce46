"""Controls that pick one of the tree's classes."""

from typing import Any

from id3app.controls import choice
from id3app.runs import Run
from id3app.visit import Visit
from id3core.evaluate import ranking

HINT = "The class that you want to find. The tree, the rules and scored files then show its rate."


def class_of_interest(visit: Visit, run: Run) -> Any:
    """For a view that needs one. Until a class is chosen, it suggests the rarest."""
    current = ranking.class_of_interest(run.model)
    titles = {label: str(label) for label in run.model.classes}
    key = visit.key("class of interest")
    choice("Class of interest", key, titles, current, lambda label: visit.change(positive=label), HINT, width=260)
    return current


def optional_class_of_interest(visit: Visit) -> None:
    def store(label: Any) -> None:
        visit.change(positive=label, **({"cutoff": None} if label is None else {}))

    titles = class_titles(visit, "None")
    if visit.run and len(visit.run.model.classes) == 2:
        model = visit.run.model
        rarer = model.classes[1 - int(model.tree.counts[0][::-1].argmin())]
        titles[rarer] += " (suggested: the rarer)"
    choice("Class of interest", "positive", titles, visit.settings.positive, store, HINT)


def class_titles(visit: Visit, none: str) -> dict[Any, str]:
    classes = visit.run.model.classes if visit.run else ()
    titles: dict[Any, str] = {label: str(label) for label in classes}
    return {None: f"({none})" if none in titles.values() else none} | titles
