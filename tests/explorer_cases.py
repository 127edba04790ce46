"""Small trees for the tests of the explorer, the pictures and the report."""

import numpy as np
import pandas as pd

import id3core

AWKWARD_COLUMN = 'size "in"'
AWKWARD_VALUES = ["a,b", "O'Neil", "R&D", "a\\b", "<15", ">=15", "晴", "\\N &amp;", "</script><b>x"]
# What a spreadsheet would run, follow, convert or mistake for its own markup.
HOSTILE_TEXTS = ["=1+1", "{=A1}", "+A1", "-A1", "@A1", "https://example.com", "007", "1/2", "TRUE", "#N/A", "'a", " b "]
HOSTILE_TEXTS += ["<r><t>x</t></r>", "_x0041_", "a\x01b", "&F &amp;", "晴"]


def awkward_model():
    table = pd.DataFrame({AWKWARD_COLUMN: AWKWARD_VALUES, "<i>y": [">50K", "<=50K", "a\\n"] * 3})
    return id3core.train(table, "<i>y", features=[AWKWARD_COLUMN], post_prune=False)


def noise(n_rows=2000, n_classes=2, seed=0):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.choice(list("abcd"), (n_rows, 8))).add_prefix("x")
    return table.assign(y=[f"class {label}" for label in random.integers(n_classes, size=n_rows)])


def wide_model(n_branches=700):
    """One split. Branch `v0` has most rows."""
    values = [f"v{at}" for at in range(n_branches)] + ["v0"] * 5
    table = pd.DataFrame({"code": values, "y": [int(value[1:]) % 2 for value in values]})
    return id3core.train(table, "y", features=["code"], post_prune=False)


def risk_table(monthly=47, yearly=3):
    """100 rows on each plan, of which so many left. `shoe` means nothing."""
    left = ["Yes" if at < n_left else "No" for n_left in (monthly, yearly) for at in range(100)]
    return pd.DataFrame({"plan": ["monthly"] * 100 + ["yearly"] * 100, "shoe": ["a", "b"] * 100, "left": left})


def risk_model(**settings):
    """Two leaves that answer alike."""
    return id3core.train(risk_table(), "left", max_depth=1, post_prune=False, **settings)


def postcode_model(n_postcodes=2_000):
    """Each of 40 regions splits on the postcode, and has an empty branch for every other region's."""
    codes = np.arange(n_postcodes).repeat(2)
    table = pd.DataFrame({"region": codes % 40, "postcode": codes, "y": codes // 40 % 2}).astype(str).map("p{}".format)
    settings = {"features": ["region", "postcode"], "edits": [((), "region")], "post_prune": False}
    return id3core.train(table, "y", empty_branches=True, **settings)


def many_class_model(n_classes=1_000):
    labels = np.arange(3 * n_classes) % n_classes
    table = pd.DataFrame({"a": labels % 10, "b": labels // 10 % 10, "y": labels}).map("c{}".format)
    return id3core.train(table, "y", features=["a", "b"], post_prune=False)
