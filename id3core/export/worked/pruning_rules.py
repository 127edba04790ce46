"""What each rule of post-pruning charges a leaf, in words and as a formula."""

from statistics import NormalDist

from id3core.explain.pruning_sums import LeafCost
from id3core.export.worked.markup import remark, sums
from id3core.export.worked.notation import root_notation
from id3core.learn.prune.leaf_costs import C45_MARGIN
from id3core.settings import Settings
from id3core.tree.fitted import FittedTree
from id3core.wording import amount

LIMIT_RULES = ("error-based", "c4.5")  # those that go by an upper limit of the error rate
RULE_NAMES = {
    "pessimistic": "pessimistic errors",
    "error-based": "estimated errors",
    "reduced-error": "{loss} on validation rows",
    "cost-complexity": "{loss} plus leaf prices",
    "c4.5": "estimated errors",
}
UNLESS_LESS = "The split is cut unless its leaves cost less in all."


def rule_html(model: FittedTree) -> str:
    settings, notation = model.settings, root_notation(model)
    loss, confidence = notation.loss_name.lower(), f"{settings.confidence:g}"
    by_limit = f"A leaf costs its rows times the upper limit of its error rate, at confidence {confidence}."
    match settings.prune_rule:
        case "pessimistic":
            return remark("A leaf costs its training errors plus 0.5. The split is cut if its leaves cost more in all.")
        case "reduced-error":
            return remark(f"A leaf costs its {loss} on the validation rows. {UNLESS_LESS}")
        case "cost-complexity":
            price = notation.leaf_price(settings.leaf_price)
            return remark(f"A leaf costs its training {loss} plus a price of {price}. {UNLESS_LESS}")
        case "error-based":
            chance = "Σ C(n, k) × U^k × (1 − U)^(n − k), for k from 0 to e,"
            formula = f"With e errors in n rows, the limit is the rate U at which {chance} is {confidence}."
            return remark(f"{by_limit} {UNLESS_LESS}") + sums(formula)
        case _:
            verdict = f"The split is cut unless its leaves save over {C45_MARGIN} and make fewer training errors."
            return remark(f"{by_limit} {verdict}") + _c45_formulas(settings)


def upper_limit_line(settings: Settings, leaf: LeafCost) -> str:
    """C4.5's formula with one leaf's figures in it. Empty where the limit does not come straight from that formula."""
    if settings.prune_rule != "c4.5" or not 1 <= leaf.errors < leaf.rows - 0.5:
        return ""
    n_rows, z = amount(leaf.rows, 4), _z(settings)
    rate = f"{(leaf.errors + 0.5) / leaf.rows:.4f}"
    formula = _wilson(rate, n_rows, z)
    return f"Upper limit as one leaf = {formula} = {leaf.cost / leaf.rows:.3f}"


def _c45_formulas(settings: Settings) -> str:
    confidence = f"{settings.confidence:g}"
    lines = [
        f"With no error in n rows, the limit is 1 − {confidence}^(1/n).",
        f"With e errors, from 1 on, it is {_wilson('f', 'n', 'z')}, where f = (e + 0.5) / n, and z = {_z(settings)} "
        f"is the point of the normal curve with {confidence} above it.",
    ]
    between = "Between 0 and 1 errors, the cost follows a straight line." if settings.missing == "share" else ""
    return sums(*lines) + remark(between)


def _wilson(rate: str, n: str, z: str) -> str:
    spread = f"{z} × √({rate} × (1 − {rate}) / {n} + {z}² / (4 × {n}²))"
    return f"({rate} + {z}² / (2 × {n}) + {spread}) / (1 + {z}² / {n})"


def _z(settings: Settings) -> str:
    return f"{NormalDist().inv_cdf(1 - settings.confidence):.4f}"
