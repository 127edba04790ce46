"""Seeded tables, saved in the ways that people save them, with models trained on the files."""

import io

import numpy as np
import pandas as pd

import id3core
from id3core.settings import METHODS

N_ROWS = 90
SWAPPED_MARKS = str.maketrans(",.", ".,")
START = pd.Timestamp("2023-12-25")

# Each writes a level from 0 to 99 as a cell.
WRITERS = {
    "plain": lambda level: str(level / 8 - 3),
    "padded": lambda level: f" {level} ",
    "thousands": lambda level: f"{level * 123.25:,}",
    "decimal comma": lambda level: f"{level * 123.25:,.2f}".translate(SWAPPED_MARKS),
    "whole thousands": lambda level: f"{level * 40_500:,}".translate(SWAPPED_MARKS),
    "money": lambda level: f"${level * 31:,}" if level > 20 else f"(${21 - level})",
    "euros": lambda level: f"{level * 50 - 700:,}\xa0€".replace(",", "\u202f").replace("-", "−"),
    "rupiah": lambda level: f"Rp {level * 5}",
    "no cents": lambda level: f"{level * 90:,},- kr".replace(",", " ", level * 90 >= 1000),
    "percent": lambda level: f"{level / 2}%",
    "unit": lambda level: f"{level + 20} m²",
    "salary": lambda level: f"{level + 10.5}K",
    "censored": lambda level: "<15" if level < 15 else ">85" if level > 85 else str(level),
    "day": lambda level: f"{START + pd.Timedelta(days=level):%Y-%m-%d}",
    "moment": lambda level: f"{START + pd.Timedelta(minutes=level * 97):%Y-%m-%dT%H:%M:%S}",
    "zoned": lambda level: (
        (START + pd.Timedelta(hours=level * 19)).tz_localize(["+02:00", "-09:30"][level % 2]).isoformat()
    ),
    "in utc": lambda level: f"{START + pd.Timedelta(minutes=level * 97):%Y-%m-%dT%H:%M:%SZ}",
    "local day": lambda level: f"{START + pd.Timedelta(days=level):%d/%m/%Y}",
    "american day": lambda level: "{0.month}/{0.day}/{0.year}".format(START + pd.Timedelta(days=level)),
    "named month": lambda level: f"{START + pd.Timedelta(days=level):%d %b %Y}",
    "spelt duration": lambda level: f"{level // 6}h {level % 6 * 10}m",
    "trailing minus": lambda level: f"{abs(level - 40) * 1.5}{'-' * (level < 40)}",
    "lakhs": lambda level: f"₹{level // 2 + 1},{level:02},500",
    "yes or no": lambda level: ["No", "Yes"][level > 50],
    "clock": lambda level: f"{level // 5}:{level % 5 * 13:02}",
    "am and pm": lambda level: f"{START + pd.Timedelta(minutes=level * 14):%I:%M %p}",
    "duration": lambda level: f"{level // 3}:{level % 3 * 20:02}:{level % 60:02}",
    "race": lambda level: f"{level // 60}:{level % 60:02}:30".removeprefix("0:"),
    "flag": lambda level: ["FALSE", "TRUE"][level > 50],
    "words": lambda level: [" Basic", "basic", "Plus", "PLUS ", "Élite", "O'Neil, Jr.", "-ve"][level * 7 // 100],
    "codes": lambda level: ["007", "012", "120", "300"][level // 25],
}
# The SQL may give NULL for these, and says so.
LIMITED_IN_SQL = {"whole thousands", "named month", "spelt duration"}
CATEGORIES = {"flag", "yes or no", "words", "codes"}


def untidy_file(seed):
    """The text of a CSV file, whose columns are named after their writers."""
    random, styles = np.random.default_rng(seed), list(WRITERS)
    names = [styles[(seed * 3 + step) % len(styles)] for step in range(3)]
    levels = random.integers(100, size=(len(names), N_ROWS))
    columns = {}
    for name, own in zip(names, levels.tolist(), strict=True):
        gaps = random.random(N_ROWS) < random.choice([0, 0.15])
        marker = random.choice(["", " ", "?"] if name in CATEGORIES else ["", " ", "?", "NA", "n/a", "-"])
        columns[name] = np.where(gaps, marker, [WRITERS[name](level) for level in own])
    rank = (levels.sum(axis=0) + random.normal(0, 15, N_ROWS)).argsort().argsort()
    columns["y"] = np.array(["no", "yes", "maybe"])[rank * random.integers(2, 4) // N_ROWS]
    return pd.DataFrame(columns).to_csv(index=False)


def untidy_model(seed):
    """A model, its training table and the file's text."""
    random, text = np.random.default_rng(seed), untidy_file(seed)
    table = id3core.read_table(io.BytesIO(text.encode()))
    settings = {"method": list(METHODS)[seed % len(METHODS)], "features": list(table.columns[:-1])}
    choices = {
        "positive": [None, "yes", "yes"],
        "shrinkage": [0, 25],
        "missing": ["fill", "branch", "share"],
        "cut_at": ["round", "midpoint", "observed"],
        "post_prune": [False, True],
    }
    settings |= {name: options[random.integers(len(options))] for name, options in choices.items()}
    if seed % 4 == 3:  # an amount, with any method but C4.5
        table["y"] = table["y"].factorize()[0] * 1250.5 + np.arange(N_ROWS)
        settings |= {"method": ["id3", "cart", "chaid"][seed % 3], "positive": None, "target_kind": "amount"}
    if settings["positive"]:
        settings["cutoff"] = [None, 0.3][random.integers(2)]
    return id3core.train(table, "y", **settings), table, text
