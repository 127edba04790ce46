"""The method, the bins and the two prunings."""

import streamlit as st

from id3app.sidebar.titles import METHOD_LINES, TITLES
from id3app.state import first_tree, planning
from id3app.state.visit import Visit
from id3app.widgets import files, interest
from id3app.widgets.controls import setting, setting_choice, setting_number
from id3core.explain.settings_text import NAMES
from id3core.settings.switches import has_effect
from id3core.settings.targets import choices_for, suits
from id3core.tuning.first_tree import CONTROLS

# By the kind of target: a step for the price of a leaf, and what it means.
LEAF_PRICES = {
    "class": (0.5, "The training errors that a leaf must save. Higher gives a smaller tree."),
    "amount": (0.001, "The share of the root's squared error that a leaf must save. Higher gives a smaller tree."),
}


def show(visit: Visit) -> None:
    for part in (_show_method, _show_bins, _show_switches, _show_whether_chosen, _show_pruning_rules):
        with st.container():
            part(visit)


def show_tie_class(visit: Visit) -> None:
    if suits(visit.choices.kind, "tie_class"):
        setting_choice(visit, "A tie goes to", "tie_class", interest.class_titles(visit, "The first class in order"))


def _show_method(visit: Visit) -> None:
    names = NAMES["method"]
    methods = choices_for(visit.choices.kind, "method")
    hint = "\n\n".join(f"**{names[method]}**: {METHOD_LINES[method]}" for method in methods)
    how = {"options": methods, "format_func": names.get, "required": True, "width": "stretch"}
    setting(visit, st.segmented_control, "Method", "method", help=f"It sets the controls below.\n\n{hint}", **how)


def _show_bins(visit: Visit) -> None:
    if has_effect("bins", visit.settings) and planning.kinds_in_use(visit) - {"category"}:
        hint = "Numbers are cut into this many ranges before the tree grows. Type your own cuts under Data, in Bins."
        most = max(20, visit.settings.bins)
        setting(visit, st.slider, "Bins for each numeric column", "bins", min_value=2, max_value=most, help=hint)


def _show_switches(visit: Visit) -> None:
    hint = "Refuse a split that fails a test, while the tree grows."
    setting(visit, st.toggle, "Stop early (pre-prune)", "pre_prune", help=hint)
    hint = "Grow the tree, and then cut off the branches that do not pay for their leaves."
    setting(visit, st.toggle, "Cut back (post-prune)", "post_prune", help=hint)


def _show_whether_chosen(visit: Visit) -> None:
    if not first_tree.chosen_controls(visit):
        return
    is_all = visit.choices.own.keys().isdisjoint(CONTROLS[visit.settings.method])
    which = "These were" if is_all else "Those that you have not set were"
    with st.container(key="chosen", gap=None):
        st.caption(f"{which} chosen for this table, by trials on its training rows.")
        hint = "The method's own bins and pruning, as the library has them."
        st.button("Use the defaults", on_click=visit.use_usual_controls, type="tertiary", help=hint)


def _show_pruning_rules(visit: Visit) -> None:
    settings = visit.settings
    if not (settings.pre_prune or settings.post_prune or has_effect("significance", settings)):
        return
    is_awaited = "validation_source" in visit.work.awaited
    with st.expander("Pruning rules", expanded=is_awaited, key="pruning rules", type="compact"):
        for part in (_show_pre_pruning, _show_post_pruning, _show_validation):
            with st.container():
                part(visit)


def _show_pre_pruning(visit: Visit) -> None:
    if visit.settings.pre_prune:
        setting_choice(visit, "Pre-pruning rule", "pre_prune_rule", TITLES["pre_prune_rule"])
    if has_effect("significance", visit.settings):
        hint = "A split is kept only if its p-value is at most this. Lower gives a smaller tree."
        setting_number(visit, "Significance", "significance", 0.01, hint)


def _show_post_pruning(visit: Visit) -> None:
    if visit.settings.post_prune:
        setting_choice(visit, "Post-pruning rule", "prune_rule", TITLES["prune_rule"])
    if has_effect("confidence", visit.settings):
        setting_number(visit, "Confidence", "confidence", 0.05)
    if has_effect("leaf_price", visit.settings):
        step, hint = LEAF_PRICES[visit.choices.kind]
        setting_number(visit, "Price of a leaf", "leaf_price", step, hint)


def _show_validation(visit: Visit) -> None:
    if not visit.settings.needs_validation:
        return
    hint = "Rows that pruning counts its errors on. They are never reported as the test."
    if files.second_file(visit, "validation_source", "Validation table", hint) is None:
        st.caption("Without one, a third of the training rows is held back for pruning.")
    show_tie_class(visit)
