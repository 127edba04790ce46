"""Wording that messages, exports and the dashboard share."""


def count(number: int, noun: str) -> str:
    """As in "1 row" and "2,000 rows"."""
    plural = "leaves" if noun == "leaf" else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"
