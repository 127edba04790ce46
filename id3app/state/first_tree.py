"""An upload's first settings: the method's own controls that validate best on its training rows.

They are chosen again when those rows change, or a row that is tested on could have had a say.
"""

from contextlib import suppress
from hashlib import sha256
from typing import Any

from id3app.host import needs
from id3app.host.admission import admitted
from id3app.state import planning
from id3app.state.visit import Visit
from id3app.widgets.interest import rarer_of
from id3core import DataError, Settings
from id3core.progress import Progress
from id3core.run.plan import FEWEST_TO_HOLD_OUT, FIRST, Plan
from id3core.run.running import chosen_settings
from id3core.tuning import ways
from id3core.tuning.first_tree import CONTROLS


def is_due(visit: Visit) -> bool:
    chosen_on, n_rows = visit.choices.chosen_on, len(planning.dataset_of(visit).table)
    return chosen_on is not None and n_rows >= FEWEST_TO_HOLD_OUT and chosen_on != _digest(visit)


def choose(visit: Visit, progress: Progress) -> None:
    visit.choose(given={}, chosen_on="")  # so that the last choice has no say in this one
    digest, found = _digest(visit), visit.work.first_settings
    if digest not in found:
        found[digest] = _best_controls(visit, progress) | _class_of_interest(visit)
    visit.choose(given=found[digest], chosen_on=digest)


def chosen_controls(visit: Visit) -> list[str]:
    """The controls whose present values were chosen for the table."""
    choices, method = visit.choices, visit.settings.method
    if not choices.chosen_on or choices.given.get("method") != method:
        return []
    return [name for name in CONTROLS[method] if name in choices.given and name not in choices.own]


def choosing_plan(visit: Visit) -> Plan | None:
    """The plan that chooses the present settings, unless the visitor has changed how the tree grows."""
    is_as_chosen = chosen_controls(visit) and visit.choices.own.keys() <= {"method", "positive", "cutoff", "seed"}
    return _plan(visit) if is_as_chosen else None


def why_left_out(visit: Visit) -> dict[str, str]:
    """The reason for each column that validated worse than going without it."""
    names = visit.choices.given.get("exclude", ()) if visit.choices.chosen_on else ()
    if not (names and visit.shown and visit.shown.run) or visit.stale:
        return {}
    return ways.why_left_out(visit.shown.run.parts.train, names)


def _plan(visit: Visit) -> Plan:
    plan, keep = planning.plan_of(visit), set(visit.choices.own)
    if visit.choices.left_out is not None:
        keep.add("exclude")
    return plan.but(settings=plan.settings.but(edits=()), tune=FIRST, keep=keep)


def _best_controls(visit: Visit, progress: Progress) -> dict[str, Any]:
    plan, parts = _plan(visit), planning.parts_of(visit)
    method = plan.settings.method
    unchosen = [name for name in CONTROLS[method] if name not in plan.keep]
    if not unchosen:
        return {}
    # A host may have room for one tree and not for a search. Any other error comes again in training.
    with suppress(DataError), admitted(needs.first_settings(parts.train, planning.n_classes(visit), plan.settings)):
        best = chosen_settings(plan, parts, progress)
        given = {name: getattr(best, name) for name in ("method", *unchosen)}
        left_out = tuple(name for name in best.exclude if name not in plan.settings.exclude)
        return given | ({"exclude": left_out} if left_out else {})
    return {}


def _class_of_interest(visit: Visit) -> dict[str, Any]:
    """The rarer of two classes."""
    if visit.choices.kind != "class":
        return {}
    sizes = planning.parts_of(visit).train[planning.target_of(visit)].value_counts()
    sizes = sizes[sizes > 0].sort_index()
    if len(sizes) != 2:
        return {}
    return {"positive": Settings(positive=rarer_of(sizes.index.tolist(), sizes.to_numpy())).positive}


def _digest(visit: Visit) -> str:
    """Of all that decides the training rows and their columns, and of the method."""
    plan, source = planning.plan_of(visit), visit.source
    rows = (source.file.identity, source.options, plan.rows_key, visit.choices.left_out)
    return sha256(repr((rows, plan.settings.method)).encode()).hexdigest()[:16]
