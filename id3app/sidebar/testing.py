"""Which rows the tree is tested on."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from id3app.controls import bound, choice, file_box, setting
from id3app.runs import TEST_METHODS
from id3app.sidebar.data import show_delimiter_and_limit
from id3app.sources import Source
from id3app.text import literal
from id3app.visit import Visit


def show(visit: Visit) -> None:
    def change(**changes: Any) -> None:
        visit.testing = replace(visit.testing, **changes)

    testing = visit.testing
    st.subheader("How to test")
    choice(
        "Test on",
        "test_method",
        TEST_METHODS,
        testing.method,
        lambda method: change(method=method),
        "A hold-out keeps the shares of the classes. A balanced split takes equal rows of each class, trains on three "
        "quarters and leaves the surplus out. The training rows flatter the tree.",
    )
    if testing.method == "holdout":
        bound(
            st.slider,
            "Share held out",
            "test_percent",
            testing.percent,
            lambda percent: change(percent=percent),
            min_value=5,
            max_value=50,
            format="%d%%",
            help="The tree never sees these rows while it grows.",
        )
    if testing.method == "file":
        hint = "It is read with the training table's columns and kinds."
        key = f"test upload {visit.uploads_cleared}"
        file_box("Test file", key, lambda file: change(source=Source(file) if file else None), hint)
        if source := testing.source:

            def option(name: str) -> Callable[[Any], None]:
                return lambda value: change(source=(own := visit.testing.source) and own.with_option(name, value))

            st.caption(f"Testing on {literal(source.file.name)}")
            show_delimiter_and_limit("test", source, option)
    hint = "The same seed always picks the same rows."
    setting(visit, st.number_input, "Seed", "seed", min_value=0, max_value=2**32 - 1, help=hint)
