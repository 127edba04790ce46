"""How a model shows in a notebook: as the live explorer, with nothing to fetch."""

from html import escape

import numpy as np

from id3core.draw.explorer import asset, script, style
from id3core.draw.explorer.data import explorer_json
from id3core.export.handover import default_title
from id3core.export.report import PAGE, TREE
from id3core.export.text import to_text
from id3core.tree.fitted import FittedTree

HEIGHT = 500
MOST_NODES = 2_000  # the notebook's file keeps each output, so this is fewer than a report has
MOST_LINES = 60


def notebook_html(fitted: FittedTree) -> str:
    """The text below the explorer is for viewers that run no scripts, such as GitHub or an untrusted notebook."""
    return _explorer(fitted) + _as_text(fitted)


def _explorer(fitted: FittedTree) -> str:
    """Its frame keeps its styles and scripts apart from the notebook's, and from those of other trees."""
    title = escape(default_title(fitted))
    page = PAGE.format(
        title=title,
        style=asset("page.css") + style(),
        body=TREE,
        data=explorer_json(fitted, budget=MOST_NODES, with_rules=True),
        script=script("page"),
    )
    return (
        f'<iframe title="{title}" srcdoc="{escape(page)}" sandbox="allow-scripts" allow="fullscreen" '
        f'style="width:100%;height:{HEIGHT}px;border:0"></iframe>'
    )


def _as_text(fitted: FittedTree) -> str:
    tree = fitted.tree
    nodes_down_to = np.bincount(tree.depths[tree.live]).cumsum()
    depth = int(nodes_down_to.searchsorted(MOST_LINES, "right")) - 1
    summary = "The tree as text" if depth == fitted.depth else "The top of the tree as text"
    if fitted.n_nodes > MOST_NODES:
        summary += f". The explorer has about {MOST_NODES:,} of its {fitted.n_nodes:,} nodes"
    return f"<details><summary>{summary}</summary><pre>{escape(to_text(fitted, depth))}</pre></details>"
