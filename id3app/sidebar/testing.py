"""Which rows the tree is tested on."""

import streamlit as st

from id3app.state import planning
from id3app.state.choices import PERCENTS, WAYS_TO_TEST
from id3app.state.visit import Visit
from id3app.views import new_rows
from id3app.widgets import files
from id3app.widgets.controls import bound, choice, setting_number


def show(visit: Visit) -> None:
    way = planning.plan_of(visit).way_to_test(len(planning.dataset_of(visit).table))
    hint = (
        "Rows that are held out are chosen to be like the new rows. A balanced split takes equally many rows of each "
        "class, and trains on three quarters of them. The training rows flatter the tree."
    )
    ways = {name: title for name, title in WAYS_TO_TEST.items() if name != "balanced" or visit.choices.kind == "class"}
    choice("Test on", "test_method", ways, way, lambda way: visit.set_plan(test=way), hint)
    if way == "holdout":
        bound(
            st.slider,
            "Share held out",
            "test_percent",
            round(100 * planning.plan_of(visit).test_share),
            lambda percent: visit.set_plan(test_share=percent / 100),
            min_value=PERCENTS[0],
            max_value=PERCENTS[-1],
            format="%d%%",
            help="The tree never sees these rows while it grows.",
        )
    if way == "file":
        files.second_file(visit, "test_source", "Test file", "It is read with the training table's columns and kinds.")
    if way != "training":
        new_rows.show_question(visit, "sidebar")
    new_rows.show_known(visit)
    setting_number(visit, "Shuffle (seed)", "seed", hint="The same seed always picks the same rows.")
