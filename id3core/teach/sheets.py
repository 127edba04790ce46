"""A student's sheet, to print."""

from collections.abc import Sequence
from html import escape

from id3core.export.worked.data_table import data_table_html
from id3core.export.worked.markup import bullets, page, paragraph, remark
from id3core.export.worked.notation import root_notation
from id3core.teach.exercise import Exercise
from id3core.teach.links import link_to

FOR_PRACTICE = "This is for practice, not for a test: anyone can give the table to the dashboard and read off its tree."
_STYLE = """<style>
.sheet { break-after: page; margin-bottom: 4rem; }
.sheet:last-child { break-after: auto; }
.sheet header { display: flex; justify-content: space-between; align-items: baseline; gap: 2rem; }
.sheet .name { flex: 0 1 20rem; border-bottom: 1px solid #888; }
.sheet h2 { margin-top: 1rem; }
.sheet :is(ol, ul) { margin: 0.3rem 0; }
.sheet .room { min-height: 12rem; }
@media print {
  .sheet { display: flex; flex-direction: column; min-height: 240mm; margin: 0; }
  .sheet .room { flex: 1; min-height: 0; }
}
</style>"""


def sheets_html(exercises: Sequence[Exercise], address: str) -> str:
    """One document, in which each exercise starts a new page."""
    title = exercises[0].title if len(exercises) == 1 else "Exercises"
    return page(title, _STYLE + "".join(_sheet(exercise, address) for exercise in exercises))


def _sheet(exercise: Exercise, address: str) -> str:
    link = f'<a href="{escape(link_to(exercise, address))}">Open this exercise in practice mode</a>'
    parts = [
        f'<header><h1>{escape(exercise.title)}</h1><span class="name">Name:</span></header>',
        paragraph(exercise.task),
        data_table_html(exercise.workings.examples),
        f"<h2>The method: {escape(exercise.taught.title)}</h2>",
        bullets(exercise.rules),
        "<h2>What to do</h2>",
        bullets(_steps(exercise), "ol"),
        '<div class="room"></div>',
        f"<p>{link}, where each step is checked as you go.</p>",
        remark(FOR_PRACTICE),
    ]
    return f'<div class="sheet">{"".join(parts)}</div>'


def _steps(exercise: Exercise) -> list[str]:
    notation = root_notation(exercise.model.fitted)
    figures = "gain and gain ratio" if exercise.method == "c4.5" else notation.gain_name.lower()
    return [
        f"At each node that you split, give its {notation.impurity_noun} and each column's {figures}, "
        "to three decimals. Use more paper if you need it.",
        "Draw the finished tree, with the answer at each leaf. There is no need to prune it.",
    ]
