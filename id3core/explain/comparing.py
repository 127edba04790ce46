"""Scoring every column at one node again, and ranking them as growth did."""

from functools import partial
from typing import NamedTuple

import numpy as np

from id3core.explain.candidates import Candidate
from id3core.explain.replay import Replay
from id3core.learn.count.block import Block
from id3core.learn.split.criteria import LOOSE_TIE, TIE
from id3core.learn.split.merits import AVERAGE_SLACK
from id3core.learn.split.splitter import Scores
from id3core.tree.fitted import FittedTree
from id3core.tree.moments import NodeMoments

ONE_VALUE, TOO_FEW_ROWS, PENALTY = "one value", "too few rows", "penalty"


class Comparison(NamedTuple):
    candidates: list[Candidate]  # best first
    ruled_out: dict[str, str]  # why each of the other columns cannot be chosen
    average_gain: float | None


def compare_columns(model: FittedTree, replay: Replay, node: int, block: Block) -> Comparison:
    if not (model.columns and _is_mixed(model, node)):
        return Comparison([], {}, None)
    scores = replay.splitter.score(block, alone=True)
    by_hand = _column_divided_by_hand(model, node)
    is_best = scores.tied_for_best()[0]
    candidates = []
    for index in _best_first(scores):
        if index == by_hand:  # its cut or grouping takes the place of the column's best
            own_scores = replay.split(node, index, block).scores
            candidates.append(_candidate(replay, node, block, index, own_scores, 0, False))
        elif scores.gain[0, index] > -np.inf:
            candidates.append(_candidate(replay, node, block, index, scores, index, bool(is_best[index])))
    return Comparison(candidates, _ruled_out(replay, block, candidates), _figure(scores, "average", 0))


def _is_mixed(model: FittedTree, node: int) -> bool:
    stats = model.tree.stats
    if isinstance(stats, NodeMoments):
        return bool(stats.squared_errors[node] > 0)
    return bool(np.count_nonzero(stats[node]) > 1)


def _column_divided_by_hand(model: FittedTree, node: int) -> int | None:
    path = model.tree.branch_numbers(node)
    is_by_hand = any(wish.path == path and wish.is_exact for wish in model.settings.wishes)
    return int(model.tree.column[node]) if is_by_hand else None


def _best_first(scores: Scores) -> list[int]:
    """Those that tie for best in the table's order, and then the others by merit and by gain."""
    is_best = scores.tied_for_best()[0]
    by_merit = np.where(is_best, -np.inf, -_without_noise(scores.merit[0]))
    by_gain = np.where(is_best, 0, -_without_noise(scores.gain[0]))
    return np.lexsort((by_gain, by_merit)).tolist()


def _without_noise(figures: np.ndarray) -> np.ndarray:
    """So that figures which differ only in their last bits are equal, whatever their unit."""
    largest = np.abs(figures[np.isfinite(figures)]).max(initial=0)
    return (figures / (largest or 1)).round(9)


def _candidate(
    replay: Replay, node: int, block: Block, index: int, scores: Scores, place: int, is_best: bool
) -> Candidate:
    """`index` is the column's in the model, and `place` in `scores`."""
    splitter = replay.splitter
    figure = partial(_figure, scores, place=place)
    gain = max(float(scores.gain[0, place]), 0.0)
    penalty, information, n_tried = figure("penalty"), figure("split_information"), figure("cuts_tried")
    ratio, below_average, in_average = None, False, False
    if penalty is not None and information:
        is_c45 = splitter.settings.criterion == "c4.5"
        net_gain = gain - penalty
        is_dropped = is_c45 and n_tried and net_gain < LOOSE_TIE
        if not is_dropped:
            ratio = net_gain / information
            below_average = net_gain < float(scores.figures["average"][0, 0]) - (AVERAGE_SLACK if is_c45 else TIE)
            in_average = not is_c45 or bool(splitter.in_average[index])
    return Candidate(
        column=splitter.data.coded[index].column.name,
        index=index,
        gain=gain,
        tied_for_best=is_best,
        penalty=penalty,
        n_tried=int(n_tried) if n_tried else None,
        split_information=information,
        ratio=ratio,
        below_average=below_average,
        in_average=in_average,
        log_p=figure("log_p"),
        log_adjustment=figure("log_adjustment"),
        _find_split=partial(replay.split, node, index, block),
    )


def _ruled_out(replay: Replay, block: Block, candidates: list[Candidate]) -> dict[str, str]:
    by_index = {candidate.index: candidate for candidate in candidates}
    reasons = {}
    for index, coded in enumerate(replay.splitter.data.coded):
        candidate = by_index.get(index)
        if candidate is None:
            codes = coded.codes.take(block.rows)
            if replay.splitter.settings.missing == "share":
                codes = codes[codes != coded.gap_code]
            reasons[coded.column.name] = TOO_FEW_ROWS if (codes != codes[:1]).any() else ONE_VALUE
        elif candidate.penalty is not None and candidate.ratio is None:
            reasons[coded.column.name] = PENALTY
    return reasons


def _figure(scores: Scores, name: str, place: int) -> float | None:
    return float(scores.figures[name][0, place]) if name in scores.figures else None
