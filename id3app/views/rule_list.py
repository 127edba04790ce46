"""A page of rules as a table whose rules wrap, which Streamlit's own table cuts mid-line."""

from collections.abc import Callable
from html import escape
from importlib.resources import files

import pandas as pd
import streamlit as st

from id3core.draw.colouring import colouring_of
from id3core.summary import Summary, summary_of
from id3core.tree.fitted import FittedTree

_SCRIPT, _STYLE = (files(__package__).joinpath(f"rule_list.{kind}").read_text("utf-8") for kind in ("js", "css"))


def rule_list(html: str, key: str, on_sort: Callable[[int], None], on_rule: Callable[[int], None]) -> None:
    """A click on a heading calls `on_sort` with its place, and one on a rule calls `on_rule` with its number."""
    st.components.v2.component("rule_list", js=_SCRIPT, css=_STYLE)(
        key=key,
        data={"html": html},
        on_sort_change=lambda: on_sort(int(st.session_state[key]["sort"])),
        on_rule_change=lambda: on_rule(int(st.session_state[key]["rule"])),
    )


def rules_html(fitted: FittedTree, rules: pd.DataFrame, order: tuple[str, bool], chosen: int | None) -> str:
    """`order` is the column that the rules are sorted by, and whether upwards."""
    direction = {order[0]: "ascending" if order[1] else "descending"}
    head = "".join(
        f'<th aria-sort="{direction.get(name, "none")}"><button data-sort="{place}">'
        f"{escape(name[0].upper() + name[1:])}</button></th>"
        for place, name in enumerate(rules.columns)
    )
    summary, colouring = summary_of(fitted), colouring_of(fitted)
    rows = []
    for number, text, answer, *figures in rules.itertuples(index=False):
        swatch = f'<span style="background:{colouring.answer_colour(answer)}"></span>'
        cells = [f"<button>{number}</button>", escape(text), swatch + escape(summary.text(answer))]
        cells += [escape(_figure(summary, *pair)) for pair in zip(rules.columns[3:], figures, strict=True)]
        row = "".join(f"<td>{cell}</td>" for cell in cells)
        rows.append(f'<tr data-rule="{number}" aria-selected="{str(number == chosen).lower()}">{row}</tr>')
    return f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table>"


def _figure(summary: Summary, name: str, value: float) -> str:
    return "–" if pd.isna(value) else summary.figure_text(name, value)
