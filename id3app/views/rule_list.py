"""A page of rules as a table whose rules wrap, which Streamlit's own table cuts mid-line."""

from collections.abc import Callable
from html import escape
from importlib.resources import files

import pandas as pd
import streamlit as st

from id3core.draw.palette import class_colours
from id3core.tree.fitted import FittedTree
from id3core.wording import amount

_SCRIPT, _STYLE = (files(__package__).joinpath(f"rule_list.{kind}").read_text("utf-8") for kind in ("js", "css"))
_AMOUNTS = {"rows": amount, "test rows": amount, "lift": "{:.1f}".format}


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
    colours = dict(zip(fitted.classes, class_colours(len(fitted.classes)), strict=True))
    direction = {order[0]: "ascending" if order[1] else "descending"}
    head = "".join(
        f'<th aria-sort="{direction.get(name, "none")}"><button data-sort="{place}">'
        f"{escape(name[0].upper() + name[1:])}</button></th>"
        for place, name in enumerate(rules.columns)
    )
    rows = [
        f'<tr data-rule="{number}" aria-selected="{str(number == chosen).lower()}"><td><button>{number}</button></td>'
        f'<td>{escape(text)}</td><td><span style="background:{colours[label]}"></span>{escape(str(label))}</td>'
        + "".join(f"<td>{_figure(name, value)}</td>" for name, value in zip(rules.columns[3:], figures, strict=True))
        + "</tr>"
        for number, text, label, *figures in rules.itertuples(index=False)
    ]
    return f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table>"


def _figure(name: str, value: float) -> str:
    return "–" if pd.isna(value) else _AMOUNTS.get(name, "{:.1%}".format)(value)
