"""Bins and pruning in front, and the other ways to grow folded away."""

from typing import Any

import streamlit as st

from id3app.controls import setting, setting_choice
from id3app.visit import Visit
from id3core import Settings
from id3core.wording import count

TITLES: dict[str, dict[Any, str]] = {
    "binning": {
        "equal-count": "Bins of equal count",
        "equal-width": "Bins of equal width",
        "mdl": "Bins chosen by the classes (MDL)",
        "threshold": "A two-way cut at each node",
    },
    "prune_rule": {
        "pessimistic": "Pessimistic",
        "error-based": "Error-based (C4.5)",
        "reduced-error": "Reduced-error",
        "cost-complexity": "Cost-complexity (CART)",
    },
    "criterion": {"gain": "Information gain", "gain-ratio": "Gain ratio", "gini": "Gini impurity"},
    "category_splits": {"each": "A branch for each value", "groups": "Two groups of values"},
    "missing": {"fill": "Fill with the mean or mode", "branch": "Treat as a value"},
    "class_weight": {None: "Every row counts the same", "balanced": "Every class counts the same"},
}
CHOICES = {
    "binning": ("Numbers", "How a numeric column becomes branches. Two-way cuts are often the most accurate."),
    "category_splits": ("Categories", "Two groups keep a column with many values from shattering the tree."),
    "criterion": ("Choose splits by", "Gain ratio holds back columns that win only by having many values."),
    "missing": ("Missing values", "Treat them as a value when a gap itself tells you something."),
    "prune_rule": ("Post-pruning rule", "What a leaf is charged when deciding whether a split is worth keeping."),
    "class_weight": ("Rare classes", "Counting classes the same finds more of a rare class, at some cost in accuracy."),
}
LIMITS = {
    "max_leaves": ("Most leaves", 1, "Keeps the splits that gain most, up to this many leaves."),
    "max_depth": ("Greatest depth", 0, "The most questions on the way to an answer."),
}
BASIC = {"bins", "pre_prune", "significance", "post_prune", "seed", "cuts"}


def show(visit: Visit) -> None:
    settings = visit.settings
    st.subheader("Bins")
    counted = settings.binning in ("equal-count", "equal-width")
    setting(
        visit,
        st.slider,
        "Bins for each numeric column",
        "bins",
        min_value=2,
        max_value=max(20, settings.bins),
        disabled=not counted,
        help="Numbers are cut into this many ranges before the tree grows. Type your own cuts in the Bins tab.",
    )
    if not counted:
        st.caption(f"Not used now. Numbers: {TITLES['binning'][settings.binning]}.")

    st.subheader("Pruning")
    hint = "Stop growing where a split could be chance, by the chi-squared test."
    setting(visit, st.toggle, "Pre-prune (chi-squared)", "pre_prune", help=hint)
    if settings.pre_prune:
        hint = "A split is kept only if its p-value is at most this. Lower gives a smaller tree."
        _fraction(visit, "Significance", "significance", 0.0, 1.0, 0.01, hint)
    hint = "Grow the tree, then cut off the branches that do not pay for their leaves."
    setting(visit, st.toggle, f"Post-prune ({settings.prune_rule})", "post_prune", help=hint)
    with st.expander("More ways to grow"):
        _show_more(visit)


def _fraction(visit: Visit, label: str, name: str, low: float, high: float | None, step: float, help: str) -> None:
    setting(visit, st.number_input, label, name, min_value=low, max_value=high, step=step, format="%g", help=help)


def _show_more(visit: Visit) -> None:
    settings = visit.settings
    for name, (label, hint) in CHOICES.items():
        setting_choice(visit, label, name, TITLES[name], hint)
        if name == "prune_rule" and settings.prune_rule == "error-based":
            _fraction(visit, "Confidence", "confidence", 1e-9, 0.5, 0.01, "Lower prunes harder.")
        if name == "prune_rule" and settings.prune_rule == "cost-complexity":
            hint = "A leaf must save more than this many errors to be kept."
            _fraction(visit, "Price of a leaf", "leaf_price", 0.0, None, 0.5, hint)
    for name, (label, least, hint) in LIMITS.items():
        setting(visit, st.number_input, label, name, min_value=least, value=None, placeholder="No limit", help=hint)
    hint = "A column can split a node only if every branch gets this many training rows."
    setting(visit, st.number_input, "Fewest rows in a leaf", "min_leaf", min_value=1, help=hint)
    hint = (
        "Made-up rows, mixed from similar training rows and labelled by a forest, steady the splits of a small table."
    )
    setting(visit, st.number_input, "Extra rows", "extra_rows", min_value=0, max_value=10**6, step=10_000, help=hint)
    hint = "Give every known value a leaf, even one with no rows, as textbooks and Weka do. Predictions stay the same."
    setting(visit, st.toggle, "Draw empty branches", "empty_branches", help=hint)
    advanced = {name: getattr(Settings, name) for name in settings.changed() if name not in BASIC}
    hint = "Put everything in this section back to its default."
    st.button("Back to plain ID3", on_click=lambda: visit.change(**advanced), disabled=not advanced, help=hint)


def describe(changes: dict[str, Any]) -> str:
    """Settings as they would be typed, and a count of the edits by hand."""
    parts = [
        f"{count(len(value), 'edit')} by hand" if name == "edits" else f"{name}={value!r}"
        for name, value in changes.items()
    ]
    return ", ".join(parts) or "the defaults"
