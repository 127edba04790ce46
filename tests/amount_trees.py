"""Seeded tables with an amount."""

import numpy as np
import pandas as pd


def amount_table(n_rows=300, seed=0):
    """`y` is a price. `rooms` holds whole numbers, and `age` has gaps."""
    random = np.random.default_rng(seed)
    area = random.lognormal(4.5, 0.4, n_rows).round(1)
    rooms = random.integers(0, 6, n_rows)
    place = random.choice(["centre", "coast", "hills", "suburb"], n_rows)
    age = np.where(random.random(n_rows) < 0.1, np.nan, random.uniform(0, 80, n_rows).round(1))
    price = 1500 * area + 12_000 * rooms + 60_000 * (place == "coast") + random.normal(0, 15_000, n_rows)
    return pd.DataFrame({"area": area, "rooms": rooms, "place": place, "age": age, "y": price.round()})
