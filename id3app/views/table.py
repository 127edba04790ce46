"""The table as it was read: what changed on the way, its columns, and its rows."""

import pandas as pd
import streamlit as st

from id3app.controls import preview
from id3app.pipeline import Dataset, plan_of
from id3app.sidebar.columns import doubts_about
from id3app.sources import File, Source
from id3app.text import count, literal
from id3app.visit import Visit
from id3core.data.columns import Column

MOST_EDITABLE_CELLS = 10_000
MOST_NOTES = 100


def show(visit: Visit, dataset: Dataset) -> None:
    table, reading = dataset.table, dataset.reading
    st.markdown(f"**{count(len(table), 'row')}** and **{count(table.shape[1], 'column')}**.")
    notes = list(reading.notes[:MOST_NOTES])
    if unlabelled := int(table[plan_of(visit, dataset).target].isna().sum()):
        notes.append(f"Left out for having no class: {count(unlabelled, 'row')}.")
    if notes:
        st.info("  \n".join(map(literal, notes)), icon=":material/info:")
    _show_columns(visit, dataset)
    st.subheader("Rows", anchor=False)
    if table.size <= MOST_EDITABLE_CELLS and st.toggle("Edit the cells"):
        _show_editor(visit, dataset)
    else:
        preview(table.head, len(table), table.shape[1])


def _show_columns(visit: Visit, dataset: Dataset) -> None:
    plan, names = plan_of(visit, dataset), list(dataset.kinds)
    training = visit.run.training if visit.run else None
    learned = {column.name: column for column in training.model.columns} if training and training.plan == plan else {}
    remarks = doubts_about(visit, dataset, plan) | {plan.target: "The target"}
    listing = pd.DataFrame(
        {
            "Column": names,
            "Use": [name not in plan.left_out for name in names],
            "Kind": dataset.kinds.values(),
            "Gaps": visit.remember("gaps", plan.source, lambda: dataset.table.isna().sum().tolist()),
            "Filled with": [learned[name].fill_text if name in learned else "" for name in names],
            "Cuts or values": [_values_text(learned.get(name)) for name in names],
            "Remark": [remarks.get(name, "") for name in names],
        }
    )
    key, left_out = f"columns {hash(plan)} {hash(visit.source)}", plan.left_out

    def edited() -> None:
        for row, change in st.session_state[key]["edited_rows"].items():
            name = names[int(row)]
            if "Kind" in change:
                visit.set_kind(name, change["Kind"])
            if "Use" in change:
                visit.left_out = (*(other for other in left_out if other != name), *[name] * (not change["Use"]))

    st.subheader("Columns", anchor=False)
    st.caption("Double-click a kind to change it. Fills, cuts and values are learned from the training rows.")
    kind = st.column_config.SelectboxColumn(options=["number", "category", "date"], required=True, width=90)
    st.data_editor(
        listing,
        key=key,
        on_change=edited,
        hide_index=True,
        disabled=[name for name in listing if name not in ("Use", "Kind")],
        column_config={"Kind": kind, "Use": {"width": 60}, "Gaps": {"width": 60}, "Cuts or values": {"width": 260}},
    )


def _values_text(column: Column | None) -> str:
    if column is None:
        return ""
    items = column.values or column.cuts
    return ", ".join(map(column.text, items[:20])) + (f", … ({len(items):,} in all)" if len(items) > 20 else "")


def _show_editor(visit: Visit, dataset: Dataset) -> None:
    with st.form(f"cells {hash(dataset.source)}", border=False):
        cells = dataset.reading.cells()[list(dataset.kinds)].astype("string")
        edited = st.data_editor(cells, num_rows="dynamic", hide_index=True)
        if not st.form_submit_button("Use the edited table", type="primary"):
            return
    source = dataset.source
    name = source.file.name if source.file.name.startswith("edited ") else f"edited {source.file.name}.csv"
    file = File(name.replace(".csv.csv", ".csv"), edited.to_csv(index=False).encode())
    kept = [option for option in source.options if option[0] in ("kinds", "missing", "decimal", "day_first")]
    options = (*kept, ("delimiter", ","), ("encoding", "utf-8"), ("header", True))
    visit.source, visit.sample = Source(file, None, options), None
    st.rerun()
