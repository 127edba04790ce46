"""A model's settings in plain words, for the report, the search's cards and the command."""

from collections.abc import Callable
from typing import Any

from id3core.settings import Settings
from id3core.settings.targets import choices_for, settings_for
from id3core.tree.fitted import FittedTree
from id3core.wording import amount, count, listed

MOST_NAMED = 8

# What each choice is called inside a sentence.
NAMES: dict[str, dict[Any, str]] = {
    "method": {"id3": "ID3", "c4.5": "C4.5", "cart": "CART", "chaid": "CHAID"},
    "target_kind": {"auto": "what it looks like", "class": "classes", "amount": "an amount"},
    "criterion": {
        "gain": "information gain",
        "gain-ratio": "gain ratio",
        "gini": "Gini impurity",
        "majority-error": "majority error",
        "c4.5": "C4.5's gain ratio",
        "chi-squared": "adjusted chi-squared test",
        "squared-error": "reduction in squared error",
        "standard-deviation": "reduction in standard deviation",
        "f-test": "adjusted F test",
    },
    "cut_at": {"round": "round numbers", "midpoint": "midpoints", "observed": "observed values"},
    "category_splits": {
        "each": "a branch for each value",
        "groups": "values in two groups",
        "subsets": "values in the best of all two groups",
        "merged": "alike values merged",
    },
    "missing": {
        "fill": "empty cells filled with the mean or commonest value",
        "branch": "empty cells kept as a value of their own",
        "share": "rows with empty cells shared among the branches",
    },
    "prune_rule": {
        "pessimistic": "pessimistic",
        "error-based": "error-based",
        "reduced-error": "reduced-error",
        "cost-complexity": "cost-complexity",
        "c4.5": "C4.5's",
    },
}


def describe_tree(fitted: FittedTree) -> list[tuple[str, str]]:
    """As `describe`. Of a tree from another program only its maker is known."""
    return [("Method", f"Made by {fitted.origin}.")] if fitted.origin else describe(fitted.settings)


def describe(settings: Settings) -> list[tuple[str, str]]:
    """All that shaped a tree, as topics that have a sentence each. Give the settings as `settings_for` leaves them."""
    topics = {topic: [text for part in parts if (text := part(settings))] for topic, parts in _TOPICS.items()}
    sentences = [(topic, "; ".join(phrases)) for topic, phrases in topics.items() if phrases]
    return [
        ("Method", f"{NAMES['method'][settings.method]}."),
        *((topic, _sentence(text)) for topic, text in sentences),
    ]


def summary(settings: Settings) -> str:
    """One line: the method, and what differs from its own settings. As in "ID3 with 3 bins and no post-pruning"."""
    method, changes = NAMES["method"][settings.method], differences(settings, Settings(method=settings.method))
    return f"{method} with {listed(changes)}" if changes else method


def differences(settings: Settings, base: Settings) -> list[str]:
    """A phrase for each way in which `settings` grow another tree than `base`."""
    phrases = []
    if settings.method != base.method:
        phrases, base = [NAMES["method"][settings.method]], base.but(method=settings.method)
    if _is_for_amount(settings) and not _is_for_amount(base):
        base = settings_for("amount", base)
    for part, without in (item for parts in _TOPICS.values() for item in parts.items()):
        if (text := part(settings)) != part(base):
            phrases.append(text or without)
    return phrases


def _is_for_amount(settings: Settings) -> bool:
    return settings.criterion not in choices_for("class", "criterion")


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def _features(settings: Settings) -> str:
    return "" if settings.features is None else f"only the columns {listed(settings.features, most=MOST_NAMED)}"


def _excluded(settings: Settings) -> str:
    return f"the columns other than {listed(settings.exclude, most=MOST_NAMED)}" if settings.exclude else ""


def _codes(settings: Settings) -> str:
    return f"the numbers in {listed(settings.categorical, most=MOST_NAMED)} as codes" if settings.categorical else ""


def _numbers(settings: Settings) -> str:
    return {
        "equal-count": f"{settings.bins} bins of equal count",
        "equal-width": f"{settings.bins} bins of equal width",
        "mdl": "bins that follow the classes (MDL)",
        "threshold": "a two-way cut at each node",
        "exact": "a two-way cut at each node, tried between all values",
    }[settings.binning]


def _own_cuts(settings: Settings) -> str:
    def text(cut: float | str) -> str:
        return cut if isinstance(cut, str) else f"{cut:.15g}"

    columns = [f"{name} ({', '.join(map(text, cuts))})" for name, cuts in settings.cuts]
    return f"your own cuts for {listed(columns, most=MOST_NAMED)}" if columns else ""


def _pre_pruning(settings: Settings) -> str:
    if not settings.pre_prune:
        return "no pre-pruning"
    if settings.pre_prune_rule == "reduced-error":
        return "pre-pruning on validation rows"
    test = " by the F test" if settings.pre_prune_rule == "f-test" else ""
    return f"pre-pruning{test} at significance {settings.significance:g}"


def _post_pruning(settings: Settings) -> str:
    if not settings.post_prune:
        return "no post-pruning"
    confidence = f" at confidence {settings.confidence:g}"
    price = count(settings.leaf_price, "error")
    if _is_for_amount(settings):
        price = f"{100 * settings.leaf_price:g}% of the root's squared error"
    strength = {
        "error-based": confidence,
        "c4.5": confidence,
        "cost-complexity": f" at {price} a leaf",
    }
    return f"{NAMES['prune_rule'][settings.prune_rule]} post-pruning{strength.get(settings.prune_rule, '')}"


def _most_leaves(settings: Settings) -> str:
    if settings.max_leaves is None:
        return ""
    choice = " chosen for accuracy" if settings.leaf_choice == "accuracy" else ""
    ahead = f", looking ahead at the best {settings.lookahead} columns" if settings.lookahead > 1 else ""
    return f"at most {count(settings.max_leaves, 'leaf')}{choice}{ahead}"


def _least_rows(rows: int | None, share: str, where: str) -> str:
    if rows is None:
        return f"at least {share} {where}"
    return f"at least {count(rows, 'row')} {where}" if rows > 1 else ""


def _row_weights(settings: Settings) -> str:
    if settings.weights is None:
        return ""
    meaning = {"auto": "", "counts": ", as counts of cases", "relative": ", as relative weights with a mean of 1"}
    return f"rows weighted by {settings.weights}{meaning[settings.weight_kind]}"


def _class_weights(settings: Settings) -> str:
    if isinstance(settings.class_weight, tuple):
        weights = [f"{label} × {amount(weight)}" for label, weight in settings.class_weight]
        return f"class weights of {listed(weights, most=MOST_NAMED)}"
    return "every class weighted to the same total" if settings.class_weight else ""


def _interest(settings: Settings) -> str:
    if settings.positive is None:
        return ""
    if settings.cutoff is None:
        return f"the class of interest {settings.positive}"
    return f"the answer {settings.positive} wherever its probability is at least {amount(100 * settings.cutoff)}%"


def _extra_rows(settings: Settings) -> str:
    labelled = {"vote": "a forest's vote", "chance": "a forest's probabilities"}[settings.extra_labels]
    labelled = "a forest's mean" if _is_for_amount(settings) else labelled
    return f"{count(settings.extra_rows, 'made-up row')} labelled by {labelled}" if settings.extra_rows else ""


def _phrase(name: str, pattern: str, idle: Any = None) -> Callable[[Settings], str]:
    """For a setting that needs only its value put in, and says nothing while it is `idle`."""

    def phrase(settings: Settings) -> str:
        value = getattr(settings, name)
        return "" if value == idle else pattern.format(NAMES[name][value] if name in NAMES else value)

    return phrase


# For each topic, what gives each of its phrases, and what to say when that phrase has gone.
_TOPICS: dict[str, dict[Callable[[Settings], str], str]] = {
    "Target": {_phrase("target_kind", "the target taken as {}", "auto"): "the target taken as what it looks like"},
    "Columns": {_features: "all columns", _excluded: "no column left out", _codes: "no numbers as codes"},
    "Splits": {
        _phrase("criterion", "splits chosen by {}"): "",
        _phrase("category_splits", "{}"): "",
        _phrase("empty_branches", "a leaf for every known value", False): "no empty branches",
    },
    "Numbers": {
        _numbers: "",
        _phrase("cut_at", "cuts at {}", "round"): "cuts at round numbers",
        _own_cuts: "automatic cuts",
    },
    "Gaps": {_phrase("missing", "{}"): ""},
    "Pruning": {_pre_pruning: "", _post_pruning: ""},
    "Limits": {
        _phrase("max_depth", "a depth of at most {}"): "any depth",
        _most_leaves: "any number of leaves",
        lambda settings: _least_rows(settings.min_leaf, "5% of the rows, or 50,", "in a leaf"): "leaves of any size",
        lambda settings: _least_rows(settings.min_split, "10% of the rows, or 100,", "to split"): "splits of any size",
        lambda settings: _least_rows(settings.min_cases, "", "in two branches"): "branches of any size",
        _phrase("min_gain", "a gain of at least {:g}", 0): "any gain",
    },
    "Weights": {_row_weights: "no row weights", _class_weights: "no class weights"},
    "Answers": {
        _interest: "no class of interest",
        _phrase("tie_class", "ties won by {}"): "ties won by the first class",
        _phrase("shrinkage", "cautious answers in small leaves (shrinkage {:g})", 0): "no shrinkage",
        _phrase("grown_for", "judged as a {}", "accuracy"): "judged by its answers",
    },
    "Extra rows": {_extra_rows: "no made-up rows"},
    "By hand": {lambda settings: f"{count(len(settings.edits), 'edit')} by hand" if settings.edits else "": "no edits"},
    "Chance": {_phrase("seed", "seed {}", 0): "seed 0"},
}
