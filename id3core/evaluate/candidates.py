"""The settings that tuning tries: a few ways to grow, each with a ladder from a large tree to a small one."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from id3core.data.examples import Examples
from id3core.evaluate.choice import COARSE, FINE
from id3core.evaluate.growers import BIN_COUNTS, FEW_ROWS, Changes, extra_rows, free_growers, has_bins, ranking_growers
from id3core.settings import SET_BY_METHOD, Settings

SIGNIFICANCES = (0.05, 0.01, 0.001, 0.0001)
CONFIDENCES = (0.5, 0.35, 0.25, 0.1, 0.05, 0.01, 1e-3, 1e-4, 1e-5, 1e-6)
CHAID_DEPTHS = (6, 4, 3, 2, 1)
LEAST_ROWS = (5, 20)  # for C4.5's branches and CART's leaves, beside the method's own number
RANKING_LEAVES = (64, 48, 32, 24, 16, 12, 8, 6, 4, 3, 2)
SHRINKAGES = (50, 20, 100, 5)  # the usual best first


@dataclass(frozen=True)
class Ladder:
    steps: list[Changes]
    variants: list[Settings]
    smoothing: float


@dataclass(frozen=True)
class Brief:
    """What a search starts from, and what it must leave alone."""

    examples: Examples
    settings: Settings
    keep: Collection[str]
    within_method: bool

    def for_accuracy(self) -> list[Ladder]:
        method = self.settings.method
        if not self.within_method:
            return self._crossed(free_growers(self.examples, self.settings), self._post_prunings(), FINE)
        if method == "id3":
            return self._crossed(self._bins(), self._both_prunings(), COARSE)
        if method == "chaid":
            levels = [{"significance": level} for level in SIGNIFICANCES[::2]]
            return self._crossed(levels, [{"max_depth": depth} for depth in CHAID_DEPTHS], COARSE)
        least = "min_cases" if method == "c4.5" else "min_leaf"
        growers = [{least: rows} for rows in (getattr(Settings(method=method), least), *LEAST_ROWS)]
        return self._crossed(growers, self._post_prunings(), FINE)

    def for_ranking(self) -> list[Ladder]:
        """A ladder of sizes for each grower and shrinkage. Pruning by errors would merge unlike risks."""
        growers = self._bins() if self.within_method else ranking_growers(self.examples)
        if self.settings.positive is None and len(self.examples.classes) == 2:
            rows_of = np.bincount(self.examples.labels, self.examples.weights)
            growers = [
                grower | {"positive": self.examples.classes[int(rows_of[1] <= rows_of[0])]} for grower in growers
            ]
        heaviness = 1 if self.examples.weights is None else self.examples.weights.mean()
        growers = [
            grower | {"post_prune": False, "leaf_choice": "gain", "shrinkage": _round(rows * heaviness)}
            for grower in growers
            for rows in SHRINKAGES
        ]
        most = self.settings.max_leaves or RANKING_LEAVES[0]
        sizes = [{"max_leaves": leaves} for leaves in (most, *RANKING_LEAVES) if leaves <= most]
        return self._crossed(growers, sizes, COARSE, free=["max_leaves"])

    def for_separating(self) -> list[Ladder]:
        """ID3 with pre-pruning alone, which keeps a split between unlike risks although both sides answer alike."""
        steps = [{"pre_prune": True, "significance": level, "post_prune": False} for level in SIGNIFICANCES[2:]]
        return self._crossed(self._bins(), steps, COARSE)

    def steadied(self, ladder: Ladder) -> Changes:
        """A ladder's fullest tree with extra rows, where the table is small enough for them to help."""
        if self.within_method or "extra_rows" in self.keep or len(self.examples) >= FEW_ROWS:
            return {}
        n_rows = extra_rows(self.examples)
        return ladder.steps[0] | {"extra_rows": n_rows} if n_rows else {}

    def _bins(self) -> list[Changes]:
        is_own = self.settings.method == "id3" and has_bins(self.examples, self.settings)
        return [{"bins": bins} for bins in BIN_COUNTS] if is_own else [{}]

    def _both_prunings(self) -> list[Changes]:
        ladder: list[Changes] = [{"pre_prune": False, "post_prune": False}, {"pre_prune": False, "post_prune": True}]
        if "pre_prune" in self.keep and not self.settings.pre_prune:
            return ladder
        return ladder + [{"pre_prune": True, "significance": level, "post_prune": True} for level in SIGNIFICANCES]

    def _post_prunings(self) -> list[Changes]:
        keep, settings = self.keep, self.settings
        if "post_prune" in keep and not settings.post_prune:
            return [{}]
        rule = "error-based" if "confidence" in keep and "leaf_price" not in keep else "cost-complexity"
        rule = settings.prune_rule if "prune_rule" in keep or self.within_method else rule
        pruning = {"post_prune": True, "prune_rule": rule}
        if rule in ("error-based", "c4.5"):
            return [pruning | {"confidence": confidence} for confidence in CONFIDENCES]
        if rule == "cost-complexity":
            weights = np.ones(len(self.examples)) if self.examples.weights is None else self.examples.weights
            prices = 2 ** np.arange(np.log2(min(weights.mean(), 1)) - 4, np.log2(weights.sum()), 0.5)
            return [pruning | {"leaf_price": _round(price)} for price in prices]
        return [pruning]

    def _crossed(
        self, growers: list[Changes], steps: list[Changes], smoothing: float, free: Collection[str] = ()
    ) -> list[Ladder]:
        """Each grower with each step, less the repeats that kept settings make. `free` ones change although kept."""
        seen: set[Settings] = set()
        ladders, kept, start = [], set(self.keep).difference(free), self._start()
        for grower in growers:
            ladder = Ladder([], [], smoothing)
            for step in steps:
                changes = start | grower | step
                changes |= {name: getattr(self.settings, name) for name in kept.intersection(changes)}
                # A cut-off gives up accuracy on purpose, and must not decide what is grown or pruned.
                if (variant := self.settings.but(**changes, cutoff=None)) not in seen:
                    seen.add(variant)
                    ladder.steps.append(changes)
                    ladder.variants.append(variant)
            ladders.append(ladder)
        return [ladder for ladder in ladders if ladder.steps]

    def _start(self) -> dict[str, Any]:
        """A free search undoes a method's preset, but not what was set by hand."""
        if self.within_method or self.settings.method == "id3":
            return {"edits": ()}
        by_hand = {*self.keep, *self.settings.changed()}.intersection(SET_BY_METHOD)
        return {"edits": (), "method": "id3"} | {name: getattr(self.settings, name) for name in sorted(by_hand)}


def _round(number: float) -> float:
    return float(f"{number:.2g}")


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
