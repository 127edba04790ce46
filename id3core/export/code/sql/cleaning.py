"""The steps that clean a row's cells before the tree asks about them."""

from collections.abc import Callable
from typing import NamedTuple

from id3core.data.columns import Column
from id3core.export.code.sql.dialects import Dialect
from id3core.export.code.sql.layout import BREAK, Arm, indented, lines, named, one_to_a_line

ROW = "t"  # without an alias, SQLite takes a lacking column's name for text
LONGEST_NAME = 60  # in bytes. PostgreSQL and MySQL cut or refuse a few more

# Each step may use what those before it define. One that no column needs is left out.
STEPS = {
    "texts": "each cell as text, without padding",
    "zones": "the time zone at the end of a date",
    "plain": "without units, or rewritten in the usual order",
    "checks": "which cells are empty, and the shape of the others, with 9 for every digit",
    "readings": "the value of a cell whose shape is known",
    "cells": "what the tree asks about",
}


class Cleaned(NamedTuple):
    """How a column's cells are read, as SQL over the steps' names."""

    readings: list[Arm]  # of a cell that is not empty
    is_empty: str
    literal: Callable[[float], str] | None = None  # a cut or a fill as the readings give it. None for categories
    otherwise: str | None = None  # where no reading holds. Without it, such a cell cannot be read
    limit: str = ""  # what the training file had that cannot be read, with the remedy


class Steps:
    """Collects what each step defines."""

    def __init__(self, dialect: Dialect, table: str) -> None:
        self.dialect, self.table = dialect, table
        self._defined: dict[str, list[str]] = {step: [] for step in STEPS}
        self._taken: set[str] = set()

    def raw(self, column: Column) -> str:
        return f"{ROW}.{self.dialect.identifier(column.name)}"

    def unpadded(self, text: str) -> str:
        return self.dialect.trimmed(text, "blanks.padding")

    def text_of(self, column: Column, timestamps_as: str | None = None) -> str:
        raw = self.raw(column)
        text = self.dialect.as_timed_text(raw, timestamps_as) if timestamps_as else self.dialect.as_text(raw)
        return self.define("texts", f"{column.name} text", self.unpadded(text))

    def define(self, step: str, name: str, expression: str) -> str:
        """Gives the name by which later steps know the expression."""
        identifier = self.dialect.identifier(self._free_name(name))
        self._defined[step].append(named(expression, identifier))
        return f"{step}.{identifier}" if self.dialect.joins_each_step else identifier

    def keep(self, identifier: str) -> None:
        """Let the tree see something that an earlier step defined."""
        if not self.dialect.joins_each_step:
            self._defined["cells"].append(identifier)

    def _free_name(self, wanted: str) -> str:
        base = wanted.encode(errors="replace")[: LONGEST_NAME - 5].decode(errors="ignore").strip() or "column"
        name, number = base, 1
        while name.casefold() in self._taken:
            number += 1
            name = f"{base} {number}"
        self._taken.add(name.casefold())
        return name

    def name_of(self, step: str) -> str:
        """In a WITH clause, where it must not hide the table."""
        return f"{step}_2" if self.dialect.identifier(step) == self.table.lower() else step

    def as_with_clause(self) -> str:
        """Its last step is `cells`. Unless each is materialized, a cell is cleaned again wherever it is asked about."""
        source = self._blanks()
        clauses: list[str] = []
        for step, defined in self._used_steps():
            keeps_all = bool(clauses) and step != "cells"
            select = lines("SELECT", one_to_a_line(["*", *defined] if keeps_all else defined), f"FROM {source}")
            source = self.name_of(step)
            clauses.append(lines(f"{source} AS MATERIALIZED (  -- {STEPS[step]}", indented(select), ")"))
        return "WITH " + f",{BREAK}".join(clauses)

    def as_lateral_joins(self) -> list[str]:
        joins = [self._blanks()]
        for step, defined in self._used_steps():
            joins.append(lines(f"LATERAL (SELECT  -- {STEPS[step]}", one_to_a_line(defined), f") AS {step}"))
        return joins

    def _used_steps(self) -> list[tuple[str, list[str]]]:
        return [(step, defined) for step, defined in self._defined.items() if defined]

    def _blanks(self) -> str:
        padding = self.dialect.literal(self.dialect.padding)
        return f"(SELECT {padding} /* with a tab and a no-break space */ AS padding) AS blanks"
