"""What every part of one node's working needs to know."""

from id3core.explain.conditions import branch_label
from id3core.explain.given import GivenSplit
from id3core.explain.working import Candidate, Working
from id3core.export.worked.markup import remark
from id3core.export.worked.notation import notation_for
from id3core.tree.fitted import FittedTree
from id3core.wording import count

MOST_BRANCHES = 60
MOST_VALUES = 8  # named in one label
Split = Candidate | GivenSplit


class Sheet:
    def __init__(self, model: FittedTree, working: Working) -> None:
        self.model = model
        self.working = working
        self.settings = model.settings
        self.notation = notation_for(model, working.rows)
        self.by_ratio = self.settings.criterion in ("gain-ratio", "c4.5")
        self.by_test = self.settings.chooses_by_test
        self.by_squared_error = self.settings.criterion == "squared-error"
        self.has_penalties = any(each.penalty for each in working.candidates)
        self.compared_gain = "net gain" if self.has_penalties else "gain"  # what a gain ratio's average is of

    def labels(self, candidate: Split) -> list[str]:
        """Those of its branches that are written out."""
        column, gaps = candidate.described, self.settings.missing != "share"
        return [branch_label(column, each.runs, MOST_VALUES, gaps=gaps) for each in candidate.branches[:MOST_BRANCHES]]

    def squared_error_removed(self, candidate: Candidate) -> float:
        return candidate.gain * self.working.rows.size

    def share_of_root(self, squared_error: float) -> float:
        return squared_error / self.model.tree.moments.squared_errors[0]


def unlisted_branches(candidate: Split) -> str:
    hidden = len(candidate.branches) - MOST_BRANCHES
    return remark(f"The sums include {count(hidden, 'branch')} more.") if hidden > 0 else ""
