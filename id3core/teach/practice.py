"""A student's way through one exercise, node by node."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from id3core.errors import DataError
from id3core.explain.row_groups import RowGroup
from id3core.explain.working import Workings
from id3core.export.worked import worked_solution
from id3core.export.worked.drawing import Box, drawing_html
from id3core.learn.grow.edits import with_edit
from id3core.model import train
from id3core.settings import Settings
from id3core.summary import summary_of
from id3core.teach.exercise import Exercise
from id3core.teach.figures import Way
from id3core.teach.hints import Entry, Hint
from id3core.teach.marking import Feedback
from id3core.teach.question import Question
from id3core.tree.branches import below, codes_in

Path = tuple[int, ...]  # the branch numbers that lead to a node. They outlast the regrowth that a tie can cause
MOVES = ("enter", "split", "leaf", "hint")
MOST_MOVES = 3_000
LONGEST_ENTRY = 40
NOT_FOLLOWED = "The tree goes on with the method's own way to divide that column, which does as well."


class Practice:
    """Grow an exercise's tree by hand, and have each step checked.

    `enter`, `split` and `leaf` each give a feedback, with `is_right` and `text`. A right split or leaf moves on to the
    next node, depth first. Pass an earlier practice's `moves` to go on where it stopped.

    Attributes
    ----------
    question
        The node in hand, or None once the tree is finished.
    moves
        All that was done, as JSON can hold it.
    """

    def __init__(self, exercise: Exercise, moves: Iterable[Sequence[Any]] = ()) -> None:
        self.exercise = exercise
        self.moves: list[list[Any]] = []
        self.n_mistakes = self.n_hints = 0
        self.last_step: Feedback | None = None  # on the choice that led here
        self.last_try: Feedback | None = None  # on a choice at the node in hand that did not lead on
        self.entries: dict[Entry, tuple[str, Feedback]] = {}  # at the node in hand, the latest last
        self.hints: list[Hint] = []  # those given there
        self._split_paths: set[Path] = set()
        self._leaf_answers: dict[Path, str] = {}
        self._grow(Settings(**exercise.settings).but(post_prune=False))
        self.question = self._next_question()
        self._replay(moves)

    def enter(self, figure: str, entry: object, column: str | None = None) -> Feedback:
        """Check the node's "impurity", or a column's "gain" or "ratio"."""
        text = str(entry)[:LONGEST_ENTRY]
        feedback = self._open_question().mark(figure, text, column)
        self.entries.pop((figure, column), None)
        self.entries[figure, column] = text, feedback
        return self._noted(feedback, "enter", figure, text, column)

    def split(self, column: str, way: str | float | None = None) -> Feedback:
        """Split the node. `way` is a cut, or one of `question.ways(column)`, where that has any."""
        question = self._open_question()
        feedback, taken = question.mark_split(column, way)
        if taken:
            self._split_paths.add(self._path_of(question.node))
            is_the_methods = taken.candidate is question.working.chosen and taken.is_own
            if not (is_the_methods or self._follow(question.node, taken)):
                feedback = replace(feedback, text=f"{feedback.text} {NOT_FOLLOWED}")
        return self._chosen(feedback, "split", column, way)

    def leaf(self, answer: object) -> Feedback:
        """Make the node a leaf with this class, or this mean."""
        question, text = self._open_question(), str(answer)
        feedback = question.mark_leaf(text)
        if feedback.is_right:
            is_amount = self._fitted.target_kind == "amount"
            own_answer = summary_of(self._fitted).answer_text(question.node)
            self._leaf_answers[self._path_of(question.node)] = own_answer if is_amount else text
            if self._fitted.tree.is_split[question.node]:
                self._edit(question.node, None)
        return self._chosen(feedback, "leaf", text)

    def hint(self) -> str:
        """The next line of the working, or "" if none is left. It leads to the latest wrong entry, if there is one."""
        waiting = self.hints_left
        if not waiting:
            return ""
        wrong = [entry for entry, (_, feedback) in self.entries.items() if feedback.verdict == "wrong"]
        hint = next((hint for hint in waiting if hint.leads_to in wrong[-1:]), waiting[0])
        self.hints.append(hint)
        self.n_hints += 1
        self.moves.append(["hint"])
        return hint.text

    @property
    def n_settled(self) -> int:
        """How many nodes are done."""
        return len(self._split_paths) + len(self._leaf_answers)

    @property
    def hints_left(self) -> list[Hint]:
        """Those not yet given, and not for a figure that is already right."""
        known = [entry for entry, (_, feedback) in self.entries.items() if feedback.is_right]
        hints = self._open_question().hints
        return [hint for hint in hints if hint not in self.hints and hint.leads_to not in known]

    def drawing(self) -> str:
        """The tree so far, as HTML that needs the working's style."""
        tree, summary = self._fitted.tree, summary_of(self._fitted)
        boxes = {}
        for node in tree.walk():
            path = self._path_of(node)
            if path in self._leaf_answers:
                boxes[node] = Box(self._leaf_answers[path], summary.figures(node), "leaf")
            elif self.question and node == self.question.node:
                boxes[node] = Box("?", "this node", "current")
            elif path not in self._split_paths:
                boxes[node] = Box("?", "to come", "hidden")
        return drawing_html(self._fitted, boxes)

    def solution(self) -> str:
        """The worked solution as one page. It follows the student's side of each tie, and then the method's pruning."""
        exercise = self.exercise
        model = train(exercise.table, exercise.target, edits=self._fitted.settings.edits, **exercise.settings)
        return worked_solution(Workings(model, exercise.table), tried=True)

    def _grow(self, settings: Settings) -> None:
        self._fitted = train(self.exercise.table, self.exercise.target, **settings.changed()).fitted
        self.workings = Workings(self._fitted, self.exercise.table)

    def _follow(self, node: int, way: Way) -> bool:
        """Regrow the tree with this split. An edit cannot say where gaps go, so only the column may be followed."""
        column = way.candidate.column
        self._edit(node, column, **_edit_details(way))
        made = self.workings.at(node).chosen
        if made and _sizes(branch.known for branch in made.branches) == _sizes(way.branches):
            return True
        self._edit(node, column)
        return False

    def _edit(self, node: int, column: str | None, **details: Any) -> None:
        self._grow(with_edit(self._fitted.settings, self._fitted.tree, node, column, **details))

    def _path_of(self, node: int) -> Path:
        return self._fitted.tree.branch_numbers(node)

    def _next_question(self) -> Question | None:
        settled = self._split_paths | set(self._leaf_answers)
        node = next((node for node in self._fitted.tree.walk() if self._path_of(node) not in settled), None)
        return None if node is None else Question(self.workings, node)

    def _chosen(self, feedback: Feedback, *move: Any) -> Feedback:
        """A right choice moves on to the next node."""
        if feedback.is_right:
            self.last_step, self.last_try = feedback, None
            self.entries, self.hints = {}, []
            self.question = self._next_question()
        else:
            self.last_try = feedback
        return self._noted(feedback, *move)

    def _open_question(self) -> Question:
        if self.question is None:
            raise DataError("The tree is finished. There is no node left to work on.")
        return self.question

    def _noted(self, feedback: Feedback, *move: Any) -> Feedback:
        self.n_mistakes += feedback.verdict == "wrong"
        self.moves.append(list(move))
        return feedback

    def _replay(self, moves: Iterable[Sequence[Any]]) -> None:
        try:
            for _, (name, *arguments) in zip(range(MOST_MOVES), moves, strict=False):
                getattr(self, MOVES[MOVES.index(name)])(*arguments)
        except (TypeError, ValueError) as error:
            raise DataError("These moves are not from a practice of this exercise.") from error


def _sizes(branches: Iterable[RowGroup]) -> list[float]:
    return [round(branch.size, 6) for branch in branches]


def _edit_details(way: Way) -> dict[str, Any]:
    """The cut or the groups with which an edit makes this split."""
    if way.is_own or way.place is None:
        return {}
    tried = way.candidate.tried[way.place]
    column = tried.column
    if column.kind != "category":
        return {} if tried.cut is None else {"cut": tried.cut if column.kind == "number" else column.text(tried.cut)}
    groups = [[column.values[code] for code in codes_in(below(runs, column.missing_code))] for runs in tried.runs]
    return {"groups": [group for group in groups if group]}
