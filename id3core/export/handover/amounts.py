"""What is handed over about a regression tree: where the amount is highest, and how far off the answers are."""

import math
from functools import cached_property

import numpy as np
import pandas as pd

from id3core.evaluate.metrics import AmountScore
from id3core.export.handover.base import Handover
from id3core.export.handover.parts import Chart, Column, Series
from id3core.summary import AmountSummary

MOST_DOTS, FEWEST_IN_A_DOT = 12, 5  # A dot is a group of rows, so that the chart shows nobody's own amount.
_MOST_TICKS = 6


class AmountHandover(Handover):
    figure_name = "mean"
    figure_kind = "amount"
    answer_kind = "amount"
    summary: AmountSummary
    score: AmountScore | None

    @property
    def segments_title(self) -> str:
        return f"Segments, highest {self.fitted.target} first"

    @property
    def node_figures(self) -> np.ndarray:
        return self.summary.means

    def figure_text(self, figure: float) -> str:
        return self.summary.text(figure)

    def ranked(self, nodes: np.ndarray) -> np.ndarray:
        return nodes[np.argsort(-self.summary.predictions(nodes), kind="stable")]

    @cached_property
    def tested(self) -> pd.DataFrame | None:
        if self.score is None:
            return None
        segments = self.score.segments().set_index("node")
        return segments.assign(figure=segments["observed"])

    @cached_property
    def _judged(self) -> pd.DataFrame:
        """The segments of the test rows, or else those of the training rows in the same form."""
        if self.tested is not None:
            return self.tested
        summary, leaves = self.summary, self.leaves
        answers, means = summary.predictions(leaves), summary.means[leaves]
        errors = np.hypot(summary.spreads[leaves], answers - means)
        return pd.DataFrame({"mean": answers, "rows": summary.rows[leaves], "observed": means, "error": errors})

    @cached_property
    def _errors(self) -> tuple[float, float, float]:
        """The typical error, that of guessing the mean, and R²."""
        if self.score:
            return self.score.headline, self.score.baseline, self.score.r2
        error = math.sqrt(np.average(self._judged["error"] ** 2, weights=self._judged["rows"]))
        guessing = self.summary.spreads.item(0)
        return error, guessing, 1 - (error / guessing) ** 2 if guessing else 1.0

    def _error_text(self, error: float) -> str:
        """With the digits that the verdict gives it."""
        return self.score.text(error) if self.score else self.figure_text(error)

    def own_figures(self) -> list[tuple[str, str]]:
        error, guessing, r2 = self._errors
        return [
            (f"Typical error on {self.judged_rows} rows", self._error_text(error)),
            ("Typical error of guessing the mean", self._error_text(guessing)),
            (f"R² on {self.judged_rows} rows", f"{r2:.3f}"),
        ]

    def segment_columns(self, nodes: np.ndarray) -> list[Column]:
        means, answers = self.of_training_rows(nodes, self.summary.means), self.summary.predictions(nodes)
        columns = [
            Column("Mean", "amount", means),
            Column("Spread", "amount", self.of_training_rows(nodes, self.summary.spreads)),
        ]
        if not np.array_equal(answers, means):
            columns.append(Column("Answer", "amount", answers.tolist()))
        if self.tested is not None:
            tested = self.tested.reindex(nodes)
            columns += [
                Column("Test rows", "rows", tested["rows"].fillna(0).tolist()),
                Column("Test mean", "amount", tested["observed"].tolist()),
                Column("Typical error", "amount", tested["error"].tolist()),
            ]
        return columns

    def segment_notes(self) -> list[str]:
        notes = ["The spread is the standard deviation of a segment's training rows."]
        if self.score:
            notes.append("The typical error is the root of the mean squared error on its test rows.")
        return notes

    def overall(self) -> str:
        mean, spread = self.figure_text(self.summary.means[0]), self.figure_text(self.summary.spreads[0])
        return f"Overall, the mean of {self.fitted.target} is {mean}, with a standard deviation of {spread}."

    def beside_overall(self, figure: float) -> str:
        return f"{self.figure_text(figure - self.summary.means[0])} above the overall mean"

    def how_well(self) -> list[str]:
        error, guessing, _ = self._errors
        sentences = [
            f"On the {self.judged_rows} rows, the answer is typically off by {self._error_text(error)}. "
            f"Always guessing the mean is off by {self._error_text(guessing)}."
        ]
        if self.score:
            sentences.append(
                f"On new rows, that typical error is likely to be {self.score.interval_text}. "
                f"It weighs large misses more: the plain average miss is {self.score.text(self.score.mae)}."
            )
        return sentences

    def chart(self) -> Chart:
        dots = _grouped(self._judged)
        predicted, actual, spread = (dots[name].to_numpy() for name in ("predicted", "actual", "spread"))
        ticks = _round_ticks(min(*predicted, *(actual - spread)), max(*predicted, *(actual + spread)))
        ends = [ticks[0], ticks[-1]]
        rows = self.judged_rows
        return Chart(
            title="Predicted against actual",
            description=f"Each dot is a group of {rows} rows with like answers, and its whisker is their standard "
            "deviation. A dot on the line was predicted rightly on average.",
            x_title="Predicted",
            y_title="Actual",
            kind="amount",
            ticks=ticks,
            tick_text=self.figure_text,
            series=[
                Series("Exactly right", "reference", ends, ends),
                Series(f"{rows.title()} rows", "dots", predicted.tolist(), actual.tolist(), spread.tolist()),
            ],
        )


def _grouped(segments: pd.DataFrame) -> pd.DataFrame:
    """Neighbouring segments, pooled until each group has enough rows."""
    rows = segments["rows"].to_numpy(float)
    enough = max(rows.sum() / MOST_DOTS, FEWEST_IN_A_DOT)
    groups, group, held = np.zeros(len(rows), int), 0, 0.0
    for at, remaining in enumerate(rows[::-1].cumsum()[::-1]):
        if held >= enough and remaining >= FEWEST_IN_A_DOT:
            group, held = group + 1, 0.0
        groups[at] = group
        held += rows[at]

    def mean(values: np.ndarray) -> np.ndarray:
        return np.bincount(groups, rows * values) / np.bincount(groups, rows)

    answers, observed, errors = (segments[name].to_numpy() for name in ("mean", "observed", "error"))
    actual = mean(observed)
    within_segments = np.maximum(errors**2 - (answers - observed) ** 2, 0)
    variance = mean(within_segments + (observed - actual[groups]) ** 2)
    return pd.DataFrame({"predicted": mean(answers), "actual": actual, "spread": np.sqrt(variance)})


def _round_ticks(low: float, high: float) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten, from at most `low` to at least `high`."""
    if high - low <= 1e-12 * abs(high):
        margin = abs(high) / 10 or 1
        low, high = low - margin, high + margin
    least_step = (high - low) / (_MOST_TICKS - 1)
    power = 10.0 ** math.floor(math.log10(least_step))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least_step)
    return [multiple * step for multiple in range(math.floor(low / step), math.ceil(high / step) + 1)]
