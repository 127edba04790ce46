"""Seeded tables with an amount, and regression trees whose shape is borrowed from a tree of classes."""

from dataclasses import replace

import numpy as np
import pandas as pd

import id3core
from id3core.data.examples import examples_from
from id3core.settings import Settings
from id3core.tree.moments import NodeMoments


def amount_table(n_rows=300, seed=0):
    """`y` is a price. `rooms` holds whole numbers, and `age` has gaps."""
    random = np.random.default_rng(seed)
    area = random.lognormal(4.5, 0.4, n_rows).round(1)
    rooms = random.integers(0, 6, n_rows)
    place = random.choice(["centre", "coast", "hills", "suburb"], n_rows)
    age = np.where(random.random(n_rows) < 0.1, np.nan, random.uniform(0, 80, n_rows).round(1))
    price = 1500 * area + 12_000 * rooms + 60_000 * (place == "coast") + random.normal(0, 15_000, n_rows)
    return pd.DataFrame({"area": area, "rooms": rooms, "place": place, "age": age, "y": price.round()})


def amount_tree(table, target="y", shrinkage=0.0, **settings):
    """The splits that predict the target's thirds, with the amounts' own means and spreads."""
    table = table[table[target].notna()]
    thirds = pd.qcut(table[target].rank(method="first"), 3, labels=["a", "b", "c"]).astype(str)
    shaped = id3core.train(table.assign(**{target: thirds}), target, **settings).fitted.compact()
    chosen = Settings(**settings, target_kind="amount", shrinkage=shrinkage)
    examples = examples_from(table, target, chosen)
    empty = NodeMoments(*np.zeros((3, len(shaped.tree))))
    moments = replace(shaped.tree, stats=empty).tallied(shaped.route(table), examples.labels, examples.weights)
    tree = replace(shaped.tree, stats=moments.whole_if_possible(), costs=None).answering(chosen, ())
    schema = shaped.schema.with_fields(examples.schema[target])
    return replace(shaped, schema=schema, classes=(), settings=chosen, tree=tree)
