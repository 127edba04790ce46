"""What a tree found, in plain sentences for a reader who does not know trees."""

from id3core.explain.conditions import Wording, rule_text
from id3core.export.handover.base import Handover
from id3core.wording import count, listed

MOST_SEGMENTS = 3
MOST_DRIVERS = 3
LEAST_SIZE = 0.01  # of the training rows. A smaller segment's figure is mostly luck.
_VALUES_IN_A_SENTENCE = 5


def findings(handover: Handover) -> list[tuple[str, list[str]]]:
    """Headings, each with its sentences."""
    sections = [
        ("Where to look first", _top_segments(handover)),
        ("What drives it", _drivers(handover)),
        ("How well it held", _how_well(handover)),
        ("Where the line is drawn", handover.outcomes()),
    ]
    return [(heading, sentences) for heading, sentences in sections if sentences]


def _top_segments(handover: Handover) -> list[str]:
    leaves, rows, figures = handover.leaves, handover.summary.rows, handover.node_figures
    sentences = [handover.overall()]
    if len(leaves) == 1:
        return [*sentences, f"The tree has one leaf, so it finds no segment with a higher {handover.figure_name}."]
    large = leaves[rows[leaves] >= LEAST_SIZE * rows[0]]
    high = large[figures[large] > figures[0]][:MOST_SEGMENTS].tolist()
    low = large[figures[large] < figures[0]][-1:].tolist()
    if not high:
        sentences.append(f"No segment with at least {LEAST_SIZE:.0%} of the rows has a higher {handover.figure_name}.")
    sentences += [_segment(handover, node) for node in high + low]
    if high != leaves[: len(high)].tolist():
        sentences.append(f"Segments with under {LEAST_SIZE:.0%} of the rows are left to the table of segments.")
    return sentences


def _segment(handover: Handover, node: int) -> str:
    rule = rule_text(handover.fitted, node, _VALUES_IN_A_SENTENCE)
    figure, rows = handover.node_figures[node], count(handover.summary.rows[node], "row")
    text = handover.figure_text(figure)
    if figure > handover.node_figures[0]:
        sentence = f"The {handover.figure_name} is {text} where {rule}."
        sentence += f" That is {handover.beside_overall(figure)}, in {rows}."
    else:
        sentence = f"At the other end, it is only {text} where {rule} ({rows})."
    if handover.tested is not None and node in handover.tested.index:
        tested = handover.tested.loc[node]
        sentence += f" It is {handover.figure_text(tested['figure'])} in the {count(tested['rows'], 'test row')} there."
    return sentence


def _drivers(handover: Handover) -> list[str]:
    if not handover.fitted.used_columns:
        return []
    shares, rows = handover.importances.head(MOST_DRIVERS), handover.judged_rows
    ranked = f"No column helps on the {rows} rows."
    if len(shares):
        ranked = (
            f"On the {rows} rows, the column that matters most is {shares.index[0]}, "
            f"with {shares.iloc[0]:.0%} of what the columns contribute."
        )
    if others := [f"{name} ({share:.0%})" for name, share in shares.iloc[1:].items()]:
        ranked += f" It is followed by {listed(others)}."
    return [ranked, *_first_question(handover), "These are patterns in the rows, and need not be causes."]


def _first_question(handover: Handover) -> list[str]:
    """Which way the root's column works, from its branches with the highest and the lowest figure."""
    fitted, rows = handover.fitted, handover.summary.rows
    wording = Wording(fitted, _VALUES_IN_A_SENTENCE)
    figures = {
        branch: handover.node_figures[branch.child]
        for branch in wording.branches.at(0)
        if branch.child is not None and rows[branch.child] >= LEAST_SIZE * rows[0]
    }
    if len(set(figures.values())) < 2:
        return []
    high, low = (
        f"{handover.figure_text(figures[branch])} where {wording.condition(0, branch)}"
        for branch in (max(figures, key=figures.__getitem__), min(figures, key=figures.__getitem__))
    )
    return [f"The tree asks first about {fitted.column_at(0).name}. The {handover.figure_name} is {high}, and {low}."]


def _how_well(handover: Handover) -> list[str]:
    if handover.score is None:
        return ["These figures come from the training rows, so expect less on new ones.", *handover.how_well()]
    return list(filter(None, [*handover.how_well(), handover.finding]))
