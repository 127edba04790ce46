"""What a run knows of its rows and columns that its figures do not show."""

from id3core.data.matching import find_columns
from id3core.evaluate.doubts import leak_doubts, tie_doubts
from id3core.evaluate.metrics import Score
from id3core.evaluate.overlap import checksum, overlap_doubts
from id3core.evaluate.record import RunFacts
from id3core.run.parts import Parts
from id3core.run.plan import Plan
from id3core.tree.fitted import FittedTree


def facts_of(fitted: FittedTree, plan: Plan, parts: Parts, finding: str) -> RunFacts:
    doubts = leak_doubts(fitted, parts.train, find_columns(plan.known, fitted.schema.layout, "known"))
    trained_on = (checksum(fitted, parts.train), checksum(fitted, parts.table))
    if parts.test is None:
        return RunFacts(parts.structure, finding, tuple(doubts), "", trained_on)
    if parts.way == "file":
        doubts += overlap_doubts(fitted, parts.train, parts.test)
    else:
        doubts += tie_doubts(parts.structure)
    return RunFacts(parts.structure, finding, tuple(doubts), checksum(fitted, parts.test), trained_on)


def finding_sentence(parts: Parts, at_random: Score | None) -> str:
    if parts.way not in ("holdout", "balanced"):
        return ""
    if at_random is None:
        return parts.structure.sentence
    claim = f"{at_random.text(at_random.headline)} as its {at_random.measure}"
    return f"{parts.structure.sentence.removesuffix('.')}; a random split would have claimed {claim}."
