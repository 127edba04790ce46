"""The sample tables, each with the settings that suit it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# A wheel holds the samples inside this package; a checkout holds them beside it.
_PACKAGE = Path(__file__).parent
FOLDER = _PACKAGE / "sample_data" if (_PACKAGE / "sample_data").is_dir() else _PACKAGE.parent / "sample_data"


@dataclass(frozen=True)
class Sample:
    title: str
    target: str
    shows: str
    settings: dict[str, Any] = field(default_factory=dict)


SAMPLES = {
    "penguins": Sample("Penguins", "species", "Three species, from numbers and categories with a few gaps."),
    "play_tennis": Sample("Play tennis", "PlayTennis", "The textbook example: 14 rows, to check by hand."),
    "mushroom": Sample("Mushroom", "class", "Categories only. A small tree tells edible from poisonous."),
    "iris": Sample("Iris", "species", "Numbers only, so the number of bins matters.", {"bins": 3}),
    "churn": Sample(
        "Churn (synthetic)",
        "churn",
        "The full tree overfits: switch on pruning and compare.",
        {"post_prune": False},
    ),
    "homes": Sample(
        "Homes (synthetic)",
        "price",
        "The target is an amount, so this is a regression tree.",
        {"method": "cart", "post_prune": True, "cut_at": "round"},
    ),
}
FIRST_SAMPLE = "penguins"
