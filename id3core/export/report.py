"""A report as one HTML file that opens offline. It holds counts, and none of the user's rows."""

from collections.abc import Mapping
from dataclasses import asdict
from html import escape

import pandas as pd

from id3core.draw.explorer import asset, script, style
from id3core.draw.explorer.data import NODE_BUDGET, explorer_json
from id3core.export.rules import notes, share_column
from id3core.tree.fitted import FittedTree
from id3core.wording import count

REPORT_NODES = 20_000
REPORT_RULES = 2_000
MAX_SHARE_COLUMNS = 8
NOTEBOOK_HEIGHT = 500

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
{body}
<script type="application/json" id="data">{data}</script>
<script type="module">{script}</script>
</body>
</html>
"""
_TREE = '<div id="tree"><noscript>The tree needs JavaScript.</noscript></div>'


def to_html(fitted: FittedTree, *, figures: Mapping[str, str] | None = None, rules: pd.DataFrame | None = None) -> str:
    """`figures` are the headline numbers by name, and default to the tree's size. `rules` is from `rules.rules`."""
    fitted = fitted.compact()
    sizes = {"Nodes": f"{fitted.n_nodes:,}", "Leaves": f"{fitted.n_leaves:,}", "Depth": str(fitted.depth)}
    tiles = (f"<div><dt>{escape(name)}</dt><dd>{escape(text)}</dd></div>" for name, text in (figures or sizes).items())
    n_rows = fitted.tree.counts.totals[0]
    partial = f" This file holds the top {REPORT_NODES:,} or so of its {fitted.n_nodes:,} nodes."
    sections = [
        f"<h1>{_title(fitted)}</h1>",
        f"<p>Grown on {count(n_rows, 'row')}. Click a node for its rule and counts."
        f"{partial * (fitted.n_nodes > REPORT_NODES)}</p>",
        f"<dl>{''.join(tiles)}</dl>",
        _TREE,
        "" if rules is None else _rules_section(fitted, rules),
        "<h2>Settings</h2>",
        _listing(_settings_table(fitted)),
    ]
    return _page(fitted, "<main>\n" + "\n".join(sections) + "\n</main>", REPORT_NODES)


def notebook_html(fitted: FittedTree) -> str:
    """The explorer alone, in a frame that keeps its styles and scripts apart from the notebook's."""
    return (
        f'<iframe title="{_title(fitted)}" srcdoc="{escape(_page(fitted, _TREE, NODE_BUDGET))}" '
        f'sandbox="allow-scripts" allow="fullscreen" style="width:100%;height:{NOTEBOOK_HEIGHT}px;border:0"></iframe>'
    )


def _title(fitted: FittedTree) -> str:
    return escape(f"Decision tree for {fitted.target}")


def _page(fitted: FittedTree, body: str, budget: int) -> str:
    return _PAGE.format(
        title=_title(fitted),
        style=asset("page.css") + style(),
        body=body,
        data=explorer_json(fitted, budget=budget, with_rules=True),
        script=script("page"),
    )


def _rules_section(fitted: FittedTree, rules: pd.DataFrame) -> str:
    if len(fitted.classes) > MAX_SHARE_COLUMNS:
        rules = rules.drop(columns=[share_column(label) for label in fitted.classes], errors="ignore")
    shortened = []
    if len(rules) > REPORT_RULES:
        shortened = [f"Of {len(rules):,} rules, these are the {REPORT_RULES:,} that cover most rows."]
        rules = rules.nlargest(REPORT_RULES, "rows")
    remarks = "".join(f"<p>{escape(text)}</p>" for text in shortened + notes(fitted))
    return f"<h2>Rules</h2>\n{_listing(rules)}{remarks}"


def _settings_table(fitted: FittedTree) -> pd.DataFrame:
    settings = asdict(fitted.settings) | fitted.settings.changed()
    settings["features"] = ", ".join(column.name for column in fitted.columns)
    values = ["none" if value in (None, (), "") else str(value) for value in settings.values()]
    return pd.DataFrame({"setting": list(settings), "value": values})


def _listing(table: pd.DataFrame) -> str:
    columns = [_cells(str(name), column) for name, column in table.items()]
    rows = "\n".join(f"<tr>{''.join(cells)}</tr>" for cells in zip(*columns, strict=True))
    return f'<div class="listing" tabindex="0"><table>\n{rows}\n</table></div>'


def _cells(name: str, column: pd.Series) -> list[str]:
    """A column's heading and cells. Fractions are shares, except in `then`, which holds the classes."""
    is_number = column.dtype.kind in "iuf" and name != "then"
    is_share = is_number and column.dtype.kind == "f" and column.dropna().between(0, 1).all()
    pattern = "{:.1%}" if is_share else "{:,}" if is_number else "{}"
    texts = ["" if pd.isna(cell) else pattern.format(cell) for cell in column]
    start = ' class="number">' if is_number else ">"
    return [f"<th{start}{escape(name)}</th>", *(f"<td{start}{escape(text)}</td>" for text in texts)]
