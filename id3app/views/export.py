"""Taking the tree away, arranged by what it is wanted for."""

from typing import Any

import streamlit as st

from id3app.state.choices import LONGEST_WORDS
from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.views import pictures, rewording, run_code, top_rows
from id3app.widgets.controls import bound, download, fragment, view_switch
from id3app.widgets.interest import class_of_interest
from id3app.widgets.text import errors_shown, literal
from id3core.export.code.sql import sql_limits
from id3core.export.handover import default_title
from id3core.export.report import to_html
from id3core.export.summary_workbook import summary_workbook

DIALECTS = {"SQLite, DuckDB and PostgreSQL": None, "PostgreSQL only": "postgres", "MySQL": "mysql", "Spark": "spark"}
MOST_PREVIEWED_NODES = 300
TOP_ROWS = {"class": "likeliest", "amount": "highest"}


@fragment
def show(visit: Visit, shown: Shown) -> None:
    left, right = st.columns(2, border=True)
    with left:
        st.subheader("Hand it over", anchor=False)
        _show_handover(visit, shown)
    with right:
        st.subheader("Put it on a slide", anchor=False)
        pictures.show_options(visit, shown)
    with st.container(border=True), errors_shown():
        st.subheader("List who comes first", anchor=False)
        _show_list(shown)
    with st.container(border=True):
        st.subheader("Come back to it", anchor=False)
        _show_keeping(visit, shown)
    with st.container(border=True), errors_shown():
        st.subheader("Use it in a database or a program", anchor=False)
        _show_code(shown)


def _show_handover(visit: Visit, shown: Shown) -> None:
    model, test, title = shown.model, shown.test_rows, visit.choices.title
    with st.container(horizontal=True):
        how = {"placeholder": default_title(model.fitted), "max_chars": LONGEST_WORDS}
        bound(st.text_input, "Title", visit.key("title"), title, lambda text: visit.choose(title=text), **how)
        class_of_interest(visit, shown)
    contents: dict[str, Any] = {"title": title, "test": test, "questions": rewording.show(visit, model)}
    with st.container(horizontal=True):
        download("Download the report", "report.html", lambda: to_html(model.fitted, **contents), type="primary")
        download("Download the workbook", "tree.xlsx", lambda: summary_workbook(model.fitted, **contents))
    st.caption(
        "Both have the findings in plain sentences, the segments, the tree and its rules, and none of your rows. "
        "Whoever gets one can ask the tree about a case. The report opens offline and prints to PDF."
    )


def _show_list(shown: Shown) -> None:
    if shown.run:
        # Only when open, since it puts the whole table in order.
        opened = st.expander(
            f"The {TOP_ROWS[shown.model.fitted.target_kind]} rows of this table",
            key="likeliest rows",
            on_change="rerun",
        )
        if opened.open:
            with opened:
                top_rows.show_for_run(shown.run, None)
    st.caption("To score and rank the rows of another file, use the Predict tab.")


def _show_keeping(visit: Visit, shown: Shown) -> None:
    with st.container(horizontal=True):
        download("Save the model", "model.json", shown.model.to_json)
        if shown.is_grown_here:
            run_code.show_download(shown)
    link = " To share this sample with its settings, copy the address from your browser." if visit.sample else ""
    st.caption(
        "Upload the model here another day to score new rows, or add its table to carry on where you left off. "
        f"It holds none of your rows.{link}"
    )
    if shown.is_grown_here:
        with st.expander("The code for this run", key="code for this run"):
            run_code.show(shown)


def _show_code(shown: Shown) -> None:
    model = shown.model
    kind = view_switch("Code", ["SQL", "Python", "Text"], "code")
    if kind == "SQL":
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.text_input("Table name", "my_table", key="sql table", persist_state="session", width=260)
            database = st.selectbox("Database", DIALECTS, key="dialect", persist_state="session", width=300)
            details = st.checkbox("Add probabilities and rule numbers", key="sql details", persist_state="session")
        for limit in sql_limits(model.fitted):
            st.warning(literal(limit), icon=":material/warning:")
        table, dialect = name.strip() or "my_table", DIALECTS[database]
        file, language, write = "tree.sql", "sql", lambda: model.to_sql(table, dialect, details)
    elif kind == "Python":
        file, language, write = "tree.py", "python", model.to_python
    else:
        file, language, write = "tree.txt", "text", model.to_text
    download(f"Download {file}", file, write)
    if model.n_nodes <= MOST_PREVIEWED_NODES:
        st.code(write(), language, height=320)
