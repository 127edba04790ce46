"""Seeded tables whose rows are tied together. The target `y` is noise, which a random split can still learn."""

import numpy as np
import pandas as pd


def yes_or_no(mask):
    return np.where(mask, "yes", "no")


def copied(seed=0, n_rows=200, times=5):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(n_rows, 5)).round(2), columns=[*"abcde"])
    table["y"] = yes_or_no(random.random(n_rows) < 0.5)
    return pd.concat([table] * times).sample(frac=1, random_state=seed).reset_index(drop=True)


def visits(seed=0, n_people=120, n_visits=6, name="patient"):
    """Each person has an age, a height and a class, and a pulse that differs from visit to visit."""
    random = np.random.default_rng(seed)
    people = pd.DataFrame({name: np.arange(1, n_people + 1)})
    people["age"] = random.integers(20, 80, n_people)
    people["height"] = random.normal(170, 10, n_people).round(1)
    people["ward"] = random.choice([*"pqrs"], n_people)
    people["y"] = yes_or_no(random.random(n_people) < 0.5)
    table = people.loc[people.index.repeat(n_visits)].reset_index(drop=True)
    table.insert(4, "pulse", random.normal(70, 8, len(table)).round())
    return table


def drifting(seed=0, n_rows=500):
    """The columns and the target wander from month to month, each on its own."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(n_rows, 4)).cumsum(axis=0).round(2), columns=[*"abcd"])
    table.insert(0, "month", pd.date_range("1980-01-01", periods=n_rows, freq="MS"))
    level = random.normal(size=n_rows + 20).cumsum()
    return table.assign(y=yes_or_no(level[20:] > level[:-20]))


def cases(seed=0, n_rows=4000):
    """One case to a row. Here `y` does depend on `plan`."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame({name: random.choice([*"pqrs"], n_rows) for name in ("region", "plan", "channel")})
    return table.assign(y=yes_or_no(random.random(n_rows) < np.where(table["plan"] < "r", 0.8, 0.2)))


def cross_table(seed=0):
    return cases(seed).value_counts(sort=False).rename("count").reset_index()


def ordinary(seed=0, n_rows=600):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"age": random.integers(18, 60, n_rows), "spend": random.gamma(2, 50, n_rows).round(2)})
    table["town"] = random.choice([f"town {number}" for number in range(18)], n_rows)
    table["joined"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(900, size=n_rows), "D")
    return table.assign(y=yes_or_no(random.random(n_rows) < np.where(table["age"] < 35, 0.8, 0.2)))
