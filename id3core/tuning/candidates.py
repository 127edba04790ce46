"""The settings that a search tries: each way to grow, cut back to many sizes."""

from collections.abc import Collection
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

import numpy as np

from id3core.data.examples import Examples
from id3core.settings import SET_BY_METHOD, Settings
from id3core.settings.switches import without_idle
from id3core.settings.targets import settings_for
from id3core.tuning.ways import Changes, free_ways, method_ways, rounded

PREFERENCES = ("accuracy", "size", "ranking")
SIGNIFICANCES = (0.05, 0.01, 0.001, 0.0001)
CONFIDENCES = (1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.05, 0.1, 0.25, 0.35, 0.5)
CHAID_DEPTHS = (1, 2, 3, 4, 6)
RANKING_LEAVES = (2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)
# In rows, the usual best first. Shrinkage hardly ever changes a class, but it does steady a chance or an amount.
RANKING_SHRINKAGES, AMOUNT_SHRINKAGES = (50, 20, 100), (3, 10, 30)


class Candidate(NamedTuple):
    way: int  # the same for those that grow alike
    changes: Changes
    settings: Settings  # with the changes made


@dataclass(frozen=True)
class SearchSpace:
    """What a search starts from, and what it may change."""

    examples: Examples
    settings: Settings
    keep: Collection[str] = ()
    within_method: bool = False
    ranking: bool = False
    most_leaves: float = inf  # that the winner may have in the folds. Unlike `max_leaves`, it does not shape growth

    def candidates(self) -> list[Candidate]:
        steps = self._sizes() if self.ranking else self._prunings()
        return self.crossed(self.ways(), [step | shrinkage for shrinkage in self._shrinkages() for step in steps])

    def settings_of(self, candidate: Candidate) -> Settings:
        """As they are trained with."""
        return without_idle(candidate.settings.but(cutoff=self.settings.cutoff))

    def ways(self) -> list[Changes]:
        if self.within_method:
            return method_ways(self.examples, self.settings, self.keep)
        return free_ways(self.examples, self.settings, self.ranking)

    def crossed(self, ways: list[Changes], steps: list[Changes]) -> list[Candidate]:
        """Each way with each step, less the repeats that kept settings make."""
        start, kept = self._start(), self._kept()
        found: dict[Settings, Candidate] = {}
        for number, way in enumerate(ways):
            for step in steps:
                changes = start | way | step
                changes |= {name: getattr(self.settings, name) for name in kept.intersection(changes)}
                # A cut-off gives up accuracy on purpose, and must not decide what is grown or pruned.
                settings = settings_for(self.examples.target_kind, self.settings.but(**changes, cutoff=None))
                found.setdefault(settings, Candidate(number, changes, settings))
        return list(found.values())

    def _start(self) -> dict[str, Any]:
        """A free search undoes a method's preset, but not what was set by hand."""
        start = {"edits": (), "grown_for": "ranking" if self.ranking else "accuracy"}
        if self.within_method or self.settings.method == "id3":
            return start
        by_hand = {*self.keep, *self.settings.changed()}.intersection(SET_BY_METHOD)
        return start | {"method": "id3"} | {name: getattr(self.settings, name) for name in sorted(by_hand)}

    def _kept(self) -> set[str]:
        kept = set(self.keep)
        if "bins" in kept:
            kept.add("binning")
        if self.ranking:
            kept.discard("max_leaves")  # it is only the largest size
        return kept

    def _sizes(self) -> list[Changes]:
        """For ranking. Pruning by errors would merge unlike risks that give the same answer."""
        most = self.settings.max_leaves or RANKING_LEAVES[-1]
        unpruned = {"post_prune": False, "leaf_choice": "gain"} | self._class_of_interest()
        return [unpruned | {"max_leaves": leaves} for leaves in (*RANKING_LEAVES, most) if leaves <= most]

    def _class_of_interest(self) -> Changes:
        """The rarer of two, unless one was given."""
        if self.settings.positive is not None or len(self.examples.classes) != 2:
            return {}
        first, second = np.bincount(self.examples.labels, self.examples.weights, 2)
        return {"positive": self.examples.classes[int(second <= first)]}

    def _prunings(self) -> list[Changes]:
        method = self.settings.method if self.within_method else None
        if method == "chaid":
            return [{"max_depth": depth} for depth in CHAID_DEPTHS]
        if method != "id3":
            return self._post_prunings()
        after = [{"post_prune": False}, *self._post_prunings()]
        steps = [{"pre_prune": False} | step for step in after]
        if self.settings.pre_prune or "pre_prune" not in self.keep:
            steps += [{"pre_prune": True, "significance": level, "post_prune": True} for level in SIGNIFICANCES]
        return steps

    def _post_prunings(self) -> list[Changes]:
        """The heaviest first, since it wins a tie: all the rows will grow a larger tree than a fold's do."""
        if "post_prune" in self.keep and not self.settings.post_prune:
            return [{}]
        rule = self._prune_rule()
        pruning = {"post_prune": True, "prune_rule": rule}
        if rule in ("error-based", "c4.5"):
            return [pruning | {"confidence": confidence} for confidence in CONFIDENCES]
        if rule == "cost-complexity":
            highest, lowest = np.log2(price_range(self.examples))
            prices = 2 ** np.arange(lowest, highest, 0.5)
            return [pruning | {"leaf_price": rounded(price)} for price in prices[::-1]]
        return [pruning]

    def _prune_rule(self) -> str:
        if self.within_method or "prune_rule" in self.keep:
            return self.settings.prune_rule
        return "error-based" if "confidence" in self.keep and "leaf_price" not in self.keep else "cost-complexity"

    def _shrinkages(self) -> list[Changes]:
        """A method's own leaves answer their plain means."""
        if not self.ranking and (self.examples.classes or self.within_method):
            return [{}]
        row_weight = 1.0 if self.examples.weights is None else self.examples.weights.mean()
        tried = RANKING_SHRINKAGES if self.ranking else AMOUNT_SHRINKAGES
        return [{"shrinkage": rounded(rows * row_weight)} for rows in tried]


def price_range(examples: Examples) -> tuple[float, float]:
    """A leaf price that leaves one leaf, and one that prunes next to nothing."""
    total = len(examples) if examples.weights is None else float(examples.weights.sum())
    highest = 1.0 if examples.target_kind == "amount" else total  # a share of the squared error, or a count of errors
    return highest, highest / max(total, len(examples)) / 32


def label_of(settings: Settings) -> str:
    binning = {"threshold": "thresholds", "exact": "exact thresholds", "mdl": "MDL bins"}
    strength = {"cost-complexity": f"leaf price {settings.leaf_price:g}"}
    strength |= dict.fromkeys(("error-based", "c4.5"), f"confidence {settings.confidence:g}")
    parts = [
        settings.criterion.replace("-", " ").capitalize(),
        binning.get(settings.binning, f"{settings.bins} bins"),
        settings.category_splits in ("groups", "subsets") and "groups",
        settings.missing == "branch" and "gaps kept",
        settings.extra_rows and f"{settings.extra_rows:,} extra rows",
        settings.max_depth and f"depth {settings.max_depth}",
        settings.pre_prune and f"significance {settings.significance:g}",
        settings.post_prune and strength.get(settings.prune_rule, f"{settings.prune_rule} pruning"),
        settings.shrinkage and f"shrinkage {settings.shrinkage:g}",
    ]
    return ", ".join(str(part) for part in parts if part)
