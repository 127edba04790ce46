"""What any score gives: a headline figure, its baseline and interval, and each row's loss."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from math import sqrt
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from id3core.data.labels import is_labelled
from id3core.data.splitting.structure import Structure, mark_of
from id3core.data.splitting.ties import Ties, ties_of
from id3core.evaluate.notes import unlabelled_notes
from id3core.evaluate.record import RunFacts
from id3core.evaluate.scores import spread
from id3core.tree.fitted import FittedTree
from id3core.wording import count

FEWEST_ROWS = 30  # a test of fewer is too small to judge by
N_STRETCHES = 8  # of time. Mistakes come in spells, so rows in time order are taken to vary only stretch by stretch


@dataclass(frozen=True, eq=False)
class Score(ABC):
    """Arrays have one item per row given. Rows without a target are in no figure, and a row counts by its weight."""

    fitted: FittedTree
    rows: pd.DataFrame = field(repr=False)
    stops: np.ndarray = field(repr=False)  # the node that answers
    actual: np.ndarray = field(repr=False)  # as `fitted.labels_in` gives it
    weights: np.ndarray | None = field(default=None, repr=False)

    measure: ClassVar[str]  # the name of the headline figure
    guess: ClassVar[str]  # what the baseline always answers
    higher_is_better: ClassVar[bool]
    least_overfit: ClassVar[float]  # the smallest `fall` that matters
    own_figures: ClassVar[str]  # for someone who asks for a figure of the other kind

    @abstractmethod
    def losses_of(self, answers: np.ndarray | float) -> np.ndarray:
        """Each row's loss if it were given these answers. It is 0 without a target."""

    @abstractmethod
    def figure_of(self, losses: np.ndarray) -> float:
        """The headline figure that each row's loss comes to."""

    @abstractmethod
    def text(self, figure: float) -> str:
        """A figure like the headline, as it is shown."""

    @property
    @abstractmethod
    def guessed(self) -> float:
        """The one answer that suits the training rows best."""

    @property
    @abstractmethod
    def interval(self) -> tuple[float, float]:
        """The 95% interval of the headline figure."""

    @property
    @abstractmethod
    def is_too_small(self) -> bool:
        """Whether there are too few rows to trust the headline figure."""

    @property
    @abstractmethod
    def detail(self) -> str:
        """A few words to follow the headline figure."""

    @property
    @abstractmethod
    def against_guessing(self) -> str:
        """What the tree does beside guessing, as words to follow "it"."""

    @property
    @abstractmethod
    def against_training(self) -> str:
        """What it does here beside on its training rows, as a clause."""

    @property
    @abstractmethod
    def lead(self) -> tuple[float, float]:
        """A measure that is above 0 if the tree beats guessing, and its standard error."""

    @property
    @abstractmethod
    def fall(self) -> tuple[float, float]:
        """How much worse the tree does here than in training, as a share, and the standard error of that."""

    @abstractmethod
    def figures(self) -> dict[str, Any]:
        """The main figures by their names, as plain values."""

    @cached_property
    def predicted(self) -> np.ndarray:
        """In the terms of `actual`."""
        return self.fitted.tree.answers.take(self.stops)

    @cached_property
    def losses(self) -> np.ndarray:
        return self.losses_of(self.predicted)

    @cached_property
    def baseline_losses(self) -> np.ndarray:
        return self.losses_of(self.guessed)

    @cached_property
    def headline(self) -> float:
        return self.figure_of(self.losses)

    @cached_property
    def baseline(self) -> float:
        """The headline figure of always guessing what suits the training rows best."""
        return self.figure_of(self.baseline_losses)

    @property
    def interval_text(self) -> str:
        return " to ".join(map(self.text, self.interval))

    @cached_property
    def labelled(self) -> np.ndarray:
        return is_labelled(self.actual)

    @cached_property
    def worth(self) -> np.ndarray:
        """What each row counts for: its weight or 1, and 0 without a target."""
        return self.labelled if self.weights is None else self.labelled * self.weights

    def total(self, rows: np.ndarray) -> float:
        """The worth of the rows under a mask. It is an int where it is whole."""
        total = np.count_nonzero(rows & self.worth) if self.weights is None else round(self.worth @ rows, 9)
        return int(total) if total == int(total) else float(total)

    def mean(self, values: np.ndarray) -> float:
        return float((self.worth * values).sum() / self.n)

    @cached_property
    def n(self) -> float:
        return self.total(self.labelled)

    @cached_property
    def n_rows(self) -> int:
        """The rows that count, whatever their weights."""
        return int(np.count_nonzero(self.worth))

    @cached_property
    def structure(self) -> Structure:
        """The rows' own, or else that of the table which the tree's run was on."""
        if (mark := mark_of(self.rows)) is not None:
            return mark
        of_run = RunFacts.of(self.fitted).structure
        return of_run if of_run.columns <= set(map(str, self.rows.columns)) else Structure()

    @cached_property
    def _counted(self) -> np.ndarray:
        return np.flatnonzero(self.worth)

    @cached_property
    def _ties(self) -> Ties:
        return ties_of(self.rows, self.structure).take(self._counted)

    @cached_property
    def clusters(self) -> np.ndarray | None:
        """For each row that counts, its group or its stretch of time. None where rows stand alone."""
        return self._ties.clusters(N_STRETCHES) if self.structure else None

    @cached_property
    def n_observations(self) -> float:
        """The rows, cases, groups or stretches of time that vary on their own."""
        if self.clusters is not None:
            return spread.effective_size(np.bincount(self.clusters, self.worth[self._counted]))
        return self._equal_rows

    @cached_property
    def _equal_rows(self) -> float:
        return self.n if self.weights is None or self.structure.counts else spread.effective_size(self.worth)

    def error_of(self, values: np.ndarray, worth: np.ndarray | None = None) -> float:
        """The standard error of the mean of a value for each row."""
        own = (self.worth if worth is None else worth)[self._counted].astype(float)
        values = values[self._counted].astype(float)
        if self.structure.counts and self.weights is not None:  # each case is an observation
            shares = own / own.sum()
            return sqrt((np.square(shares * (values - shares @ values)) / self.weights[self._counted]).sum())
        alone = spread.error_of_mean(values, own)
        return alone if self.clusters is None else max(alone, spread.error_of_mean(values, own, self.clusters))

    @cached_property
    def effective_rows(self) -> float:
        """How many rows of equal weight, with nothing to do with each other, would say as much as these.

        The rows of a group say less the more alike their losses are. A tree that is always right shows nothing of
        that, so the baseline's losses are looked at too.
        """
        if self.clusters is None:
            return self._equal_rows
        own, design_effects = self.worth[self._counted].astype(float), []
        for losses in (self.losses, self.baseline_losses):
            if alone := spread.error_of_mean(losses[self._counted].astype(float), own):
                design_effects.append((self.error_of(losses) / alone) ** 2)
        few_clusters = (spread.student(spread.Z_95, self.n_observations) / spread.Z_95) ** 2
        return max(self._equal_rows / max(design_effects, default=np.inf) / few_clusters, self.n_observations)

    @property
    def size_text(self) -> str:
        """As in "12 rows" or "180 rows in 30 groups"."""
        rows = count(self.n_rows, "row")
        if self.clusters is None:
            return rows
        if self._ties.groups is None:
            return f"{rows} that follow each other in time"
        return f"{rows} in {count(self.clusters.max() + 1, 'group')}"

    @cached_property
    def fallbacks(self) -> int:
        """How many rows stopped at a split that has no branch for their value."""
        return int(np.count_nonzero(self.fitted.tree.is_split.take(self.stops) & self.labelled))

    @cached_property
    def notes(self) -> tuple[str, ...]:
        notes = []
        if self.is_too_small:
            notes.append(
                f"A test of {self.size_text} is too small to trust: the true {self.measure} could be anywhere "
                f"from {self.interval_text}. Cross-validation tests more rows."
            )
        notes += self._own_notes()
        if self.fallbacks:
            rows = count(self.fallbacks, "row")
            notes.append(f"{rows} reached a split with no branch for the value, and took {self.guess} there.")
        n_unlabelled = int(np.count_nonzero(~self.labelled))
        notes += unlabelled_notes(n_unlabelled, self.fitted.schema[self.fitted.target], self.fitted.target_kind)
        return tuple(notes)

    def _own_notes(self) -> list[str]:
        return []

    def __str__(self) -> str:
        return f"{self.measure} {self.text(self.headline)} ({self.detail})"

    def __getattr__(self, name: str) -> Any:
        """Only reached for a member that this kind of score lacks."""
        raise AttributeError(f"This score has no {name!r}. {self.own_figures}")
