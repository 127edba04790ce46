"""What a tree found, in plain sentences for a reader who does not know trees."""

import pandas as pd

from id3core.evaluate import ranking
from id3core.evaluate.notes import percent
from id3core.evaluate.ranking import TOP_SHARE
from id3core.evaluate.verdict import verdict
from id3core.explain.conditions import Wording, rule_text
from id3core.export.handover import Handover
from id3core.wording import count, listed

MOST_SEGMENTS = 3
MOST_DRIVERS = 3
LEAST_SIZE = 0.01  # of the training rows. A smaller segment's rate is mostly luck, and it holds few cases.
_VALUES_IN_A_SENTENCE = 5


def findings(handover: Handover) -> list[tuple[str, list[str]]]:
    """Headings, each with its sentences."""
    sections = [
        ("Where to look first", _top_segments(handover)),
        ("What drives it", _drivers(handover)),
        ("How well it held", _how_well(handover)),
    ]
    return [(heading, sentences) for heading, sentences in sections if sentences]


def _top_segments(handover: Handover) -> list[str]:
    fitted, segments = handover.fitted, handover.training
    sentences = [f"Overall, {percent(handover.overall_rate)} of the training rows have {handover.interest}."]
    is_unchosen = fitted.tree.rule.positive is None and len(fitted.classes) > 2
    why = f", since no class of interest was chosen and it is the rarest of {len(fitted.classes):,}" * is_unchosen
    sentences[0] += f" These are the cases to find{why}."
    if len(segments) == 1:
        return [*sentences, "The tree has one leaf, so it finds no segment with a higher rate."]
    large = segments[segments["rows"] >= LEAST_SIZE * segments["rows"].sum()]
    high, low = large[large["lift"] > 1].head(MOST_SEGMENTS), large[large["lift"] < 1].tail(1)
    if high.empty:
        sentences.append(f"No segment with at least {LEAST_SIZE:.0%} of the rows has a higher rate.")
    sentences += [_segment(handover, segment) for _, segment in pd.concat([high, low]).iterrows()]
    if len(high) and high.index[-1] >= len(high):
        sentences.append(f"Segments with under {LEAST_SIZE:.0%} of the rows are left to the table of segments.")
    return sentences


def _segment(handover: Handover, segment: pd.Series) -> str:
    rule = rule_text(handover.fitted, int(segment["node"]), _VALUES_IN_A_SENTENCE)
    rate, rows = percent(segment["rate"]), count(segment["rows"], "row")
    if segment["lift"] > 1:
        sentence = f"The rate is {rate} where {rule}. That is {segment['lift']:.1f} times the overall rate, in {rows}."
    else:
        sentence = f"At the other end, it is only {rate} where {rule} ({rows})."
    if (tested := handover.tested) is not None:
        for own in tested[tested["node"] == segment["node"]].itertuples():
            sentence += f" It is {percent(own.rate)} in the {count(own.rows, 'test row')} there."
    return sentence


def _drivers(handover: Handover) -> list[str]:
    if not handover.fitted.used_columns:
        return []
    shares, rows = handover.importances.head(MOST_DRIVERS), "training" if handover.score is None else "test"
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
    """Which way the root's column works, from its branches with the highest and the lowest rate."""
    fitted = handover.fitted
    counts, wording = fitted.tree.counts, Wording(fitted, _VALUES_IN_A_SENTENCE)
    cases = counts.of_class(ranking.interest_number(fitted))
    rates = {
        branch: cases[branch.child] / counts.totals[branch.child]
        for branch in wording.branches.at(0)
        if branch.child is not None and counts.totals[branch.child] >= LEAST_SIZE * counts.totals[0]
    }
    if len(set(rates.values())) < 2:
        return []
    high, low = (
        f"{percent(rates[branch])} where {wording.condition(0, branch)}"
        for branch in (max(rates, key=rates.__getitem__), min(rates, key=rates.__getitem__))
    )
    return [f"The tree asks first about {fitted.column_at(0).name}. The rate is {high}, and {low}."]


def _how_well(handover: Handover) -> list[str]:
    score, in_training = handover.score, percent(ranking.found_in_top(handover.training, TOP_SHARE))
    cases = f"of those with {handover.interest}"
    if score is None:
        return [
            "No test rows were given. These figures come from the training rows, so expect less on new ones.",
            f"The top fifth of the training rows holds {in_training} {cases}.",
        ]
    if handover.tested is None:
        gains = f"No test row has {handover.interest}, so the order of the segments could not be checked."
    else:
        in_test = percent(ranking.found_in_top(handover.tested, TOP_SHARE))
        gains = (
            f"The top fifth of the test rows holds {in_test} {cases}, "
            f"where a random fifth would hold {TOP_SHARE:.0%}. In the training rows it holds {in_training}."
        )
    return [gains, verdict(handover.fitted, score).sentence]
