"""The other settings, folded away. One that does nothing at present is not shown."""

from typing import Any

import streamlit as st

from id3app.sidebar import growth
from id3app.sidebar.titles import TITLES
from id3app.state import planning
from id3app.state.visit import Visit
from id3app.widgets.controls import bound, choice, setting, setting_choice, setting_number
from id3app.widgets.text import literal
from id3core.explain.settings_text import NAMES
from id3core.settings import AUTO, HELP, Settings
from id3core.settings.targets import settings_for, suits

SPLITTING = {
    "criterion": ("Choose splits by", "How the columns are scored at each node."),
    "binning": ("Numbers", "How a numeric column becomes branches. Two-way cuts are often the most accurate."),
    "cut_at": ("Put a cut at", "Where a cut lies between two neighbouring values. Most textbooks take the midpoint."),
    "category_splits": ("Categories", "Groups keep a column with many values from shattering the tree."),
    "missing": ("Missing values", "Treat them as a value when a gap itself tells you something."),
}
MOST_CLASSES_TO_WEIGH = 12
# What the button at the end leaves alone, since it is set elsewhere.
SET_ELSEWHERE = {"method", "bins", "pre_prune", "post_prune", "seed", "edits"}
SET_ELSEWHERE |= {"pre_prune_rule", "prune_rule", "significance", "confidence", "leaf_price"}
SET_ELSEWHERE |= {"features", "exclude", "categorical", "cuts", "target_kind", "positive", "cutoff"}


def show(visit: Visit) -> None:
    with st.expander("More ways to grow", key="more ways", type="compact"):
        for part in (_show_splitting, _show_limits, _show_weights, _show_answers, _show_reset):
            with st.container():
                part(visit)


def _show_splitting(visit: Visit) -> None:
    kinds = planning.kinds_in_use(visit)
    has_numbers = bool(kinds - {"category"})
    is_of_use = {"binning": has_numbers, "cut_at": has_numbers, "category_splits": "category" in kinds}
    for name, (label, hint) in SPLITTING.items():
        if is_of_use.get(name, True):
            setting_choice(visit, label, name, TITLES[name], hint)
    hint = "Give every known value a leaf, even one with no rows, as textbooks and Weka do. Predictions stay the same."
    setting(visit, st.toggle, "Draw empty branches", "empty_branches", help=hint)


def _show_limits(visit: Visit) -> None:
    st.markdown("**Limits**")
    setting_number(visit, "Most leaves", "max_leaves", hint="The tree keeps its best splits, up to this many leaves.")
    if visit.settings.max_leaves is not None:
        hint = "Which splits fill the room that the limit leaves."
        setting_choice(visit, "Keep the splits", "leaf_choice", TITLES["leaf_choice"], hint)
        hint = "Grows the tree from this many of the best columns at the root, and one fewer at each level below."
        setting_number(visit, "Columns to try (lookahead)", "lookahead", hint=hint)
    setting_number(visit, "Greatest depth", "max_depth")
    hint = "Every branch of a split must get this many training rows. Left empty, it is a twentieth, and at most 50."
    setting_number(visit, "Fewest rows in a leaf", "min_leaf", hint=hint, empty="To suit the table")
    hint = "A node with fewer training rows is a leaf. Left empty, it is a tenth of the rows, and at most 100."
    setting_number(visit, "Fewest rows to split", "min_split", hint=hint, empty="To suit the table")
    setting_number(visit, "Fewest rows in two branches", "min_cases")
    setting_number(visit, "Least gain", "min_gain", 0.01)


def _show_weights(visit: Visit) -> None:
    def weigh_by(column: str | None) -> None:
        visit.change(weights=column, weight_kind=AUTO)

    st.markdown("**Weights**")
    kinds, target = planning.dataset_of(visit).kinds, planning.target_of(visit)
    numbers = {name: name for name, kind in kinds.items() if kind == "number" and name != target}
    titles = {None: "Every row counts once"} | numbers
    choice("Row weights", "weights", titles, visit.settings.weights, weigh_by, HELP["weights"])
    if visit.settings.weights:
        setting_choice(visit, "The weights are", "weight_kind", TITLES["weight_kind"])
    if suits(visit.choices.kind, "class_weight"):
        _show_class_weights(visit)


def _show_class_weights(visit: Visit) -> None:
    classes, current = visit.shown.model.classes if visit.shown else (), visit.settings.class_weight
    titles: dict[Any, str] = {None: "As their rows do", "balanced": "All the same (balanced)"}
    if isinstance(current, tuple):
        titles[current] = "By my own weights"
    elif 0 < len(classes) <= MOST_CLASSES_TO_WEIGH:
        titles[tuple((label, 1.0) for label in classes)] = "By my own weights"
    hint = "More weight on a rare class finds more of it, at some cost in accuracy."
    setting_choice(visit, "Classes count", "class_weight", titles, hint)
    if isinstance(current, tuple):
        for label, weight in (dict.fromkeys(classes[:MOST_CLASSES_TO_WEIGH], 1.0) | dict(current)).items():
            _show_class_weight(visit, label, weight)


def _show_class_weight(visit: Visit, label: Any, weight: float) -> None:
    def store(value: float) -> None:
        own = visit.settings.class_weight
        visit.change(class_weight=(dict(own) if isinstance(own, tuple) else {}) | {label: value})

    how = {"min_value": 0.001, "step": 1.0, "format": "%g"}
    bound(st.number_input, literal(f"Weight of {label}"), f"weight of {label!r}", weight, store, **how)


def _show_answers(visit: Visit) -> None:
    st.markdown("**Answers**")
    if not visit.settings.needs_validation:  # where it stands beside the validation table
        growth.show_tie_class(visit)
    if visit.settings.positive is not None or visit.settings.cutoff is not None:
        setting_number(visit, "Cut-off for the class of interest", "cutoff", 0.05, empty="The likeliest class wins")
    setting_number(visit, "Caution in small leaves (shrinkage)", "shrinkage", 5)
    hint = "Made-up rows, mixed from similar training rows and labelled by a forest, steady a small table's splits."
    setting_number(visit, "Extra rows", "extra_rows", 10_000, hint)
    if visit.settings.extra_rows and visit.choices.kind == "class":
        setting_choice(visit, "Label extra rows by", "extra_labels", TITLES["extra_labels"])


def _show_reset(visit: Visit) -> None:
    settings = visit.settings
    usual = vars(settings_for(visit.choices.kind, Settings(method=settings.method)))
    changed = [name for name, value in vars(settings).items() if value != usual[name]]
    changes = {name: usual[name] for name in changed if name not in SET_ELSEWHERE}
    label, hint = f"Back to plain {NAMES['method'][settings.method]}", "Put these settings back to the method's own."
    st.button(label, "back to plain", hint, visit.change, kwargs=changes, disabled=not changes)
