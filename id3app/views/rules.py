"""The tree as if-then rules."""

from dataclasses import dataclass
from math import ceil

import pandas as pd
import streamlit as st

from id3app.host import needs
from id3app.state.shown import Shown
from id3app.state.visit import Visit
from id3app.views.rule_list import rule_list, rules_html
from id3app.widgets.controls import download, download_table, preview
from id3app.widgets.text import literal
from id3core.explain.filled import shared_rows_note
from id3core.explain.rule_set import RuleSet
from id3core.export.rules import notes, rules, rules_csv
from id3core.summary import summary_of
from id3core.summary.classes import share_column
from id3core.wording import count

MOST_SHOWN = 5_000
ON_A_PAGE = 25
MOST_SHARES = 4


@dataclass
class _Listing:
    """What the visitor has clicked in one table of rules."""

    name: str
    order: tuple[str, bool] = ("rule", True)
    chosen: int | None = None

    def sort_by(self, column: str) -> None:
        upwards = not self.order[1] if column == self.order[0] else column in ("rule", "if", "then")
        self.order = (column, upwards)

    def choose(self, number: int) -> None:
        self.chosen = number


@st.fragment
def show(visit: Visit, shown: Shown) -> None:
    model = shown.model
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        merge = bool(model.classes) and _ask_to_merge()  # two means are hardly ever equal
        download(
            "Download the rules",
            "rules.csv",
            lambda: rules_csv(model.fitted, rules(model.fitted, shown.test_rows, merge)),
        )
    with st.spinner("Writing the rules"):
        table = visit.remember("rules", (shown, merge), lambda: _on_screen(shown, merge))
    listing = _listing(visit, f"{model.fitted.fingerprint} {merge}", table)
    n_rules, names = table.attrs["n_rules"], list(table.columns)
    largest = f" These are the {len(table):,} that cover most rows." if len(table) < n_rules else ""
    terms = f" Rate and lift are for {model.settings.positive}." if "rate" in names else ""
    if "spread" in names:
        terms = " Spread is the standard deviation." + " Test error is the typical error." * ("test error" in names)
    clicking = ", or a rule to see its rows" if shown.run else ""
    st.caption(literal(f"{count(n_rules, 'rule')}.{largest}{terms} Click a heading to sort{clicking}."))
    place, page = st.container(), 1
    if len(table) > ON_A_PAGE:
        page = st.pagination(ceil(len(table) / ON_A_PAGE), key=f"rules page {listing.name} {listing.order}")
    largest_first = table.sort_values("rows", ascending=False, kind="stable")
    ordered = largest_first.sort_values(listing.order[0], ascending=listing.order[1], kind="stable")
    html = rules_html(model.fitted, ordered.iloc[(page - 1) * ON_A_PAGE :][:ON_A_PAGE], listing.order, listing.chosen)
    with place:
        rule_list(html, "rule list", lambda at: listing.sort_by(names[at]), listing.choose)
    st.caption(literal(" ".join(notes(model))))
    number, listing.chosen = listing.chosen, None
    if shown.run and number in table["rule"].to_numpy():
        _show_rows(shown, merge, table[table["rule"] == number].iloc[0])


def _ask_to_merge() -> bool:
    hint = "Leaves under one node that give the same class become one rule. No prediction changes."
    return st.toggle("Merge rules that agree", key="merge", persist_state="session", help=hint)


def _on_screen(shown: Shown, merge: bool) -> pd.DataFrame:
    """Each class's share is shown only among a few classes, and where no class is of special interest."""
    model = shown.model
    table = rules(model.fitted, shown.test_rows, merge, most=MOST_SHOWN).drop(columns="nodes")
    shares = [share_column(label) for label in model.classes if share_column(label) in table]
    others = [name for name in table if name not in shares]
    return table[others + shares if len(shares) <= MOST_SHARES and model.settings.positive is None else others]


def _listing(visit: Visit, name: str, table: pd.DataFrame) -> _Listing:
    listing = visit.work.kept.get("rules")
    if listing is None or listing.name != name:
        listing = visit.work.kept["rules"] = _Listing(name, ("rate", False) if "rate" in table else ("rule", True))
    return listing


@st.dialog("The rows of a rule", width="large")
def _show_rows(shown: Shown, merge: bool, rule: pd.Series) -> None:
    st.text(f"Rule {rule['rule']}: if {rule['if']}, then {summary_of(shown.model.fitted).text(rule['then'])}.")
    rows = rows_of_rule(shown, merge, rule["rule"])
    if note := shared_rows_note(shown.model.fitted, rule_node(shown, merge, rule["rule"])):
        st.caption(literal(note))
    preview(rows.head, *rows.shape)
    download_table(
        "Download this rule's rows", f"rule-{rule['rule']}", lambda: rows, needs=needs.rows_file(*rows.shape)
    )


def rows_of_rule(shown: Shown, merge: bool, number: int) -> pd.DataFrame:
    """The rows that the rule's figures count, with those that fall back inside it."""
    rule_set = RuleSet(shown.model.fitted, merge)
    place = [ending.number for ending in rule_set.endings].index(number)
    node = rule_set.endings[place].answering
    return shown.rows_where(lambda table, stops: rule_set.of_rows(table, stops) == place, node)


def rule_node(shown: Shown, merge: bool, number: int) -> int:
    endings = RuleSet(shown.model.fitted, merge).endings
    return next(ending.answering for ending in endings if ending.number == number)
