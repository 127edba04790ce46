"""Bringing the tree on screen up to date with the visitor's choices."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from id3app.host import needs
from id3app.host.admission import admitted
from id3app.state import first_tree, planning
from id3app.state.shown import PastRun, Shown
from id3app.state.visit import Visit
from id3core import DataError, Model
from id3core.evaluate.ranking import answering
from id3core.explain.conditions import rule_text
from id3core.explain.displaced import displaced_note
from id3core.progress import Progress
from id3core.run.parts import Parts
from id3core.run.plan import Plan
from id3core.run.running import Run, run_on, same_tree
from id3core.wording import amount, count

LONGEST_HISTORY = 50


def is_current(visit: Visit) -> bool:
    """Whether the run on screen is the one that the sidebar asks for."""
    shown = visit.shown
    if shown is None or shown.choices is None:
        return False
    return shown.choices.sources == visit.choices.sources and shown.asked == planning.plan_of(visit)


def answer_anew(visit: Visit) -> None:
    """A class of interest, a cut-off, costs and a settled doubt need no training, so even a large table follows."""
    if visit.work.dataset is None:
        _answer_with_saved_model(visit)
        return
    shown = visit.shown
    if not (shown and shown.run and shown.asked and shown.choices) or is_current(visit):
        return
    plan = planning.plan_of(visit)
    positive, cutoff = plan.settings.positive, plan.settings.cutoff
    settings = shown.asked.settings.but(positive=positive, cutoff=cutoff)
    asked = shown.asked.but(settings=settings, costs=plan.costs, known=plan.known)
    if shown.choices.sources != visit.choices.sources or asked != plan:
        return
    run = replace(shown.run, plan=shown.run.plan.but(costs=plan.costs)).with_answers(positive, cutoff)
    if run.plan.known != plan.known:
        run = run.with_known(plan.known)
    visit.work.shown = replace(shown, model=run.model, run=run, choices=visit.choices, asked=asked)
    visit.note_new_tree()
    if shown.is_grown_here:
        _update_history(visit, run)


def _answer_with_saved_model(visit: Visit) -> None:
    work, settings = visit.work, visit.settings
    if work.saved and (work.shown is None or work.shown.choices != visit.choices):
        fitted = answering(work.saved.fitted, settings.positive, settings.cutoff, visit.choices.plan.get("costs"))
        work.shown = Shown(visit.source.file.name, Model(fitted), choices=visit.choices)


def train_with_edit(visit: Visit, progress: Progress, node: int, column: str, **how: Any) -> None:
    """As `Visit.edit`, but at once. An edit that cannot hold raises its error, and changes nothing."""
    work = visit.work
    choices, earlier_edits = work.choices, list(work.earlier_edits)
    visit.edit(node, column, **how)
    try:
        train(visit, progress, edits_must_hold=True)
    except DataError:
        work.choices, work.earlier_edits, visit.train_now = choices, earlier_edits, False
        raise


def train(visit: Visit, progress: Progress, edits_must_hold: bool = False) -> None:
    work, plan, parts = visit.work, planning.plan_of(visit), planning.parts_of(visit)
    if imported := work.imported:
        _show_imported(visit, imported, plan, parts)
        return
    sources = zip(("table", "test", "validation"), visit.choices.sources, strict=True)
    files = {role: source.record for role, source in sources if source}
    grow = partial(run_on, files=files, progress=progress, chosen_by=first_tree.choosing_plan(visit))
    with admitted(needs.training(parts.train, planning.n_classes(visit), plan.settings)):
        run, why_unedited = _edited_if_possible(visit, plan, parts, grow, edits_must_hold)
    _update_history(visit, run)  # first, since scoring can refuse the test rows
    if work.shown:  # the notice and the selection were about the tree before
        visit.note_new_tree(_note_on_edit(work.shown, run))
        work.selected = 0
    work.shown = Shown(visit.source.file.name, run.model, run, visit.choices, plan, why_unedited)
    if saved := work.saved:
        visit.notice, work.saved = _comparison(run.model, saved), None


def _note_on_edit(before: Shown, run: Run) -> str:
    """Empty unless an edit by hand is all that has changed, and it has cost another split its place."""
    if before.run is None or not run.plan.settings.edits:
        return ""
    edited = before.run.plan.but(settings=before.run.plan.settings.but(edits=run.plan.settings.edits))
    return displaced_note(before.model.fitted, run.model.fitted) if edited == run.plan else ""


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


def _edited_if_possible(
    visit: Visit, plan: Plan, parts: Parts, grow: Callable[[Plan, Parts], Run], must_hold: bool
) -> tuple[Run, str]:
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
        if must_hold:
            raise
        why = str(error)
    return grow(plan.but(settings=plan.settings.but(edits=())), parts), why


def _update_history(visit: Visit, run: Run) -> None:
    history, model = visit.work.history, run.model
    if any(past.plan == run.plan and past.choices.sources == visit.choices.sources for past in history):
        return
    figures = {
        "Test": run.on_test.text(run.on_test.headline) if run.on_test else None,
        "Training": run.on_training.text(run.on_training.headline),
        "Nodes": model.n_nodes,
        "Leaves": model.n_leaves,
        "Measure": run.score.measure.capitalize(),
    }
    number = history[-1].number + 1 if history else 1
    history.append(PastRun(number, visit.choices, run.plan, figures))
    del history[:-LONGEST_HISTORY]


def _comparison(model: Model, saved: Model) -> str:
    if same_tree(model, saved):
        return "The saved run is back, with the same settings, test rows and tree."
    return (
        "The saved model's settings are back, but these rows give another tree, so they are not the rows that it was "
        "trained on. To use the saved tree on them, open the model again and score the file under Predict."
    )
