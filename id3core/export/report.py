"""A report as one HTML file that opens offline. It holds counts, and none of the user's rows."""

from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import Any

import pandas as pd

from id3core.draw.explorer import asset, script, style
from id3core.draw.explorer.data import explorer_json
from id3core.evaluate.notes import percent
from id3core.export.handover import Handover, handover_of
from id3core.export.handover.findings import findings
from id3core.export.handover.parts import Column, Kind, Listing
from id3core.export.report_charts import importance_chart, scatter_chart
from id3core.export.report_questions import asking_json, checked_questions
from id3core.tree.fitted import FittedTree, Rows
from id3core.wording import amount

REPORT_NODES = 20_000
REPORT_SEGMENTS = 30
REPORT_RULES = 2_000
PRINTED_RULES = 100

PAGE = """<!doctype html>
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
TREE = '<div id="tree"><noscript>The tree needs JavaScript.</noscript></div>'
_WRITERS: dict[Kind, Callable[[Any], str]] = {
    "text": str,
    "number": str,
    "rows": amount,
    "share": percent,
    "ratio": "{:.1f}".format,
}


def to_html(
    fitted: FittedTree,
    *,
    title: str | None = None,
    test: Rows | None = None,
    merge: bool = False,
    questions: Mapping[str, str] | None = None,
) -> str:
    """`test` is rows that the tree did not grow on. `merge` joins sibling rules that give one class.

    `questions` has the words in which the report asks for some columns.
    """
    questions = checked_questions(fitted, questions)
    handover = handover_of(fitted.compact(), title, test)
    fitted, score = handover.fitted, handover.score
    tested = fitted.tree.tallied(score.stops, score.actual, score.weights) if score else None
    data = explorer_json(fitted, budget=REPORT_NODES, test_counts=tested, with_rules=True)
    tiles = (f"<div><dt>{escape(name)}</dt><dd>{escape(text)}</dd></div>" for name, text in handover.figures())
    settings = (f"<tr><th>{escape(topic)}</th><td>{escape(text)}</td></tr>" for topic, text in handover.settings())
    parts = [
        f"<h1>{escape(handover.title)}</h1>",
        _notes([handover.subtitle]),
        f"<dl>{''.join(tiles)}</dl>",
        f'<p class="verdict {handover.verdict.kind}">{escape(handover.verdict.sentence)}</p>',
        _asking(handover, questions, data),
        *(_section(heading, _bullets(sentences), "findings") for heading, sentences in findings(handover)),
        _charts(handover),
        _section(handover.segments_title, _listing(handover, handover.segments(REPORT_SEGMENTS)), "segments"),
        _tree_section(fitted),
        _rules_section(handover, handover.rules(REPORT_RULES, merge)),
        _section("How the tree was grown", f"<table>{''.join(settings)}</table>", "settings"),
    ]
    return PAGE.format(
        title=escape(handover.title),
        style=asset("page.css") + asset("asking.css") + style(),
        body="<main>\n" + "\n".join(parts) + "\n</main>",
        data=data,
        script=script("asking", "page"),
    )


def _asking(handover: Handover, questions: Mapping[str, str], explorer_data: str) -> str:
    """The button shows once its script has started. An answer repeats any verdict that is not sound."""
    if not handover.fitted.used_columns:
        return ""
    warning = "" if handover.verdict.kind == "sound" else handover.verdict.sentence
    data = asking_json(handover.fitted, questions, explorer_data)
    return (
        '<button type="button" id="ask-open" hidden>Ask the tree about a case</button>\n'
        f'<dialog id="ask" aria-labelledby="ask-heading" data-verdict="{escape(warning)}"></dialog>\n'
        f'<script type="application/json" id="asking">{data}</script>'
    )


def _section(heading: str, content: str, style_class: str) -> str:
    return f'<section class="{style_class}"><h2>{escape(heading)}</h2>\n{content}</section>'


def _notes(sentences: Iterable[str], style_class: str = "") -> str:
    return f'<p class="aside {style_class}">{escape(" ".join(sentences))}</p>'


def _bullets(sentences: list[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(sentence)}</li>' for sentence in sentences)}</ul>"


def _charts(handover: Handover) -> str:
    chart = handover.chart()
    charts = [_section(chart.title, scatter_chart(chart) + _notes([chart.description]), "chart")]
    if len(handover.importances):
        charts.append(_section("Which columns matter", importance_chart(handover.importances), "chart"))
    return f'<div class="charts">{"".join(charts)}</div>'


def _tree_section(fitted: FittedTree) -> str:
    sentences = ["Click a node for its rule and counts."]
    if fitted.n_nodes > REPORT_NODES:
        sentences.append(f"This file holds the top {REPORT_NODES:,} or so of the {fitted.n_nodes:,} nodes.")
    return _section("The tree", _notes(sentences, "on-screen") + TREE + '<div id="printed-tree"></div>', "drawing")


def _rules_section(handover: Handover, rules: Listing) -> str:
    """Thousands of rules scroll on a screen, but nobody wants them on paper."""
    if len(rules.columns[0].values) <= PRINTED_RULES:
        return _section("Rules", _listing(handover, rules), "rules")
    on_paper = _notes(["The rules are too many to print. They are in the file that this was printed from."], "on-paper")
    return _section("Rules", f'<div class="on-screen">{_listing(handover, rules)}</div>{on_paper}', "rules")


def _listing(handover: Handover, listing: Listing) -> str:
    writers = _WRITERS | {"amount": handover.summary.text}
    columns = (_cells(column, writers[column.kind]) for column in listing.columns)
    heading, *rows = (f"<tr>{''.join(cells)}</tr>" for cells in zip(*columns, strict=True))
    body = "\n".join(rows)
    table = f"<table><thead>{heading}</thead><tbody>\n{body}\n</tbody></table>"
    return f'<div class="listing" tabindex="0">{table}</div>{_notes(listing.notes)}'


def _cells(column: Column, write: Callable[[Any], str]) -> list[str]:
    """A column's heading and cells."""
    texts = ("" if pd.isna(value) else write(value) for value in column.values)
    start = ">" if column.kind == "text" else ' class="number">'
    return [f"<th{start}{escape(column.heading)}</th>", *(f"<td{start}{escape(text)}</td>" for text in texts)]
