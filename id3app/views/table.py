"""The table as it was read: what changed on the way, its columns, and its rows."""

import pandas as pd
import streamlit as st

from id3app.controls import preview
from id3app.pipeline import left_out as columns_left_out
from id3app.pipeline import plan_of
from id3app.pipeline import remarks as remarks_on
from id3app.sources import Dataset, File, Source
from id3app.text import literal
from id3app.visit import Visit
from id3core.data.columns import Column
from id3core.wording import count

MOST_EDITABLE_CELLS = 10_000
MOST_NOTES = 100


def show(visit: Visit, dataset: Dataset) -> None:
    table, reading = dataset.table, dataset.reading
    st.markdown(f"**{count(len(table), 'row')}** and **{count(table.shape[1], 'column')}**.")
    notes = list(reading.notes[:MOST_NOTES])
    if unlabelled := int(table[plan_of(visit).target].isna().sum()):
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
    plan, names = plan_of(visit), list(dataset.kinds)
    training = visit.run.training if visit.run else None
    learned = {column.name: column for column in training.model.columns} if training and training.plan == plan else {}
    remarks = remarks_on(visit) | {plan.target: "The target"}
    listing = pd.DataFrame(
        {
            "Column": names,
            "Use": [name not in columns_left_out(visit) for name in names],
            "Kind": dataset.kinds.values(),
            "Gaps": visit.remember("gaps", dataset.source, lambda: dataset.table.isna().sum().tolist()),
            "Filled with": [learned[name].fill_text if name in learned else "" for name in names],
            "Cuts or values": [_values_text(learned.get(name)) for name in names],
            "Remark": [remarks.get(name, "") for name in names],
        }
    )
    key, left_out = f"columns {hash(plan)} {hash(dataset.source)} {id(visit.arrival)}", columns_left_out(visit)

    def edited() -> None:
        for row, change in st.session_state[key]["edited_rows"].items():
            name = names[int(row)]
            if "Kind" in change:
                visit.set_kind(name, change["Kind"])
            if "Use" in change:
                visit.leave_out((*(other for other in left_out if other != name), *[name] * (not change["Use"])))

    st.subheader("Columns", anchor=False)
    st.caption("Double-click a kind to change it, or a long cell to read it. Fills and cuts come from training rows.")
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
    # A header or a names file may have declared kinds that the cells alone do not show.
    guessed = Dataset(unedited := _saved(dataset, cells), unedited.read()).kinds
    visit.edit_cells(_saved(dataset, edited))
    for name, kind in dataset.kinds.items():
        if guessed.get(name, kind) != kind:
            visit.set_kind(name, kind)
    st.rerun()


def _saved(dataset: Dataset, cells: pd.DataFrame) -> Source:
    """These cells as a file that reads as the dataset's own did. A semicolon stays, as it hints at decimal commas."""
    source, delimiter = dataset.source, ";" if dataset.reading.options.delimiter == ";" else ","
    name = f"edited {source.file.name.removeprefix('edited ').removesuffix('.csv')}.csv"
    kept = [option for option in source.options if option[0] in ("kinds", "missing", "decimal", "day_first")]
    options = (*kept, ("delimiter", delimiter), ("encoding", "utf-8"), ("header", True))
    return Source(File(name, cells.to_csv(index=False, sep=delimiter).encode()), None, options)
