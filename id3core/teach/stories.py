"""What generated exercises are about. They are invented, and any of their columns could plausibly matter."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Story:
    rows: str  # a sentence on what a row is
    categories: dict[str, tuple[str, ...]]
    numbers: dict[str, tuple[int, ...]]  # few values, so that there are few cuts to try
    class_target: str
    class_meaning: str
    amount_target: str
    amount_meaning: str
    amount_range: tuple[int, int]


CLASSES = ("No", "Yes")
STORIES = (
    Story(
        rows="A café kept notes on some of its days.",
        categories={
            "Weather": ("Dry", "Showers", "Windy"),
            "Soup": ("Leek", "Lentil", "Tomato"),
            "Market": ("Closed", "Open"),
            "Music": ("Folk", "Jazz"),
        },
        numbers={
            "Degrees": (8, 12, 16, 20, 24, 28),
            "Staff": (2, 3, 4, 5, 6),
            "Bookings": (4, 10, 14, 20, 26, 30),
            "Price": (5, 6, 7, 8, 9),
        },
        class_target="Busy",
        class_meaning="whether the day was busy",
        amount_target="Lunches",
        amount_meaning="how many lunches it sold",
        amount_range=(15, 75),
    ),
    Story(
        rows="A gardener sowed seeds in trays, and treated each tray differently.",
        categories={
            "Soil": ("Clay", "Loam", "Sand"),
            "Place": ("Porch", "Shed", "Window"),
            "Cover": ("Cloth", "Glass"),
            "Water": ("Rain", "Tap"),
        },
        numbers={
            "Depth": (4, 8, 12, 16, 20),
            "Warmth": (12, 14, 16, 18, 20, 22),
            "Light": (4, 6, 8, 10, 12, 14),
            "Soaking": (2, 6, 12, 18, 24),
        },
        class_target="Thrived",
        class_meaning="whether the seedlings thrived",
        amount_target="Seedlings",
        amount_meaning="how many seedlings came up",
        amount_range=(8, 60),
    ),
    Story(
        rows="A library looked back at some of the events that it had held.",
        categories={
            "Topic": ("History", "Poetry", "Science"),
            "Slot": ("Evening", "Morning", "Noon"),
            "Room": ("Attic", "Hall"),
            "Advert": ("Email", "Poster"),
        },
        numbers={
            "Minutes": (30, 40, 50, 60, 80, 90),
            "Fee": (2, 4, 6, 8, 10),
            "Notice": (5, 9, 15, 21, 25, 31),
            "Speakers": (1, 2, 3, 4, 5),
        },
        class_target="Repeated",
        class_meaning="whether the event was held again",
        amount_target="Guests",
        amount_meaning="how many guests came",
        amount_range=(10, 70),
    ),
    Story(
        rows="A workshop repairs old bicycles, and puts them up for sale.",
        categories={
            "Style": ("City", "Folding", "Racing"),
            "Colour": ("Black", "Green", "Red"),
            "Frame": ("Alloy", "Steel"),
            "Season": ("Autumn", "Spring"),
        },
        numbers={
            "Price": (60, 80, 100, 120, 140, 160),
            "Age": (2, 4, 8, 12, 16, 20),
            "Gears": (3, 5, 7, 9, 11),
            "Weight": (10, 12, 14, 16, 18),
        },
        class_target="Sold",
        class_meaning="whether the bicycle sold in its first week",
        amount_target="Enquiries",
        amount_meaning="how many people asked about the bicycle",
        amount_range=(5, 55),
    ),
)
