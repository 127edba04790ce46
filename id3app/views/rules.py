"""The tree as if-then rules."""

import streamlit as st

from id3app.controls import download, download_table, table_of_shares
from id3app.runs import Run
from id3app.text import literal
from id3app.visit import Visit
from id3core.export import rules
from id3core.wording import count

MOST_SHOWN = 5_000


@st.fragment
def show(visit: Visit, run: Run) -> None:
    model, training = run.model, run.training
    hint = "Leaves under one node that give the same class become one rule. No prediction changes."
    merge = st.toggle("Merge rules that agree", key="merge", persist_state="session", help=hint)
    with st.spinner("Writing the rules"):
        table = visit.remember("rules", (run, merge), lambda: model.rules(run.test_rows, merge=merge))
    shown = table if len(table) <= MOST_SHOWN else table.nlargest(MOST_SHOWN, "rows")
    largest = f" These are the {MOST_SHOWN:,} that cover most rows." if len(shown) < len(table) else ""
    ticking = " and get its rows" if training else ""
    st.caption(
        f"{count(len(table), 'rule')}.{largest} Click a heading to sort. Tick a rule to read all of it{ticking}."
    )
    columns = sorted(shown.columns.drop("nodes"), key=lambda name: name.startswith("share of"))
    ticked = table_of_shares(
        shown[columns].astype({"then": str}),
        {"if": st.column_config.TextColumn(width=380)},
        row_height=68,
        height=min(68 * len(shown) + 40, 520),
        key=f"rules {model.fingerprint} {merge}",
        on_select="rerun",
        selection_mode="single-row",
    )["selection"]["rows"]
    rule = shown.iloc[ticked[0]] if ticked else None
    if rule is not None:
        st.text(f"Rule {rule['rule']}: if {rule['if']}, then {rule['then']}.")
    with st.container(horizontal=True):
        download("Download the rules", "rules.csv", lambda: rules.rules_csv(model, table))
        if training and rule is not None and (nodes := list(rule["nodes"])):
            download_table("Download this rule's rows", f"rule-{rule['rule']}", lambda: run.rows_at(nodes[0]))
    st.caption(literal(" ".join(rules.notes(model))))
