"""A node's working as HTML, for the screen and for a worked solution to download."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from itertools import islice

import numpy as np

from id3core.explain.reasons import COST_NAMES
from id3core.explain.working import Candidate, Working, Workings
from id3core.tree.fitted import FittedTree
from id3core.wording import amount, p_text

STYLE = files(__package__).joinpath("worked.css").read_text(encoding="utf-8")
MOST_NODES = 300
MOST_BRANCHES = 60
MOST_CLASSES = 26
MOST_OPENABLE = 100  # candidates past these are listed with their gain alone
MOST_TERMS = 12
LEAF_COSTS = {
    "pessimistic": "A leaf costs its training errors plus 0.5. On equality the split stays.",
    "error-based": "A leaf costs its rows times the upper confidence limit of its error rate.",
    "reduced-error": "A leaf costs its errors on the third of the training rows that growth did not see.",
    "cost-complexity": "A leaf costs its training errors plus the price of a leaf.",
}


def html_table(head: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    return f'<div class="scroll"><table>{line("th", head)}{"".join(line("td", row) for row in rows)}</table></div>'


def _paragraph(text: str, style: str = "") -> str:
    return f'<p class="{style}">{escape(text)}</p>'


def _terms(terms: Sequence[str]) -> str:
    return " ".join([*terms[:MOST_TERMS], *["…"] * (len(terms) > MOST_TERMS)])


def impurity_sum(counts: np.ndarray, criterion: str) -> str:
    """The formula with the fractions written out."""
    fractions = [f"({amount(count)}/{amount(counts.sum())})" for count in counts if count]
    if criterion == "gini":
        return "1 " + _terms([f"− {fraction}²" for fraction in fractions])
    return _terms([f"− {fraction} log₂{fraction}" for fraction in fractions])


class NodeWriter:
    def __init__(self, model: FittedTree, working: Working, open_all: bool) -> None:
        self.model, self.working, self.open_all = model, working, open_all
        self.criterion = model.settings.criterion
        self.measure = "Gini impurity" if self.criterion == "gini" else "Entropy"
        commonest = np.argsort(-working.counts, kind="stable")[:MOST_CLASSES]
        self.present = np.sort(commonest[working.counts[commonest] > 0])
        self.classes = [model.classes[index] for index in self.present]

    def html(self) -> str:
        parts = [self.impurity(), self.candidates(), self.chi_squared(), self.costs()]
        if self.working.leaf_reason:
            parts += ["<h4>Why it is a leaf</h4>", _paragraph(self.working.leaf_reason)]
        return f'<div class="working">{"".join(parts)}</div>'

    def impurity(self) -> str:
        working = self.working
        counts = "; ".join(f"{self.model.classes[index]}: {working.counts[index]:,}" for index in self.present)
        if unlisted := np.count_nonzero(working.counts) - len(self.present):
            counts += f"; and {unlisted:,} rarer classes, which the sums include"
        weighted = " Each class is weighted to the same total." if self.model.settings.class_weight else ""
        extra = working.counts.sum() - self.model.tree.counts[working.node].sum()
        made_up = (
            f" Of these, {extra:,} are made-up extra rows, which count in gains and post-pruning." if extra else ""
        )
        formula = impurity_sum(working.weighted_counts, self.criterion)
        return (
            f"<h4>{self.measure}</h4>"
            + _paragraph(f"Rows: {working.counts.sum():,} ({counts}).{made_up}{weighted}", "quiet")
            + _paragraph(f"{formula} = {working.impurity:.5f}", "sum")
        )

    def candidates(self) -> str:
        working = self.working
        if not working.candidates:
            return ""
        by_ratio = self.criterion == "gain-ratio"
        parts = [f"<h4>Columns, ranked by {'gain ratio' if by_ratio else 'gain'}</h4>"]
        if working.forced and working.chosen:
            parts.append(_paragraph(f"{working.chosen.column} was forced here by hand."))
        elif working.tie:
            parts.append(_paragraph(f"A tie between {', '.join(working.tie[:MOST_TERMS])}: the leftmost column wins."))
        widest = max(candidate.ratio or 0 if by_ratio else candidate.gain for candidate in working.candidates)
        parts += [self.candidate(candidate, widest) for candidate in working.candidates[:MOST_OPENABLE]]
        if rest := working.candidates[MOST_OPENABLE:]:
            listed = ", ".join(f"{candidate.column} {candidate.gain:.5f}" for candidate in rest)
            parts.append(f"<details><summary>{len(rest):,} more</summary><div>{_paragraph(listed)}</div></details>")
        return "".join(parts)

    def candidate(self, candidate: Candidate, widest: float) -> str:
        chosen, by_ratio = candidate is self.working.chosen, self.criterion == "gain-ratio"
        figure = candidate.ratio if by_ratio else candidate.gain
        width = max(figure or 0, 0) / widest if widest > 0 else 0
        return (
            f'<details class="{"chosen" * chosen}"{" open" * (chosen or self.open_all)}><summary>'
            f"<span>{escape(candidate.column)}{' ✓' * chosen}</span>"
            f'<span class="bar" style="width:{width:.1%}"></span>'
            f"<span>{'below average gain' if figure is None else f'{figure:.5f}'}</span></summary>"
            f"<div>{self.branches(candidate)}{self.gain(candidate)}</div></details>"
        )

    def branches(self, candidate: Candidate) -> str:
        total = amount(self.working.weighted_counts.sum())
        rows = [
            [branch.label, *branch.counts[self.present], f"{amount(branch.size)}/{total}", f"{branch.impurity:.5f}"]
            for branch in candidate.branches[:MOST_BRANCHES]
        ]
        return html_table(["Branch", *self.classes, "Weight", self.measure], rows) + _more_branches(candidate)

    def gain(self, candidate: Candidate) -> str:
        total = amount(self.working.weighted_counts.sum())
        terms = [
            f"− ({amount(each.size)}/{total}) × {each.impurity:.5f}" for each in candidate.branches[:MOST_BRANCHES]
        ]
        lines = [f"Gain = {self.working.impurity:.5f} {_terms(terms)} = {candidate.gain:.5f}"]
        if candidate.penalty:
            lines.append(f"A threshold pays log₂(cuts tried) / rows = {candidate.penalty:.5f}")
        if candidate.ratio is not None:
            lines.append(
                f"Gain ratio = {candidate.gain - (candidate.penalty or 0):.5f} / {candidate.split_information:.5f} "
                f"(the entropy of the branch sizes) = {candidate.ratio:.5f}"
            )
        return "".join(_paragraph(line, "sum") for line in lines)

    def chi_squared(self) -> str:
        test, chosen, settings = self.working.chi_squared, self.working.chosen, self.model.settings
        if test is None or chosen is None:
            return ""
        children = self.model.tree.children(self.working.node)
        observed = self.model.tree.counts[children.start : children.stop]
        rows = [
            [branch.label, *(f"{seen[index]:,} ({expected[index]:.2f})" for index in self.present)]
            for branch, seen, expected in zip(chosen.branches[:MOST_BRANCHES], observed, test.expected.T, strict=False)
        ]
        passes = test.p[0] <= settings.significance
        verdict = f"That is {'within' if passes else 'above'} the significance level of {settings.significance:g}"
        return (
            "<h4>Chi-squared test of the split</h4>"
            + _paragraph("Rows seen, and in brackets the rows expected if the split told nothing.", "quiet")
            + html_table([chosen.column, *self.classes], rows)
            + _more_branches(chosen)
            + _paragraph(
                f"χ² = {test.statistic[0]:.3f}, degrees of freedom = {test.freedom[0]}, {p_text(test.p[0])}. "
                f"{verdict}{'.' if settings.pre_prune else ', but pre-pruning is off.'}",
                "sum",
            )
        )

    def costs(self) -> str:
        if self.working.costs is None:
            return ""
        settings, (as_leaf, with_split) = self.model.settings, map(amount, self.working.costs)
        if settings.post_prune:
            verdict = "The split was cut." if self.working.leaf_reason else "The split stays."
        else:
            verdict = "Post-pruning is off."
        return (
            f"<h4>{COST_NAMES[settings.prune_rule].capitalize()}</h4>"
            + _paragraph(f"{LEAF_COSTS[settings.prune_rule]} A split costs what its leaves cost, once pruned.", "quiet")
            + _paragraph(f"As a leaf: {as_leaf}. With the split: {with_split}. {verdict}", "sum")
        )


def _more_branches(candidate: Candidate) -> str:
    hidden = len(candidate.branches) - MOST_BRANCHES
    return _paragraph(f"And {hidden:,} more branches, which the sums include.", "quiet") if hidden > 0 else ""


def node_html(model: FittedTree, working: Working, open_all: bool = False) -> str:
    """A fragment that needs STYLE."""
    return NodeWriter(model, working, open_all).html()


def worked_solution(workings: Workings, root: int = 0) -> str:
    """One HTML page with the working at each node from `root` down, depth first. A large tree gives its top levels."""
    model, tree = workings.model, workings.model.tree
    nodes = np.flatnonzero(tree.live & tree.below(root))
    shown = set(nodes[:MOST_NODES].tolist())
    sections = []
    for node in islice((node for node in tree.walk(root) if node in shown), len(shown)):
        working = workings.at(node)
        answer = f"split on {model.column_at(node).name}" if tree.is_split[node] else str(model.class_at(node))
        title = escape(f"{working.rule if node else 'All rows'} → {answer}")
        sections.append(f"<h2>{title}</h2>{node_html(model, working, open_all=len(nodes) <= 40)}")
    left_off = f"These are the top {MOST_NODES} of {len(nodes):,} nodes." if len(nodes) > MOST_NODES else ""
    title = escape(f"Worked solution: predicting {model.target}")
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>'
        '<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">'
        "<style>body{font-family:system-ui,sans-serif;max-width:55rem;margin:2rem auto;padding:0 1rem}"
        f"h2{{font-size:1.15rem;margin-top:2.5rem}}{STYLE}</style>"
        f"<h1>{title}</h1>{_paragraph(left_off)}{''.join(sections)}</html>"
    )
