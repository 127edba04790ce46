"""What the colours of a drawn tree mean."""

from collections.abc import Sequence

from id3core.draw.nodes import MOST_CLASSES, percent, rate_scale
from id3core.draw.palette import RATE_COLOURS, class_colours
from id3core.tree.fitted import FittedTree


def legend_title(fitted: FittedTree) -> str:
    positive = fitted.tree.rule.positive
    return fitted.target if positive is None else f"{fitted.target} = {fitted.classes[positive]}"


def legend_entries(fitted: FittedTree, drawn: Sequence[int] = ()) -> list[tuple[str, str]]:
    """Colours with their words: the ends and middle of the scale of rates, or else the classes.

    Of very many classes, it names those that the largest of the `drawn` nodes answer.
    """
    tree, classes = fitted.tree, fitted.classes
    if scale := rate_scale(tree):
        marks = ["0%", f"{percent(scale.overall)} overall", percent(scale.top) + " or more" * (scale.top < 1)]
        return list(zip(RATE_COLOURS, marks, strict=True))
    codes, colours = list(range(len(classes))), class_colours(len(classes))
    if len(classes) <= MOST_CLASSES:
        return [(colours[code], str(classes[code])) for code in codes]
    answers = tree.answers[sorted(drawn, key=lambda node: -tree.counts.totals[node])].tolist()
    codes = sorted(list(dict.fromkeys(answers))[:MOST_CLASSES])
    others = (RATE_COLOURS[1], f"{len(classes) - len(codes):,} more classes")
    return [*((colours[code], str(classes[code])) for code in codes), others]
