"""Bringing the tree on screen up to date with the visitor's choices."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from hashlib import sha256
from typing import Any

import numpy as np

from id3app.host import needs
from id3app.host.admission import admitted
from id3app.state import planning
from id3app.state.choices import ID3_CONTROLS
from id3app.state.shown import PastRun, Shown
from id3app.state.visit import Visit
from id3app.widgets.interest import rarer_of
from id3core import DataError, Model, Settings
from id3core.evaluate.ranking import answering
from id3core.explain.conditions import rule_text
from id3core.progress import Progress
from id3core.run.parts import Parts
from id3core.run.plan import FEWEST_TO_HOLD_OUT, Plan
from id3core.run.running import Run, run_on, same_tree
from id3core.tuning.first_tree import first_settings
from id3core.wording import amount, count

LONGEST_HISTORY = 50


def is_current(visit: Visit) -> bool:
    """Whether the run on screen is the one that the sidebar asks for."""
    shown = visit.shown
    if shown is None or shown.choices is None:
        return False
    return shown.choices.sources == visit.choices.sources and shown.asked == planning.plan_of(visit)


def answer_anew(visit: Visit) -> None:
    """A class of interest, a cut-off or costs need no training, so a large table or a saved model follows at once."""
    if visit.work.dataset is None:
        _answer_with_saved_model(visit)
        return
    shown = visit.shown
    if not (shown and shown.run and shown.asked and shown.choices) or is_current(visit):
        return
    plan = planning.plan_of(visit)
    positive, cutoff = plan.settings.positive, plan.settings.cutoff
    asked = shown.asked.but(settings=shown.asked.settings.but(positive=positive, cutoff=cutoff), costs=plan.costs)
    if shown.choices.sources == visit.choices.sources and asked == plan:
        run = replace(shown.run, plan=shown.run.plan.but(costs=plan.costs)).with_answers(positive, cutoff)
        visit.work.shown = replace(shown, model=run.model, run=run, choices=visit.choices, asked=asked)
        visit.notice = ""
        _update_history(visit, run)


def _answer_with_saved_model(visit: Visit) -> None:
    work, settings = visit.work, visit.settings
    if work.saved and (work.shown is None or work.shown.choices != visit.choices):
        fitted = answering(work.saved.fitted, settings.positive, settings.cutoff, visit.choices.plan.get("costs"))
        work.shown = Shown(visit.source.file.name, Model(fitted), choices=visit.choices)


def needs_first_settings(visit: Visit) -> bool:
    choices, n_rows = visit.choices, len(planning.dataset_of(visit).table)
    is_wanted = choices.chosen_on is not None and n_rows >= FEWEST_TO_HOLD_OUT and choices.settings.method == "id3"
    return is_wanted and choices.chosen_on != _training_rows_digest(visit)


def choose_first_settings(visit: Visit, progress: Progress) -> None:
    """ID3's bins and prunings that validate best on the training rows, and the rarer of two classes as the one to find.

    They are chosen again when those rows change, or a row that is tested on could have had a say.
    """
    plan, rows = planning.plan_of(visit), planning.parts_of(visit).train
    given: dict[str, Any] = {}
    # A host may have room for one tree and not for a search. Any other error comes again in training.
    with suppress(DataError), admitted(needs.first_settings(rows, planning.n_classes(visit), plan.settings)):
        given = _best_id3_controls(visit, plan, progress)
    sizes = rows[plan.target].value_counts().loc[lambda sizes: sizes > 0].sort_index()
    if len(sizes) == 2:
        given["positive"] = Settings(positive=rarer_of(sizes.index.tolist(), sizes.to_numpy())).positive
    visit.choose(given=given, chosen_on=_training_rows_digest(visit))


def _best_id3_controls(visit: Visit, plan: Plan, progress: Progress) -> dict[str, Any]:
    parts, own = planning.parts_of(visit), visit.choices.own
    unchosen = {name: getattr(Settings, name) for name in ID3_CONTROLS if name not in own}
    if not unchosen:
        return {}
    start = plan.settings.but(**unchosen, edits=(), positive=None, cutoff=None)
    best = first_settings(parts.train, plan.target, start, own, parts.validation, progress)
    return {name: getattr(best, name) for name in unchosen}


def train(visit: Visit, progress: Progress) -> None:
    work, plan, parts = visit.work, planning.plan_of(visit), planning.parts_of(visit)
    if imported := work.imported:
        _show_imported(visit, imported, plan, parts)
        return
    files = dict(zip(("table", "test", "validation"), visit.choices.sources, strict=True))
    grow = partial(run_on, files={role: own.record for role, own in files.items() if own}, progress=progress)
    with admitted(needs.training(parts.train, planning.n_classes(visit), plan.settings)):
        run, why_unedited = _edited_if_possible(visit, plan, parts, grow)
    _update_history(visit, run)  # first, since scoring can refuse the test rows
    if work.shown:  # the notice and the selection were about the tree before
        visit.notice, work.selected = "", 0
    work.shown = Shown(visit.source.file.name, run.model, run, visit.choices, plan, why_unedited)
    if saved := work.saved:
        visit.notice, work.saved = _comparison(run.model, saved), None


def _show_imported(visit: Visit, model: Model, plan: Plan, parts: Parts) -> None:
    fitted = answering(model.fitted, plan.settings.positive, plan.settings.cutoff, plan.costs)
    run = Run(plan, parts, Model(fitted), seconds=0.0)
    own_rows, table_rows = fitted.tree.stats.totals[0], run.on_training.n
    if visit.shown is None and not np.isclose(own_rows, table_rows):
        visit.notice = (
            f"The tree counts {count(own_rows, 'training row')}, and this table has {amount(table_rows)}. "
            "If these are rows that it never saw, open its training table, and add these as the test file."
        )
    visit.work.shown = Shown(visit.source.file.name, run.model, run, visit.choices, plan)


def _training_rows_digest(visit: Visit) -> str:
    plan, source = planning.plan_of(visit), visit.source
    rows = (source.file.identity, source.options, plan.rows_key, planning.left_out(visit), plan.settings.weights)
    return sha256(repr(rows).encode()).hexdigest()[:16]


def _edited_if_possible(visit: Visit, plan: Plan, parts: Parts, grow: Callable[[Plan, Parts], Run]) -> tuple[Run, str]:
    """An edit names its node by branch numbers, which lead elsewhere once the splits above it have changed."""
    if not plan.settings.edits:
        return grow(plan, parts), ""
    try:
        run = grow(plan, parts)
        model = run.model
        nodes = [model.fitted.tree.follow(wish.path) for wish in plan.settings.wishes]
        rules = ["" if node is None else rule_text(model.fitted, node) for node in nodes]
        if visit.work.edited_nodes.setdefault(plan.settings.edits, rules) == rules:
            return run, ""
        why = "With these settings the tree has other splits above the edited nodes."
    except DataError as error:
        why = str(error)
    return grow(plan.but(settings=plan.settings.but(edits=())), parts), why


def _update_history(visit: Visit, run: Run) -> None:
    history, model = visit.work.history, run.model
    if any(past.plan == run.plan and past.choices.sources == visit.choices.sources for past in history):
        return
    figures = {
        "Test": run.on_test.accuracy if run.on_test else None,
        "Training": run.on_training.accuracy,
        "Nodes": model.n_nodes,
        "Leaves": model.n_leaves,
    }
    history.append(PastRun(history[-1].number + 1 if history else 1, visit.choices, run.plan, figures))
    del history[:-LONGEST_HISTORY]


def _comparison(model: Model, saved: Model) -> str:
    if same_tree(model, saved):
        return "The saved run is back, with the same settings, test rows and tree."
    return (
        "The saved model's settings are back, but these rows give another tree, so they are not the rows that it was "
        "trained on. To use the saved tree on them, open the model again and score the file under Predict."
    )
