"""Seeded models with every kind of column and awkward names, and rows that probe their edges."""

import os

import numpy as np
import pandas as pd
import pytest
from random_tables import random_settings, random_table

import id3core
from id3core.settings import METHODS

NAMES = ['size "in"', "O'Neil", "a\\b", "晴", "select", "two\nlines", "50% -- off; {x}", "a`b", "a.b", "row", "t"]
WORDS = [
    "a,b",
    "O'Neil",
    "R&D",
    "a\\b",
    "a\\",
    "<15",
    ">=15",
    "晴",
    'say "hi"',
    "None",
    "A",
    "a",
    "a ",
    "x\ny",
    "'); --",
]
CLASSES = [
    ["it's", 'b"', "c\\", "d\n", "é", "=f"],
    [0, 1, 2, 5, 7, 10],
    [0.5, 1.5, 2.0, 3.0, 4.0, 5.0],
    [False, True] * 3,
]


def awkward_table(seed):
    random, table = np.random.default_rng(seed), random_table(seed)
    n, rank = len(table), table["y"].str[1:].astype(int).to_numpy()

    def related(options):
        picked = (rank + random.integers(len(options), size=n) * (random.random(n) < 0.8)) % len(options)
        return pd.Series(options).take(picked).reset_index(drop=True)

    moments = pd.Timestamp("2024-01-28") + pd.to_timedelta(np.arange(9) * random.choice([24, 48, 7, 0.0001]), "h")
    extra = {
        "words": related(random.choice(WORDS, 4, replace=False).tolist()),
        "digits": related(["1", "2", "007", "x"]),
        "codes": related([1, 2, 3] if seed % 3 else [1.5, 2, 1e-7]),
        "flag": related([False, True]).astype("boolean"),
        "when": related(moments.as_unit("us")),
        "tiny": related(random.normal(size=12) * 10.0 ** random.integers(-12, 18)),
        "close": related(1 + np.arange(6) * 2.0**-52),
    }
    for name in random.choice(list(extra), 3, replace=False).tolist():
        table.insert(0, name, extra[name].mask(random.random(n) < random.choice([0, 0.2])))
    table["y"] = pd.Series(CLASSES[seed % 4]).take(rank).to_numpy()
    plain = [name for name in table.columns if name not in ("y", "codes")]
    return table.rename(columns=dict(zip(plain, random.permutation(NAMES).tolist(), strict=False)))


def awkward_model(seed, **changes):
    table = awkward_table(seed)
    names = [name for name in table.columns if name != "y"]
    codes = [name for name in table.columns if name in ("y", "codes")]
    settings = random_settings(seed) | {"extra_rows": 200 * (seed % 5 == 4)}
    if seed % 2:
        settings = {"method": list(METHODS)[seed // 2 % len(METHODS)], "min_leaf": 1, "min_split": 2}
    if seed % 3 == 0:
        settings |= {"positive": table["y"].iloc[0], "cutoff": 0.3, "shrinkage": seed % 9}
    if seed % 7 == 3:
        table["weight"], settings["weights"] = np.arange(len(table)) % 4 + 0.25, "weight"
    settings |= changes
    return id3core.train(table, "y", features=names, categorical=codes, **settings), table


def awkward_amount_model(seed):
    table, random = awkward_table(seed), np.random.default_rng(seed)
    unit, offset = 10.0 ** random.integers(-9, 10), random.choice([0, 1e6])
    table["y"] = (table["y"].factorize()[0] + random.normal(size=len(table)).round(1) + offset) * unit
    names = [name for name in table.columns if name != "y"]
    settings = {"method": ["id3", "cart", "chaid"][seed % 3], "missing": ["fill", "branch"][seed % 2]}
    settings |= {"post_prune": False, "min_leaf": 1, "min_split": 2, "shrinkage": seed % 4 * 5}
    codes = [name for name in names if name == "codes"]
    return id3core.train(table, "y", target_kind="amount", features=names, categorical=codes, **settings), table


def probes(model, table, seed=0, n=150):
    """Training rows with some cells swapped for gaps, new values, cuts and the cuts' nearest neighbours."""
    random = np.random.default_rng(seed)
    rows = table.sample(n, replace=True, random_state=seed).reset_index(drop=True)
    for column in model.fitted.columns:
        cells, cuts = rows[column.name], np.array(column.cuts)
        if column.kind == "date":
            edges = [pd.Timestamp(int(cut) + step, unit="us") for cut in cuts for step in (-1, 0, 1)]
        elif column.kind == "number":
            edges = [
                *cuts,
                *np.nextafter(cuts[cuts != 0], np.inf),
                *np.nextafter(cuts[cuts != 0], -np.inf),
                -1e300,
                1e300,
            ]
        elif cells.dtype.kind == "b":
            edges = [False, True]
        else:
            edges = [*column.values, *(["new", "", "1.0", "7", "A "] if cells.dtype.kind == "O" else [99])]
        if column.kind == "number" or cells.dtype.kind in "iu":
            cells = cells.astype(float)
        others = pd.Series([*edges, None], dtype=cells.dtype).take(random.integers(len(edges) + 1, size=n))
        swapped = cells.where(random.random(n) < 0.6, others.reset_index(drop=True))
        rows[column.name] = swapped.mask(random.random(n) < 0.08)
    return rows


def answers(model, rows):
    """(prediction, probability, rule, fallback) for each row, in the form that every export is compared in."""
    scored = model.score_rows(rows)
    numbers = [None if pd.isna(number) else number for number in scored["rule"]]
    return tidy(zip(model.predict(rows).tolist(), scored["probability"], numbers, scored["fallback"], strict=True))


def check_amounts(found, model, rows):
    """`found` is (prediction, spread, rule, fallback) for each row."""
    predictions, spreads, rules, fallbacks = zip(*found, strict=True)
    scored = model.score_rows(rows)
    assert list(map(float, predictions)) == pytest.approx(model.predict(rows).tolist(), rel=1e-15, abs=0)
    assert list(map(float, spreads)) == pytest.approx(scored["spread"].tolist(), rel=1e-3, abs=0)
    assert [rule or 0 for rule in rules] == scored["rule"].fillna(0).tolist()
    assert list(map(bool, fallbacks)) == scored["fallback"].tolist()


def seeds(n_quick, n_all):
    """Those after the first few are for the slow tier. ID3_SEEDS sets how many there are."""
    numbers = range(int(os.environ.get("ID3_SEEDS", n_all)))
    return [seed if seed < n_quick else pytest.param(seed, marks=pytest.mark.slow) for seed in numbers]


def tidy(found):
    return [(label, f"{float(share):.6f}", rule, bool(fallback)) for label, share, rule, fallback, *_ in found]


def chain(depth, kind):
    """A table whose unpruned tree is one long path."""
    cells = np.eye(depth + 1, depth, dtype=int)
    table = pd.DataFrame(cells if kind == "number" else np.array(["off", "on"])[cells]).add_prefix("c")
    return table.assign(y=["odd"] * depth + ["last"])


def chain_model(depth, kind, **settings):
    table = chain(depth, kind)
    return id3core.train(table, "y", features=list(table.columns[:-1]), post_prune=False, **settings), table
