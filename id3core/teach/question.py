"""One node as a question: what a student may enter and choose there, and whether it is right."""

from functools import cached_property

from id3core.errors import DataError
from id3core.explain.comparing import TOO_FEW_ROWS
from id3core.explain.row_groups import AmountRows, classes_of
from id3core.explain.working import Candidate, Workings
from id3core.export.worked.comparison import merit_name
from id3core.export.worked.sheet import Sheet
from id3core.export.worked.tried import tried_name
from id3core.teach.choices import may_be_a_leaf, right_ways
from id3core.teach.figures import Figure, Way, best_ways
from id3core.teach.hints import GAIN, IMPURITY, RATIO, Hint, hints_for
from id3core.teach.margins import CHOSEN, margin_at
from id3core.teach.marking import Feedback, marked
from id3core.teach.rounding import HALF_A_PLACE, Rounding, Span
from id3core.teach.slips import Slip, gain_slips, impurity_slips, mean_slips, ratio_slips
from id3core.wording import listed

MOST_OTHER_CUTS = 40  # that are looked through for a wrong gain


class Question:
    def __init__(self, workings: Workings, node: int) -> None:
        self.node = node
        self.working = workings.at(node)
        self.sheet = Sheet(workings.model, self.working)
        self.rows = workings.rows_at(node)  # the part of each row that is here, by its position
        self._workings, self._model = workings, workings.model
        self._margin = margin_at(self._model, self.working)
        # Each level above can have rounded each shared row's part.
        n_shared = sum(part < 1 for part in self.rows.values())
        row_slack = HALF_A_PLACE * n_shared * int(self._model.tree.depths[node])
        self._rounding = Rounding(self._model.settings.criterion, row_slack)
        self._impurity_name = self.sheet.notation.impurity_noun

    @cached_property
    def columns(self) -> list[str]:
        """Those whose cells differ among these rows. The list gives away nothing about the answer."""
        rows = list(self.rows)
        features = self._workings.examples.features
        return [feature.name for feature in features if len(set(map(str, feature.cells[rows].tolist()))) > 1]

    @property
    def figures(self) -> dict[str, str]:
        """What can be entered for each column, with its title."""
        gain = {GAIN: self.sheet.notation.gain_name}
        return gain | {RATIO: "Gain ratio"} if self.sheet.by_ratio else gain

    @cached_property
    def hints(self) -> list[Hint]:
        return hints_for(self.sheet)

    def ways(self, column: str) -> list[str]:
        """The names of the cuts or groupings to choose from. Empty where there is no choice."""
        candidate = self.working.candidate(column)
        if candidate is None or len(candidate.tried) < 2:
            return []
        return [tried_name(tried) for tried in candidate.tried]

    def mark(self, figure: str, entry: object, column: str | None = None) -> Feedback:
        if figure == IMPURITY:
            right = Figure(self.working.impurity, self._rounding.impurity(self.working.rows))
            root = self._workings.at(0)
            return marked(entry, [right], impurity_slips(self.working, root, self._rounding, self._impurity_name))
        if figure not in self.figures:
            raise DataError(f"There is no figure {figure!r} here. Enter {listed([IMPURITY, *self.figures], 'or')}.")
        candidate = self._candidate(str(column))
        if candidate:
            return self._mark_gain(entry, candidate) if figure == GAIN else self._mark_ratio(entry, candidate)
        if self.working.ruled_out.get(str(column)) == TOO_FEW_ROWS:
            return Feedback("unmarked", f"{self._too_few_rows(str(column))} It needs no figure.")
        return marked(entry, [Figure(0, Span.around(0))])

    def mark_split(self, column: str, way: str | float | None) -> tuple[Feedback, Way | None]:
        """Also gives the split to make, if it is right."""
        candidate = self._candidate(column)
        choices = self._right_ways
        if not choices:
            return Feedback("wrong", f"This node is not split. {self.working.leaf_reason}"), None
        if candidate is None:
            has_few = self.working.ruled_out.get(column) == TOO_FEW_ROWS
            why = self._too_few_rows(column) if has_few else f"{column} has only one known value here."
            return Feedback("wrong", why), None
        names = self.ways(column)
        if names and way is None:
            return Feedback("unmarked", f"Choose where to divide {column} too."), None
        on_column = [each for each in choices if each.candidate is candidate]
        if not on_column:
            return Feedback("wrong", self._why_not(candidate)), None
        places = self._places_named(candidate, way) if names else [on_column[0].place]
        taken = next((each for each in on_column if each.place in places), None)
        if taken is None:
            return Feedback("wrong", f"{column} is the right column, but another way to divide it does better."), None
        return Feedback("right", self._why_right(taken)), taken

    def mark_leaf(self, answer: object) -> Feedback:
        if self._model.tree.is_split[self.node] and not may_be_a_leaf(self.sheet, self._best_ways, self._margin):
            best = self.working.candidates[0]
            even_so = " The method goes on even where nothing is gained." if best.gain < 1e-9 else ""
            return Feedback("wrong", f"It is too soon for a leaf. These rows differ, and can be divided.{even_so}")
        rows = self.working.rows
        if isinstance(rows, AmountRows):
            slips = mean_slips(self._workings.at(0).rows, self._rounding)
            mean = marked(answer, [Figure(rows.mean, self._rounding.mean(rows))], slips)
            return Feedback(mean.verdict, f"It is a leaf, and answers its mean. {mean.text}", mean.slips)
        counts = classes_of(rows).counts
        is_commonest = counts >= counts.max() - 2 * self._rounding.row_slack - 1e-9
        commonest = [str(label) for label, is_one in zip(self._model.classes, is_commonest, strict=True) if is_one]
        if str(answer) not in commonest:
            return Feedback("wrong", f"It is a leaf, but {answer} is not its commonest class.")
        tie = f" {listed(commonest)} tie, so either is right." if len(commonest) > 1 else ""
        return Feedback("right", f"Right: it is a leaf that answers {answer}.{tie}")

    def _candidate(self, column: str) -> Candidate | None:
        names = [each.name for each in self._model.columns]
        if column not in names:
            raise DataError(f"There is no column {column!r} to split on. Choose {listed(names, 'or')}.")
        return self.working.candidate(column)

    @cached_property
    def _best_ways(self) -> dict[str, list[Way]]:
        candidates = self.working.candidates
        return {each.column: best_ways(self.working, each, self._rounding, self._margin) for each in candidates}

    @cached_property
    def _right_ways(self) -> list[Way]:
        are_compared = self._model.tree.reason[self.node] in CHOSEN
        return right_ways(self.sheet, self._best_ways, self._margin) if are_compared else []

    def _way_at_root(self, column: str) -> Way | None:
        root = self._workings.at(0)
        candidate = root.candidate(column) if self.node else None
        return Way(root.rows, candidate, None, self._rounding) if candidate else None

    def _mark_gain(self, entry: object, candidate: Candidate) -> Feedback:
        ways = self._best_ways[candidate.column]
        right = [way.gain for way in ways] + [way.net_gain for way in ways]
        slips = list(gain_slips(ways[0], self._way_at_root(candidate.column), self._impurity_name))
        feedback = marked(entry, right, slips)
        if feedback.verdict == "wrong" and not feedback.slips:
            return marked(entry, right, self._other_cuts(candidate))
        return feedback

    def _other_cuts(self, candidate: Candidate) -> list[Slip]:
        text = "That fits another way to divide this column. Give the figure of the best way."
        places = range(min(len(candidate.tried), MOST_OTHER_CUTS))
        return [
            Slip("other cut", Way(self.working.rows, candidate, at, self._rounding).gain.span, text) for at in places
        ]

    def _mark_ratio(self, entry: object, candidate: Candidate) -> Feedback:
        ways = self._best_ways[candidate.column]
        right = [way.ratio for way in ways]
        if candidate.ratio is None:  # dropped, which some would write as 0
            right.append(Figure(0, Span.around(0)))
        return marked(entry, right, ratio_slips(ways[0], self._way_at_root(candidate.column)))

    def _places_named(self, candidate: Candidate, way: object) -> list[int | None]:
        """A cut may be given as its number."""
        places: list[int | None] = [
            place for place, tried in enumerate(candidate.tried) if way in (tried_name(tried), tried.cut)
        ]
        if not places:
            names = listed([repr(name) for name in self.ways(candidate.column)], "or", most=12)
            raise DataError(f"{way!r} is no way to divide {candidate.column} here. Choose {names}.")
        return places

    def _too_few_rows(self, column: str) -> str:
        return f"No split on {column} leaves {self._model.settings.min_cases} rows in each of two branches."

    def _why_not(self, candidate: Candidate) -> str:
        name = candidate.column
        if self.sheet.by_ratio and candidate.ratio is None:
            return f"{name} is dropped, as the penalty for its cuts takes all of its gain."
        if candidate.below_average:
            return f"{name} cannot be chosen, as its {self.sheet.compared_gain} is below the average."
        return f"{name} does not have the {merit_name(self.sheet)} here."

    def _why_right(self, taken: Way) -> str:
        name, merit = taken.candidate.column, merit_name(self.sheet)
        if len(self._right_ways) == 1:
            return f"Right: {name} has the {merit}."
        if taken.candidate.tied_for_best and abs(taken.gain.exact - taken.candidate.gain) < 1e-9:
            return f"Right: {name} has the {merit}. Another split does as well, or nearly, and would be right too."
        return "Right, as nearly as three decimals can tell. In exact figures, the method would just prefer another."
