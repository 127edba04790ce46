"""The table as it was read: what changed on the way, its columns, and its rows."""

import pandas as pd
import streamlit as st

from id3app.state import planning
from id3app.state.sources import Dataset
from id3app.state.visit import Visit
from id3app.views import cells
from id3app.widgets.controls import preview
from id3app.widgets.text import literal
from id3core.data.columns import Column
from id3core.data.read.options import KINDS
from id3core.wording import count

MOST_EDITABLE_CELLS = 10_000
MOST_NOTES = 100
MOST_VALUES = 20


def show(visit: Visit, dataset: Dataset) -> None:
    table, reading = dataset.table, dataset.reading
    st.caption(literal(reading.summary))
    notes = list(reading.notes[:MOST_NOTES])
    unlabelled = int(table[planning.target_of(visit)].isna().sum())
    if unlabelled and not planning.is_target_open(visit):
        notes.append(f"Left out for having no {visit.choices.kind}: {count(unlabelled, 'row')}.")
    if notes:
        st.info("  \n".join(map(literal, notes)), icon=":material/info:")
    _show_columns(visit, dataset)
    st.subheader("Rows", anchor=False)
    # An added row must not close the editor.
    editable = table.size <= MOST_EDITABLE_CELLS or "unedited" in visit.work.kept
    if editable and st.toggle("Edit the cells", key=visit.key("edit cells"), persist_state="session"):
        cells.show(visit, dataset)
    else:
        preview(table.head, len(table), table.shape[1])


def _show_columns(visit: Visit, dataset: Dataset) -> None:
    listing = _listing(visit, dataset)
    # The grid keeps its place under one key, but also its edits: a new key drops those that were refused or undone.
    edits = st.session_state.get(_grid_key(visit), {}).get("edited_rows", {})
    edited_cells = [(int(row), part, value) for row, change in edits.items() for part, value in change.items()]
    if any(listing[part].get(row) != value for row, part, value in edited_cells):
        visit.work.kept["column grids"] = visit.work.kept.get("column grids", 0) + 1
    st.subheader("Columns", anchor=False)
    st.caption("Double-click a kind to change it, or a long cell to read it. Fills and cuts come from training rows.")
    kind = st.column_config.SelectboxColumn(options=KINDS, required=True, width=90)
    st.data_editor(
        listing,
        key=_grid_key(visit),
        on_change=_apply_edits,
        args=(visit,),
        hide_index=True,
        disabled=[name for name in listing if visit.work.imported or name not in ("Use", "Kind")],
        column_config={"Kind": kind, "Use": {"width": 60}, "Gaps": {"width": 60}, "Cuts or values": {"width": 260}},
    )


def _grid_key(visit: Visit) -> str:
    return visit.key(f"columns {visit.work.kept.get('column grids', 0)}")


def _listing(visit: Visit, dataset: Dataset) -> pd.DataFrame:
    names, left_out = list(dataset.kinds), set(planning.left_out(visit))
    shown = None if visit.stale else visit.shown
    learned = {column.name: column for column in shown.model.fitted.columns} if shown else {}
    remarks = planning.remarks(visit)
    if not planning.is_target_open(visit):
        remarks[planning.target_of(visit)] = "The target"
    return pd.DataFrame(
        {
            "Column": names,
            "Use": [name not in left_out for name in names],
            "Kind": dataset.kinds.values(),
            "Gaps": visit.remember("gaps", dataset.source, lambda: dataset.table.isna().sum().tolist()),
            "Filled with": [learned[name].fill_text if name in learned else "" for name in names],
            "Cuts or values": [_values_text(learned[name]) if name in learned else "" for name in names],
            "Remark": [remarks.get(name, "") for name in names],
        }
    )


def _apply_edits(visit: Visit) -> None:
    kinds, left_out = planning.dataset_of(visit).kinds, set(planning.left_out(visit))
    unused = set(left_out)
    for row, change in st.session_state[_grid_key(visit)]["edited_rows"].items():
        name = list(kinds)[int(row)]
        if change.get("Kind", kinds[name]) != kinds[name]:
            visit.set_kind(name, change["Kind"])
        if "Use" in change:
            unused = unused - {name} if change["Use"] else unused | {name}
    if unused != left_out:
        visit.leave_out(name for name in kinds if name in unused)


def _values_text(column: Column) -> str:
    items = column.values or column.cuts
    rest = f", … ({len(items):,} in all)" if len(items) > MOST_VALUES else ""
    return ", ".join(map(column.text, items[:MOST_VALUES])) + rest
