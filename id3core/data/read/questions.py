"""What a file leaves open, which only its owner can settle."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Choice:
    label: str  # "The day comes first"
    value: Any  # of the question's option
    sample: str  # some of the user's own cells, as this choice reads them


@dataclass(frozen=True)
class Question:
    """Until it is answered, the table is read by the first choice, unless the question is `required`."""

    text: str
    option: str  # the field of `ReadOptions` that answers it
    choices: tuple[Choice, ...]
    column: str | None = None  # the only column that the answer changes; None where it holds for the whole file
    required: bool = False  # no choice is the likelier, so `read_table` and the command stop

    def answered(self, choice: Choice, options: Mapping[str, Any]) -> dict[str, Any]:
        """The reading options with this answer among them."""
        if self.column is None:
            return {**options, self.option: choice.value}
        if self.option == "kinds":
            return {**options, "kinds": _with_pair(options.get("kinds"), self.column, choice.value)}
        by_column = dict(options.get("by_column") or ())
        own = _with_pair(by_column.get(self.column), self.option, choice.value)
        return {**options, "by_column": _with_pair(by_column, self.column, own)}

    def message(self, spell: Callable[[Choice], str] | None = None) -> str:
        """The question and its remedies. `spell(choice)` writes an answer; by default, as a Python keyword."""
        remedies = [f"{(spell or self._keyword)(choice)} ({choice.sample})" for choice in self.choices]
        meanwhile = "" if self.required else " The first was used."
        return f"{self.text} Set {' or '.join(remedies)}.{meanwhile}"

    def _keyword(self, choice: Choice) -> str:
        value = list(choice.value) if isinstance(choice.value, tuple) else choice.value
        if self.column is None:
            return f"{self.option}={value!r}"
        if self.option == "kinds":
            return "kinds=" + repr({self.column: value})
        return "by_column=" + repr({self.column: {self.option: value}})


def _with_pair(pairs: Any, key: str, value: Any) -> tuple[tuple[str, Any], ...]:
    """A mapping with one more entry, as pairs, which can be hashed."""
    return tuple((dict(pairs or ()) | {key: value}).items())
