"""What is handed over about a tree of classes: who is likeliest to be of the class of interest."""

from functools import cached_property

import numpy as np
import pandas as pd

from id3core.evaluate import ranking
from id3core.evaluate.metrics import training_accuracy
from id3core.evaluate.notes import percent
from id3core.evaluate.ranking import TOP_SHARE
from id3core.export.handover.base import Handover
from id3core.export.handover.parts import Chart, Column, Series
from id3core.summary.base import ratio
from id3core.wording import amount, count

_CURVE_POINTS = 100


class ClassHandover(Handover):
    figure_name = "rate"
    figure_kind = "share"
    answer_kind = "text"

    @property
    def interest(self) -> str:
        """What the segments are ranked by, as in "Churn = Yes"."""
        return f"{self.fitted.target} = {ranking.class_of_interest(self.fitted)}"

    @property
    def segments_title(self) -> str:
        return f"Segments, best first for {self.interest}"

    @cached_property
    def node_figures(self) -> np.ndarray:
        return ratio(self.fitted.tree.counts.of_class(ranking.interest_number(self.fitted)), self.summary.rows)

    def figure_text(self, figure: float) -> str:
        return percent(figure)

    @cached_property
    def _probabilities(self) -> np.ndarray:
        return self.fitted.tree.share_of(ranking.interest_number(self.fitted))

    def ranked(self, nodes: np.ndarray) -> np.ndarray:
        return nodes[ranking.best_first(self.fitted.tree, self._probabilities, nodes)]

    @cached_property
    def _training(self) -> pd.DataFrame:
        return ranking.gains(self.fitted)

    @cached_property
    def tested(self) -> pd.DataFrame | None:
        if self.score is None:
            return None
        segments = self.score.segments().set_index("node")
        return segments.assign(figure=segments["rate"])

    @cached_property
    def _gains(self) -> dict[str, pd.DataFrame]:
        """By "training" and "test". Test rows can judge the order only if some are cases."""
        if self.tested is None or not self.tested["cases"].any():
            return {"training": self._training.set_index("node")}
        return {"training": self._training.set_index("node"), "test": self.tested}

    def _found_in_top(self, rows: str) -> str:
        return percent(ranking.found_in_top(self._gains[rows], TOP_SHARE))

    def own_figures(self) -> list[tuple[str, str]]:
        *_, ranked_rows = self._gains
        accuracy = self.score.headline if self.score else training_accuracy(self.fitted)
        return [
            (f"Overall rate of {self.interest}", percent(self.node_figures[0])),
            (f"Found in the top fifth of {ranked_rows} rows", self._found_in_top(ranked_rows)),
            (f"Accuracy on {self.judged_rows} rows", percent(accuracy)),
        ]

    def segment_columns(self, nodes: np.ndarray) -> list[Column]:
        rates = self.of_training_rows(nodes, self.node_figures)
        lifts = self.of_training_rows(nodes, ratio(self.node_figures, self.node_figures[0]))
        columns = [Column("Rate", "share", rates), Column("Lift", "ratio", lifts)]
        if not np.allclose(self._probabilities[nodes], rates):
            columns.append(Column("Probability", "share", self._probabilities[nodes].tolist()))
        if self.tested is not None:
            tested = self.tested.reindex(nodes)
            columns += [
                Column("Test rows", "rows", tested["rows"].fillna(0).tolist()),
                Column("Test rate", "share", tested["rate"].tolist()),
                Column("Test lift", "ratio", tested["lift"].tolist()),
            ]
        *_, gains = self._gains.values()
        running = gains[["share of rows", "share found"]].reindex(nodes).ffill().fillna(0)
        return [
            *columns,
            Column("Rows so far", "share", running["share of rows"].tolist()),
            Column("Found so far", "share", running["share found"].tolist()),
        ]

    def segment_notes(self) -> list[str]:
        *_, rows = self._gains
        return [
            f"A case is a row with {self.interest}. The rate is the share of a segment's rows that are cases, and the "
            "lift is that rate divided by the overall rate.",
            f"“So far” adds up the {rows} rows from the first segment down.",
        ]

    def overall(self) -> str:
        why = ""
        if self.fitted.settings.positive is None and (n_classes := len(self.fitted.classes)) > 2:
            why = f", since no class of interest was chosen and it is the rarest of {n_classes:,}"
        rate = percent(self.node_figures[0])
        return f"Overall, {rate} of the training rows have {self.interest}. These are the cases to find{why}."

    def beside_overall(self, figure: float) -> str:
        return f"{figure / self.node_figures[0]:.1f} times the overall rate"

    def how_well(self) -> list[str]:
        cases, in_training = f"of those with {self.interest}", self._found_in_top("training")
        if self.score is None:
            return [f"The top fifth of the training rows holds {in_training} {cases}."]
        if "test" not in self._gains:
            return [f"No test row has {self.interest}, so the order of the segments could not be checked."]
        return [
            f"The top fifth of the test rows holds {self._found_in_top('test')} {cases}, "
            f"where a random fifth would hold {TOP_SHARE:.0%}. In the training rows it holds {in_training}."
        ]

    def outcomes(self) -> list[str]:
        costs = (self.fitted.record or {}).get("costs")
        if costs is None and self.fitted.settings.cutoff is None:
            return []
        if self.score:
            outcomes = self.score.at_cutoff()
        else:
            answers = self.summary.predictions(self._training["node"].to_numpy())
            outcomes = ranking.outcomes(self._training, answers == ranking.class_of_interest(self.fitted))
        sentences = [
            self.summary.tree_note(),
            f"Among the {self.judged_rows} rows, the tree finds {count(outcomes.found, 'case')}, misses "
            f"{amount(outcomes.missed)}, raises {count(outcomes.false_alarms, 'false alarm')}, and rightly passes "
            f"{count(outcomes.rightly_passed, 'row')}.",
        ]
        if costs is not None:
            miss, false_alarm = ranking.checked_costs(costs)
            sentences.append(
                f"A miss costs {miss:,g} and a false alarm {false_alarm:,g}, "
                f"so the total cost is {amount(outcomes.cost(miss, false_alarm))}."
            )
        return list(filter(None, sentences))

    def chart(self) -> Chart:
        picked = np.linspace(0, 1, _CURVE_POINTS + 1).tolist()
        *_, main = self._gains
        series = [Series("At random", "reference", [0, 1], [0, 1])]
        for rows, gains in self._gains.items():
            found = np.interp(picked, [0, *gains["share of rows"]], [0, *gains["share found"]])
            series.append(Series(f"{rows.title()} rows", "main" if rows == main else "other", picked, found.tolist()))
        in_top = ranking.found_in_top(self._gains[main], TOP_SHARE)
        return Chart(
            title="How many cases you find",
            description=f"Gains chart. The top fifth of the {main} rows holds {in_top:.0%} of the cases.",
            x_title="Rows picked, best segments first",
            y_title="Cases found",
            kind="share",
            ticks=(0, 0.2, 0.4, 0.6, 0.8, 1),
            tick_text="{:.0%}".format,
            series=series,
            mark=(TOP_SHARE, in_top),
        )
