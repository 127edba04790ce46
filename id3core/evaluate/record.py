"""What a run found out about its rows. A model saves it, so that a report says what the screen said."""

from dataclasses import asdict, dataclass, field
from typing import Any, Self

from id3core.data.splitting.structure import Structure
from id3core.errors import DataError
from id3core.tree.fitted import FittedTree

KEY = "facts"


@dataclass(frozen=True)
class Doubt:
    """An open question that could undo the test figure."""

    reason: str  # a clause
    column: str | None = None  # the one that may give the answer away; None for a doubt about the test rows
    voids_test: bool = False  # whether nothing is left of the test


@dataclass(frozen=True)
class RunFacts:
    structure: Structure = field(default_factory=Structure)
    finding: str = ""  # the sentence on that structure
    doubts: tuple[Doubt, ...] = ()
    tested: str = ""  # the checksum of the test rows
    trained_on: tuple[str, ...] = ()  # those of the training rows, and of the table that they came from

    def record(self) -> dict[str, Any]:
        return {KEY: asdict(self)}

    @classmethod
    def of(cls, fitted: FittedTree) -> Self:
        """Empty for a tree that did not come from a run."""
        if not (facts := (fitted.record or {}).get(KEY)):
            return cls()
        try:
            structure = Structure.from_record(facts["structure"])
            doubts = tuple(_doubt(**doubt) for doubt in facts["doubts"])
            return cls(structure, str(facts["finding"]), doubts, str(facts["tested"]), tuple(facts["trained_on"]))
        except (TypeError, KeyError, AttributeError) as error:
            raise DataError("The model's record of its run is damaged. Train again, and save the model.") from error


def _doubt(reason: Any, column: Any, voids_test: Any) -> Doubt:
    if not (reason and isinstance(reason, str) and isinstance(column, str | None)):
        raise TypeError("A doubt has words, and may name a column.")
    return Doubt(reason, column, bool(voids_test))
