"""Finding the column that says whose row this is: which person's, shop's or country's."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from id3core.data.counters import AMOUNT_WORDS, name_words, names_an_id
from id3core.data.evidence import N_BINS, bands, explained_share
from id3core.data.splitting.glance import Glance, Glanced
from id3core.data.splitting.order import names_a_time

FEWEST_GROUPS, FEWEST_IN_A_PANEL, FEWEST_SUBJECTS = 15, 10, 5
MANY_GROUPS = 50
MOST_GROUPS = 0.75  # as a share of them
DERIVED = 0.5  # the rank correlation from which one column may be worked out from another
LEAST_REPEATED, MOST_REPEATED = 0.1, 0.75  # of the rows, that share their group: with a telling name, and without
NEARLY_ALL_REPEATED = 0.9  # in a measurement
MOST_IN_ONE = 0.3  # of the rows. A value with more is a category, or stands for "none"
MOST_PAIRS = 1000
CONSTANT, ALIKE = 0.95, 0.6  # of a column within groups, where 0 is chance and 1 is always
CLEAR_SHARE, FINGERPRINT_SHARE = 0.05, 0.6  # of the target's variation

SUBJECTS = {"subject", "subj", "patient", "person", "participant", "respondent", "individual", "customer", "client"}
SUBJECTS |= {"user", "student", "pupil", "child", "employee", "speaker", "pid", "sid", "uid"}
# Numbers under these names are labels, but as often those of an ordinary category.
UNITS = {"household", "family", "school", "hospital", "clinic", "firm", "company", "shop", "store", "country", "site"}
NUMBERING = {"id", "no", "nr", "num", "number", "name", "code"}
VISITS = {"visit", "wave", "round", "trial", "session", "occasion", "age", "days", "weeks", "months", "years"}


@dataclass(frozen=True, eq=False)
class Candidate:
    """A column whose codes may be groups, and the evidence for that. Each piece is worked out only when needed."""

    glance: Glance
    column: Glanced
    within: Glanced | None = None  # the centre, where the numbering starts again in each

    @property
    def names(self) -> tuple[str, ...]:
        return (self.column.name,) if self.within is None else (self.within.name, self.column.name)

    @property
    def is_group(self) -> bool:
        name, n_groups = self.column.name, len(self.sizes)
        if names_a_subject(name):
            return self.lie_together or self.are_even or self.n_alike > 0 or self.shares_target
        if n_groups < FEWEST_GROUPS:
            return n_groups >= FEWEST_IN_A_PANEL and self.is_a_panel
        if self.is_a_panel:
            return True
        if names_an_id(name):
            stands_out = self.are_even or self.n_alike > 0
            return self.lie_together or self.is_known_by_others or (stands_out and self.shares_target)
        if self.column.share_repeated < MOST_REPEATED * self.glance.share:
            return False
        if self.column.kind == "number" and not self.are_labels:
            return False
        if not (self.lie_together or self.are_even or self.is_known_by_others):
            return False
        are_copies = self.n_constant == len(self.others)
        return not are_copies and (self.shares_target or (self.lie_together and self.n_constant >= 2))

    @property
    def is_fingerprint(self) -> bool:
        """Whether a measurement tells people apart, as an exact age does once their names have been removed."""
        if self.explained < FINGERPRINT_SHARE:
            return False
        in_bins = explained_share(bands(self.column.numbers, 8), self.glance.outcomes)
        return self.explained > 2 * in_bins and (self.n_alike > 0 or self.lie_together)

    @property
    def is_the_class(self) -> bool:
        """Whether most groups have a class of their own, so that no tree could answer for a new one."""
        n_classes = np.count_nonzero(np.bincount(self.glance.outcomes + 1)[1:])
        return bool(n_classes > max(N_BINS, MOST_GROUPS * len(self.sizes))) and self.explained >= FINGERPRINT_SHARE

    @property
    def rank(self) -> tuple[float, ...]:
        """A person comes before the item that they rated, and before the school that they go to."""
        name = self.column.name
        return (names_a_subject(name), names_an_id(name), self.lie_together, self.n_constant, self.explained)

    @cached_property
    def codes(self) -> np.ndarray:
        codes = self.column.codes
        return codes if self.within is None else pd.factorize(self.within.codes * (codes.max() + 2) + codes)[0]

    @cached_property
    def sizes(self) -> np.ndarray:
        sizes = np.bincount(self.codes + 1)[1:]
        return sizes[sizes > 0]

    @cached_property
    def others(self) -> list[Glanced]:
        return [other for other in self.glance.columns if other.name not in self.names]

    @cached_property
    def lie_together(self) -> bool:
        return _n_runs(self.codes[self.codes >= 0]) <= 1.1 * len(self.sizes) < 0.95 * self.sizes.sum()

    @property
    def are_even(self) -> bool:
        """Whether every group has as many rows, as in an experiment."""
        return bool(self.sizes.min() == self.sizes.max())

    @cached_property
    def pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """Random pairs of rows from the same group."""
        random = np.random.default_rng(0)
        shuffled = random.permutation(np.flatnonzero(self.codes >= 0))
        by_code = shuffled[self.codes[shuffled].argsort(kind="stable")]
        firsts = np.flatnonzero(self.codes[by_code[1:]] == self.codes[by_code[:-1]])
        firsts = random.permutation(firsts)[:MOST_PAIRS]
        return by_code[firsts], by_code[firsts + 1]

    @cached_property
    def constants(self) -> list[Glanced]:
        """The other columns that never change within a group, as a person's sex and year of birth."""
        return [other for other in self.others if other.agreement(*self.pairs) >= CONSTANT]

    @property
    def n_constant(self) -> int:
        return len(self.constants)

    @cached_property
    def n_alike(self) -> int:
        """The other columns that change little within a group."""
        return sum(other.likeness(*self.pairs) >= ALIKE for other in self.others)

    @property
    def is_known_by_others(self) -> bool:
        """Whether a tree could tell the groups apart without this column."""
        return self.n_constant >= 2 or self.has_own_measurement or self.n_alike >= max(2, len(self.others) / 2)

    @cached_property
    def has_own_measurement(self) -> bool:
        """Whether one column alone tells many groups apart, as a school's mean score does. A logarithm is no such."""
        if len(self.sizes) < MANY_GROUPS:
            return False
        fine = [other for other in self.constants if other.n_values >= len(self.sizes) / 2]
        measured = [other for other in fine if other.kind == "number" and not other.could_be_codes]
        return any(abs(np.mean(other.scores * self.column.scores)) < DERIVED for other in measured)

    @property
    def is_a_panel(self) -> bool:
        """Whether some column counts years or visits, and no group has the same one twice."""
        for other in self.others:
            if names_a_time(other.name) or not VISITS.isdisjoint(name_words(other.name)):
                one, another = (other.codes[rows] for rows in self.pairs)
                expected = other.chance * len(one)
                if expected >= 8 and not (one == another).any():
                    return True
        return False

    @cached_property
    def explained(self) -> float:
        return explained_share(self.codes, self.glance.outcomes)

    @property
    def shares_target(self) -> bool:
        return self.explained > CLEAR_SHARE

    @property
    def are_labels(self) -> bool:
        """Whether whole numbers only label the rows. A measurement tells as much in a few bins as value by value."""
        if not UNITS.isdisjoint(_nouns(self.column.name)[-1:]) or self.has_own_measurement:
            return True
        low, high = np.nanmin(self.column.numbers), np.nanmax(self.column.numbers)
        count_up = high - low < 1.25 * len(self.sizes) / self.glance.share
        if self.lie_together and (self.n_constant >= 2 or (self.n_constant == 1 and (self.are_even or count_up))):
            return True
        if not (self.lie_together or self.are_even or count_up or low >= 1000) or self.explained <= CLEAR_SHARE:
            return False
        return self.explained > CLEAR_SHARE + 1.5 * explained_share(bands(self.column.numbers), self.glance.outcomes)


def find_group(glance: Glance) -> tuple[str, ...]:
    """The columns that name a group, or none."""
    candidates = [_candidate(glance, column) for column in glance.columns if _repeats_codes(glance, column)]
    groups = [candidate for candidate in candidates if candidate.is_group and not candidate.is_the_class]
    return max(groups, key=lambda candidate: candidate.rank).names if groups else ()


def find_fingerprint(glance: Glance) -> tuple[str, ...]:
    """A measurement that is the same in all of a person's rows, in a table that does not name its people."""
    numbers = [column for column in glance.columns if column.kind == "number" and column.n_values >= 2 * FEWEST_GROUPS]
    repeating = [Candidate(glance, column) for column in numbers if column.share_repeated >= NEARLY_ALL_REPEATED]
    found = [candidate for candidate in repeating if candidate.is_fingerprint and not candidate.is_the_class]
    return max(found, key=lambda candidate: candidate.explained).names if found else ()


def tells_of_target(glance: Glance, name: str) -> bool:
    column = next(column for column in glance.columns if column.name == name)
    return Candidate(glance, column).shares_target


def names_a_subject(name: str) -> bool:
    """As `id`, `Patient No` and `patientid` do, and `patient_age` does not."""
    nouns = _nouns(name)
    return name_words(name) == ["id"] or (len(nouns) == 1 and nouns[0] in SUBJECTS)


def _nouns(name: str) -> list[str]:
    words = [word for word in name_words(name) if word not in NUMBERING]
    return [word if word in SUBJECTS else word.removesuffix("id") for word in words]


def _repeats_codes(glance: Glance, column: Glanced) -> bool:
    name, sizes = column.name, column.sizes
    if column.n_values < (FEWEST_SUBJECTS if names_a_subject(name) else FEWEST_IN_A_PANEL):
        return False
    if column.share_repeated < LEAST_REPEATED * glance.share or sizes.max() > MOST_IN_ONE * len(glance):
        return False
    is_measured = names_a_time(name) or (column.kind == "number" and not AMOUNT_WORDS.isdisjoint(name_words(name)))
    return column.could_be_codes and (names_an_id(name) or not is_measured)


def _candidate(glance: Glance, column: Glanced) -> Candidate:
    """A code with several runs of rows is several people, if the numbering starts again in each centre."""
    alone, n_runs = Candidate(glance, column), _n_runs(column.codes)
    if alone.lie_together or n_runs > len(glance) / 1.5:
        return alone
    for outer in alone.others:
        if _n_runs(outer.codes) == outer.n_values < n_runs / 2:
            nested = Candidate(glance, column, outer)
            if nested.lie_together and nested.n_constant > alone.n_constant:
                return nested
    return alone


def _n_runs(codes: np.ndarray) -> int:
    return 1 + int(np.count_nonzero(codes[1:] != codes[:-1]))
