"""A report as one HTML file that opens offline. It holds counts, and none of the user's rows."""

from collections.abc import Callable, Iterable
from html import escape
from typing import Any

import pandas as pd

from id3core.draw.explorer import asset, script, style
from id3core.draw.explorer.data import NODE_BUDGET, explorer_json
from id3core.evaluate.notes import percent
from id3core.export.findings import findings
from id3core.export.handover import Column, Handover, Kind, Listing
from id3core.export.report_charts import gains_chart, importance_chart
from id3core.tree.fitted import FittedTree, Rows
from id3core.wording import amount

REPORT_NODES = 20_000
REPORT_SEGMENTS = 30
REPORT_RULES = 2_000
PRINTED_RULES = 100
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
_WRITERS: dict[Kind, Callable[[Any], str]] = {
    "text": str,
    "number": str,
    "amount": amount,
    "share": percent,
    "ratio": "{:.1f}".format,
}


def to_html(fitted: FittedTree, *, title: str | None = None, test: Rows | None = None, merge: bool = False) -> str:
    """`test` is rows that the tree did not grow on. `merge` joins sibling rules that give one class."""
    handover = Handover(fitted.compact(), title, test)
    tiles = (f"<div><dt>{escape(name)}</dt><dd>{escape(text)}</dd></div>" for name, text in handover.figures())
    settings = (f"<tr><th>{escape(topic)}</th><td>{escape(text)}</td></tr>" for topic, text in handover.settings())
    parts = [
        f"<h1>{escape(handover.title)}</h1>",
        _notes([handover.subtitle]),
        f"<dl>{''.join(tiles)}</dl>",
        *(_section(heading, _bullets(sentences), "findings") for heading, sentences in findings(handover)),
        _charts(handover),
        _section("Segments, best first", _listing(handover.segments(REPORT_SEGMENTS)), "segments"),
        _tree_section(handover.fitted),
        _rules_section(handover.rules(REPORT_RULES, merge)),
        _section("How the tree was grown", f"<table>{''.join(settings)}</table>", "settings"),
    ]
    return _page(handover, "<main>\n" + "\n".join(parts) + "\n</main>", REPORT_NODES)


def notebook_html(fitted: FittedTree) -> str:
    """The explorer alone, in a frame that keeps its styles and scripts apart from the notebook's."""
    handover = Handover(fitted)
    return (
        f'<iframe title="{escape(handover.title)}" srcdoc="{escape(_page(handover, _TREE, NODE_BUDGET))}" '
        f'sandbox="allow-scripts" allow="fullscreen" style="width:100%;height:{NOTEBOOK_HEIGHT}px;border:0"></iframe>'
    )


def _page(handover: Handover, body: str, budget: int) -> str:
    fitted, score = handover.fitted, handover.score
    test_counts = fitted.tree.counted(score.stops, score.actual, score.weights) if score else None
    return _PAGE.format(
        title=escape(handover.title),
        style=asset("page.css") + style(),
        body=body,
        data=explorer_json(fitted, budget=budget, test_counts=test_counts, with_rules=True),
        script=script("page"),
    )


def _section(heading: str, content: str, style_class: str) -> str:
    return f'<section class="{style_class}"><h2>{escape(heading)}</h2>\n{content}</section>'


def _notes(sentences: Iterable[str], style_class: str = "") -> str:
    return f'<p class="aside {style_class}">{escape(" ".join(sentences))}</p>'


def _bullets(sentences: list[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(sentence)}</li>' for sentence in sentences)}</ul>"


def _charts(handover: Handover) -> str:
    charts = [_section("How many cases you find", gains_chart(handover.gains_curves()), "chart")]
    if len(handover.importances):
        charts.append(_section("Which columns matter", importance_chart(handover.importances), "chart"))
    return f'<div class="charts">{"".join(charts)}</div>'


def _tree_section(fitted: FittedTree) -> str:
    sentences = ["Click a node for its rule and counts."]
    if fitted.n_nodes > REPORT_NODES:
        sentences.append(f"This file holds the top {REPORT_NODES:,} or so of the {fitted.n_nodes:,} nodes.")
    return _section("The tree", _notes(sentences, "on-screen") + _TREE + '<div id="printed-tree"></div>', "drawing")


def _rules_section(rules: Listing) -> str:
    """Thousands of rules scroll on a screen, but nobody wants them on paper."""
    if len(rules.columns[0].values) <= PRINTED_RULES:
        return _section("Rules", _listing(rules), "rules")
    on_paper = _notes(["The rules are too many to print. They are in the file that this was printed from."], "on-paper")
    return _section("Rules", f'<div class="on-screen">{_listing(rules)}</div>{on_paper}', "rules")


def _listing(listing: Listing) -> str:
    heading, *rows = (f"<tr>{''.join(cells)}</tr>" for cells in zip(*map(_cells, listing.columns), strict=True))
    body = "\n".join(rows)
    table = f"<table><thead>{heading}</thead><tbody>\n{body}\n</tbody></table>"
    return f'<div class="listing" tabindex="0">{table}</div>{_notes(listing.notes)}'


def _cells(column: Column) -> list[str]:
    """A column's heading and cells."""
    texts = ("" if pd.isna(value) else _WRITERS[column.kind](value) for value in column.values)
    start = ">" if column.kind == "text" else ' class="number">'
    return [f"<th{start}{escape(column.heading)}</th>", *(f"<td{start}{escape(text)}</td>" for text in texts)]
