"""Taking the tree away."""

import streamlit as st

from id3app.controls import download
from id3app.runs import Run, Training
from id3app.text import errors_shown
from id3app.views import pictures
from id3app.views.headline import figures
from id3app.visit import Visit
from id3core.export.code.recipe import code_for_run
from id3core.export.report import to_html

DIALECTS = {None: "SQLite, DuckDB and PostgreSQL", "mysql": "MySQL", "spark": "Spark"}
MOST_PREVIEWED_NODES = 300


@st.fragment
def show(visit: Visit, run: Run) -> None:
    model = run.model
    left, right = st.columns(2, border=True)
    with left:
        st.subheader("Keep it or send it", anchor=False)
        download("Save the model", "model.json", model.to_json, type="primary")
        st.caption("Upload this file here another day to explore it and score new rows. It holds none of your rows.")
        download("Download the report", "report.html", lambda: _report(run))
        st.caption(
            "One page that opens offline, with the explorer, figures, rules and settings, and none of your rows."
        )
    with right:
        st.subheader("A picture", anchor=False)
        pictures.show_options(visit, run)
    with st.container(border=True), errors_shown():
        st.subheader("Code", anchor=False)
        _show_code(run)
    if visit.sample:
        st.caption("To share this sample with its seed and settings, copy the address from your browser.")


def _report(run: Run) -> str:
    numbers = {name: value for name, value, _ in figures(run)}
    return to_html(run.model, figures=numbers, rules=run.model.rules(run.test_rows).drop(columns="nodes"))


def _show_code(run: Run) -> None:
    model = run.model
    kinds = ["SQL", "Python", "Text", *["This run"] * bool(run.training)]
    kind = st.segmented_control("Code", kinds, default="SQL", required=True, key="code", label_visibility="collapsed")
    if kind == "This run" and run.training:
        st.caption("These lines reproduce the tree on screen with the library.")
        st.code(_recipe(run.training), "python")
        return
    if kind == "SQL":
        with st.container(horizontal=True):
            name = st.text_input("Table name", "my_table", key="sql table", persist_state="session", width=260)
            title = st.selectbox("Database", DIALECTS.values(), key="dialect", persist_state="session", width=300)
        dialect = next(dialect for dialect, own in DIALECTS.items() if own == title)
        file, language, write = "tree.sql", "sql", lambda: model.to_sql(name.strip() or "my_table", dialect)
    elif kind == "Python":
        file, language, write = "tree.py", "python", model.to_python
    else:
        file, language, write = "tree.txt", "text", model.to_text
    download(f"Download {file}", file, write)
    if model.n_nodes <= MOST_PREVIEWED_NODES:
        st.code(write(), language, height=320)


def _recipe(training: Training) -> str:
    return code_for_run(training.settled, training.files)
