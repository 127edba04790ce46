"""The controls that say what kind of exercise is wanted. A student's and a teacher's are the same."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from id3app import top_bar
from id3app.host import needs
from id3app.host.admission import admitted
from id3app.state import opening, planning
from id3app.state.visit import Visit
from id3app.widgets.controls import bound, file_box, paste_box, progress_bar
from id3app.widgets.text import literal
from id3core import DataError, Settings
from id3core.data.examples import target_kind_of
from id3core.teach.exercise import Exercise
from id3core.teach.invented import N_COLUMNS
from id3core.teach.making import FEWEST_ROWS, MOST_ROWS, make_exercises
from id3core.teach.methods import METHODS
from id3core.wording import count

INVENTED, OWN = "An invented table", "My own table"
KEPT: dict[str, Any] = {"persist_state": "session"}


@dataclass(frozen=True)
class Request:
    method: str
    is_own: bool  # whether the rows come from the open table
    rows: int | None = None
    numeric: int | None = None
    gaps: bool = False

    def exercises(self, visit: Visit, n: int, seed: int) -> list[Exercise]:
        options: dict[str, Any] = {"method": self.method, "rows": self.rows, "numeric": self.numeric, "gaps": self.gaps}
        with progress_bar("Making exercises") as progress:
            if not self.is_own:
                return make_exercises(n, seed=seed, progress=progress, **options)
            table, target = own_table(visit), planning.target_of(visit)
            with admitted(needs.dividing(table)):
                return make_exercises(n, seed=seed, table=table, target=target, progress=progress, **options)


def own_table(visit: Visit) -> pd.DataFrame:
    """The open table, without the columns that the dashboard leaves out."""
    unused = {*planning.left_out(visit), visit.settings.weights}
    table = planning.dataset_of(visit).table
    return table[[name for name in table.columns if name not in unused]]


def ask_for_source(visit: Visit) -> Request:
    """Where the rows come from, and the method."""
    sources = [INVENTED, OWN]
    usual = INVENTED if visit.sample else OWN
    is_own = st.segmented_control("Rows from", sources, default=usual, required=True, key="rows from", **KEPT) == OWN
    methods = _ask_for_table(visit) if is_own else list(METHODS)
    titles = {name: METHODS[name].title for name in methods}
    method = st.selectbox("Method", titles, format_func=titles.__getitem__, key=f"taught {methods}", **KEPT)
    return Request(method, is_own)


def ask_for_shape(request: Request) -> Request:
    row_counts, numeric_counts = range(FEWEST_ROWS, MOST_ROWS + 1), range(N_COLUMNS + 1)
    with st.container(horizontal=True):
        rows = _count_or_usual("Number of rows", row_counts, "14 unless you choose, or fewer from a short table.")
        numeric = _count_or_usual("Numeric columns", numeric_counts, f"Of {N_COLUMNS}. Each takes more work by hand.")
    gaps = st.toggle("With some unknown values", key="exercise gaps", **KEPT)
    return Request(request.method, request.is_own, rows, numeric, gaps)


def _count_or_usual(label: str, counts: range, hint: str) -> int | None:
    return st.selectbox(label, counts, None, key=f"exercise {label}", placeholder="As usual", help=hint, **KEPT)


def _ask_for_table(visit: Visit) -> list[str]:
    """Gives the methods that suit its target."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        with st.container(key="file-box-main", width="content"):
            file_box(
                visit, "Upload a table", visit.open_files, label_visibility="collapsed", accept_multiple_files=True
            )
        paste_box(visit, "Paste", top_bar.PASTED, visit.open_file)
    with st.container(), st.spinner("Reading the file"):
        opening.take_in(visit)
        top_bar.show_refusal(visit)
    dataset = visit.work.dataset
    if dataset is None:
        raise DataError("A saved model is open, and it holds no rows. Upload or paste a table.")
    st.caption(literal(f"{visit.source.file.name} is open, with {count(len(dataset.table), 'row')}."))
    target = planning.target_of(visit)
    bound(st.selectbox, "Column to predict", "exercise target", target, visit.predict, options=list(dataset.kinds))

    kinds = {target_kind_of(dataset.table, target, Settings())}
    if dataset.kinds[target] == "number":
        kinds.add("amount")
    return [name for name, method in METHODS.items() if method.target_kind in kinds]
