"""All that the dashboard holds for one visitor, and all that they can do to it. It goes when they leave."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar
from uuid import uuid4

from id3app.samples import FIRST_SAMPLE
from id3app.state.arrivals import Arrival, Purpose, arrival_of
from id3app.state.choices import Choices
from id3app.state.shown import Shown
from id3app.state.sources import Dataset, File, Source
from id3app.state.workspace import Workspace
from id3core import Settings
from id3core.learn.grow.edits import with_edit
from id3core.settings import Edit

Value = TypeVar("Value")

MOST_TYPED_TABLES = 3


@dataclass(eq=False)
class Visit:
    """Streamlit keeps every widget's callback until the session ends, so callbacks reach tables and trees through this
    value and never hold them."""

    work: Workspace
    arrival: Arrival | None = None
    train_now: bool = False
    stale: bool = False  # the run is not the one that the sidebar asks for
    drawn_for: Choices | None = None  # the choices that the whole page was last drawn for
    notice: str = ""  # what happened that the visitor did not ask for
    earlier: dict[str, Any] = field(default_factory=dict)  # records of choices, by `table_key`
    set_aside: dict[str, Choices] = field(default_factory=dict)  # typed tables, and the open file's other sheets
    lost: str | None = None  # the key of the table that was open before a reload
    heard_from_tab: bool = False
    id: str = field(default_factory=lambda: uuid4().hex)
    files_taken: int = 0  # in the keys of upload boxes, which empties each once its file is taken

    @property
    def choices(self) -> Choices:
        return self.work.choices

    @property
    def settings(self) -> Settings:
        return self.choices.settings

    @property
    def source(self) -> Source:
        return self.choices.source

    @property
    def sample(self) -> str | None:
        return self.source.file.sample

    @property
    def shown(self) -> Shown | None:
        return self.work.shown

    @property
    def selected(self) -> int:
        return self.work.selected

    @property
    def page_is_behind(self) -> bool:
        """Whether a fragment has changed something that the rest of the page shows."""
        is_arriving = self.arrival is not None and self.arrival.refusal is None
        return self.train_now or is_arriving or self.choices != self.drawn_for

    @property
    def typed_tables(self) -> list[File]:
        """Pasted and edited tables that made way for another, the latest first."""
        files = [choices.source.file for choices in reversed(self.set_aside.values())]
        return [file for file in files if file.typed]

    @property
    def table_to_keep(self) -> Dataset | None:
        """The open table, unless it only goes with an imported tree and the visitor has a copy of it."""
        return None if self.work.imported and not self.source.file.typed else self.work.dataset

    @property
    def table_choices(self) -> Choices:
        """Those that grow a tree from the open table. Of an imported tree, only the target serves."""
        return Choices(self.source, self.choices.target, chosen_on="") if self.work.imported else self.choices

    def key(self, name: str) -> str:
        """A widget's key, such that its value goes with the table."""
        return f"{name} {self.work.id}"

    def remember(self, slot: str, key: Hashable, compute: Callable[[], Value]) -> Value:
        return self.work.remember(slot, key, compute)

    def recall(self, slot: str) -> tuple[Any, Any] | None:
        return self.work.recall(slot)

    def note_new_tree(self, notice: str = "") -> None:
        """The last notice was about the tree before, unless it is of a table that is still lost."""
        if notice or not self.lost:
            self.notice = notice

    # Files

    def open_sample(self, sample: str = FIRST_SAMPLE) -> None:
        self.begin(sample_work(sample))
        self.lost = None

    def open_file(self, file: File) -> None:
        self.arrival = Arrival(Source(file))

    def open_files(self, files: Sequence[File]) -> None:
        self.arrival = arrival_of(files, self.source if self.work.dataset and not self.sample else None)

    def read_as(self, source: Source) -> None:
        """Another way to read the open file. Another sheet is another table."""
        if source.option("sheet") == self.source.option("sheet"):
            self.arrival = Arrival(source, Purpose.REREAD)
        else:
            self.arrival = Arrival(Source(source.file).with_option("sheet", source.option("sheet")), Purpose.SHEET)

    def set_option(self, name: str, value: Any) -> None:
        self.read_as(self.source.with_option(name, value))

    def set_kind(self, column: str, kind: str) -> None:
        """Kinds that are set in one go add up."""
        source, arrival = self.source, self.arrival
        if arrival and arrival.purpose is Purpose.REREAD and arrival.refusal is None:
            source = arrival.source
        self.read_as(source.with_kind(column, kind))

    def edit_cells(self, source: Source) -> None:
        """The open table with other cells. Its target is not guessed again."""
        if self.work.dataset and self.work.dataset.target_guess.is_sure:
            self.choose(target=self.choices.target or self.work.dataset.target_guess.name)
        self.arrival = Arrival(replace(source, file=replace(source.file, typed=True)), Purpose.REREAD)

    def close_file(self) -> None:
        """Forget the file, here and in the browser tab. The settings stay, for the next upload."""
        identity, own = self.source.file.identity, self.choices.for_another(self.source).own
        self.open_sample()
        for kept in (self.earlier, self.set_aside):
            for key in [key for key in kept if key.startswith(identity)]:
                del kept[key]
        self.choose(own=own)

    def start_afresh(self) -> None:
        """Forget every choice about the open file."""
        self.choose(own={}, own_by_method={}, plan={})  # which would follow to another table
        self.arrival = Arrival(Source(self.source.file), Purpose.RESTART)

    def grow_own_tree(self) -> None:
        """Put an imported tree away, and keep its table and its target."""
        self.resume(Workspace(self.table_choices, self.work.dataset))

    def begin(self, work: Workspace, notice: str = "") -> None:
        self._set_aside(work)
        self.work, self.notice = work, notice
        self.arrival, self.train_now = None, False

    def resume(self, work: Workspace, notice: str = "") -> None:
        self.begin(work, notice)
        self.train_now = True

    def _set_aside(self, coming: Workspace) -> None:
        """Keep the open table's choices and file, if the visitor has no copy of it or stays in the same workbook."""
        dataset = self.table_to_keep
        tables = self.set_aside | ({dataset.key: self.table_choices} if dataset else {})
        if coming.dataset:
            tables.pop(coming.dataset.key, None)
        typed = [key for key, choices in tables.items() if choices.source.file.typed][-MOST_TYPED_TABLES:]
        file = coming.choices.source.file
        self.set_aside = {
            key: choices for key, choices in tables.items() if key in typed or choices.source.file == file
        }

    # Choices

    def choose(self, **changes: Any) -> None:
        self.work.choices = replace(self.choices, **changes)

    def change(self, **settings: Any) -> None:
        self.work.choices = self.choices.by_hand(**settings)

    def set_plan(self, **fields: Any) -> None:
        self.work.choices = self.choices.with_plan(**fields)

    def unset_plan(self, *names: str) -> None:
        self.work.choices = self.choices.without_plan(*names)

    def predict(self, target: str | None, n_classes: int | None = None) -> None:
        self.work.choices = self.choices.predicting(target).with_plan(target_classes=n_classes)
        self.work.forget_edits()

    def look_for(self, positive: Any) -> None:
        """Another class of interest. The cut-off and the costs were for the one before."""
        self.change(positive=positive)
        self.clear_cutoff()

    def clear_cutoff(self) -> None:
        self.change(cutoff=None)
        self.unset_plan("costs")

    def use_usual_controls(self) -> None:
        self.work.choices = self.choices.without_first_settings()

    def leave_out(self, names: Iterable[str]) -> None:
        self.choose(left_out=tuple(names))

    def accept(self, column: str) -> None:
        self.choose(accepted=(*self.choices.accepted, column))

    def reword(self, column: str, question: str) -> None:
        questions = {**self.choices.questions, column: question}
        self.choose(questions={name: words for name, words in questions.items() if words})

    def use(self, changes: dict[str, Any]) -> None:
        """Grow the tree on screen with these changes. It has no edits by hand, and Undo brings those back."""
        if self.shown and (choices := self.shown.choices):
            settings = choices.settings.but(**changes).but(edits=())
            self._train(choices.with_settings(settings))

    def restore(self, number: int) -> None:
        self._train(next(past.choices for past in self.work.history if past.number == number))

    # Edits by hand

    def edit(self, node: int, column: str | None, **how: Any) -> None:
        """Force a column at a node of the tree on screen, or with None make it a leaf. `how` is `with_edit`'s."""
        if self.shown and (choices := self.shown.choices):
            model = self.shown.model
            edited = with_edit(model.settings, model.fitted.tree, node, column, **how)
            self._train(choices.by_hand(edits=edited.edits))

    @property
    def can_undo(self) -> bool:
        return bool(self.work.earlier_edits or self.settings.edits)

    def undo(self) -> None:
        """Edits that came with a link or a saved model have no earlier states, so the last of them goes."""
        earlier: list[tuple[Edit, ...]] = self.work.earlier_edits
        self.change(edits=earlier.pop() if earlier else self.settings.edits[:-1])
        self.train_now = True

    def _train(self, choices: Choices) -> None:
        if choices.settings.edits != self.settings.edits:
            self.work.earlier_edits.append(self.settings.edits)
        self.work.choices, self.train_now = choices.with_words_of(self.choices), True


def sample_work(sample: str) -> Workspace:
    choices = Choices.of_sample(sample)
    return Workspace(choices, Dataset.read(choices.source))
