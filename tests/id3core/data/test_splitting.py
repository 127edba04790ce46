import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GroupKFold, StratifiedKFold
from tied_tables import cases, copied, cross_table, drifting, ordinary, visits

from id3core import DataError, Settings, balanced_split, cross_validate, holdout, train
from id3core.data.examples import examples_from
from id3core.data.splitting.finding import with_structure
from id3core.data.splitting.folds import folds_of, independent_rows, inner_folds, one_fold, resample, sample_of
from id3core.data.splitting.structure import ROW_ORDER, Structure, structure_of
from id3core.learn.training_rows import prepare


def found_in(table, **settings):
    return structure_of(with_structure(table, "y", Settings(**settings)))


def examples_of(table, **settings):
    return examples_from(with_structure(table, "y", Settings(**settings)), "y", Settings(**settings))


def shuffled(table):
    return table.sample(frac=1, random_state=1).reset_index(drop=True)


@pytest.mark.parametrize("name", ["patient", "PatientID", "household_id", "k"])
@pytest.mark.parametrize("arrange", [pd.DataFrame.copy, shuffled])
def test_a_group_is_found_whatever_its_name_and_the_order_of_rows(name, arrange):
    table = arrange(visits(name=name))
    assert found_in(table).group == (name,)
    assert found_in(table.astype({name: str})).group == (name,)


def test_numbering_that_starts_again_in_each_centre_is_a_group_within_it():
    table = pd.concat([visits(seed, 40, name="id").assign(centre=seed) for seed in range(3)], ignore_index=True)
    assert found_in(table).group == ("centre", "id")
    assert "id" not in train(holdout(table, "y").train, "y").fitted.schema.features


def test_the_same_people_in_two_sessions_are_one_group():
    table = pd.concat([visits(name="id").assign(session=number) for number in (1, 2)], ignore_index=True)
    assert found_in(table).group == ("id",)


def test_people_are_told_by_a_measurement_once_their_numbers_are_removed():
    for table in (visits(), shuffled(visits(seed=1))):
        train_rows, test_rows = holdout(table.drop(columns="patient"), "y")
        assert set(table["patient"][train_rows.index]).isdisjoint(table["patient"][test_rows.index])
        assert "height" in train(train_rows, "y").fitted.schema.features


def test_one_measurement_of_each_group_shows_it_but_a_logarithm_does_not():
    random = np.random.default_rng(0)
    unit = random.integers(100, size=1500)
    table = pd.DataFrame(random.normal(size=(1500, 3)), columns=[*"abc"]).assign(unit=unit * 7)
    table["y"] = random.random(1500) < random.random(100)[unit]
    assert found_in(table.assign(mean_score=random.normal(size=100)[unit])).group == ("unit",)
    assert not found_in(table.assign(logarithm=np.log1p(unit)))


def test_people_are_no_groups_when_the_class_is_who_they_are():
    table = visits(n_people=40)
    assert not found_in(table.assign(y="person " + table["patient"].astype(str))).group


def test_ties_are_found_in_a_sample_of_a_large_table():
    assert found_in(shuffled(visits(n_people=20_000, n_visits=3))).group == ("patient",)
    assert found_in(copied(n_rows=30_000, times=2)).copies
    assert not found_in(ordinary(n_rows=60_000))


def test_copies_are_found_beside_a_row_number():
    table = copied()
    assert found_in(table.assign(row=range(len(table)))).copies == tuple("abcde")


@pytest.mark.parametrize(
    "arrange",
    [
        pd.DataFrame.copy,
        shuffled,
        lambda table: table[::-1],
        lambda table: table.assign(month=table["month"].dt.strftime("%Y-%m")),
        lambda table: table.assign(month=range(len(table))),
    ],
)
def test_the_latest_rows_of_a_drifting_table_are_tested(arrange):
    train_rows, test_rows = split = holdout(arrange(drifting()), "y")
    assert split.structure.order == "month" and "'month'" in split.notes[0]
    assert train_rows["month"].max() < test_rows["month"].min()
    assert len(test_rows) == 125


def daily_weather(n_shops):
    """Only the day tells the target, which comes in spells."""
    random = np.random.default_rng(0)
    day, shop = np.divmod(np.arange(60 * n_shops), n_shops)
    table = pd.DataFrame({"day": pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D"), "store": shop})
    return table.assign(sales=random.normal(size=len(day)), y=random.random(len(day)) < 0.1 + 0.8 * (day // 12 % 2))


def test_spells_along_a_date_are_found_in_a_shuffled_table_and_before_groups_that_tell_nothing():
    assert found_in(shuffled(daily_weather(8).drop(columns="store"))).order == "day"
    assert found_in(daily_weather(20)).order == "day"
    assert found_in(daily_weather(20).assign(y=lambda rows: rows["y"] & (rows["store"] < 10))).group == ("store",)


def test_an_unsorted_date_with_a_trend_or_a_hump_is_an_ordinary_column():
    table = ordinary(n_rows=3000)
    third = table["joined"].rank(pct=True) * 3 // 1
    assert not found_in(table.assign(y=third > 1)) and not found_in(table.assign(y=third == 1))


def test_a_series_is_seen_beside_a_sorted_column_but_a_sorted_table_is_none():
    series = drifting().drop(columns="month")
    assert found_in(series.assign(population=np.linspace(5, 9, len(series)))).is_undated_series
    sizes = np.sort(np.random.default_rng(0).normal(size=500))
    table = pd.DataFrame(sizes[:, None] + np.random.default_rng(1).normal(0, 0.2, (500, 3)), columns=[*"abc"])
    assert not found_in(table.assign(y=sizes > 0)).is_undated_series


def test_a_rule_that_changes_with_time_is_drift_too():
    table = ordinary().sort_values("joined")
    table["y"] = (table["age"] < 39) ^ (np.arange(len(table)) > 300)
    assert found_in(table).order == "joined"


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("by", [None, "age", "joined", "town", "y"])
def test_an_ordinary_table_is_split_as_at_random_however_it_is_sorted(seed, by):
    table = ordinary(seed) if by is None else ordinary(seed).sort_values(by)
    split = holdout(table, "y")
    assert not split.structure and not split.notes
    assert split.test.index.equals(holdout(table, "y", group=None, order=None).test.index)


def test_rows_of_a_few_categories_are_not_copies():
    assert not found_in(cases())


def test_only_a_cross_table_has_its_cases_divided():
    table = cross_table()
    train_rows, test_rows = holdout(table, "y", weights="count")
    together = train_rows["count"].add(test_rows["count"], fill_value=0)
    assert together.tolist() == table["count"].tolist()
    assert test_rows["count"].sum() == pytest.approx(1000, abs=100)
    survey = cases(n_rows=500).assign(count=np.arange(500) + 1500)
    for other in (survey, ordinary().assign(count=5), table.assign(count=table["count"] / 7)):
        assert not found_in(other, weights="count").counts


@pytest.mark.parametrize("split", [holdout, balanced_split])
def test_no_group_or_copy_is_on_both_sides(split):
    for table, key in ((visits(), "patient"), (copied(), ["a", "b", "c"])):
        train_rows, test_rows = split(table, "y")
        assert train_rows.merge(test_rows, on=key).empty
        assert 0.2 < len(test_rows) / (len(train_rows) + len(test_rows)) < 0.3
        train_rows, test_rows = split(table, "y", group=None, order=None)
        assert not train_rows.merge(test_rows, on=key).empty


def test_a_group_that_would_fill_the_test_is_trained_on():
    table = visits().assign(patient=lambda rows: rows["patient"].clip(lower=60))
    for seed in range(12):
        assert 60 not in set(holdout(table, "y", seed=seed, group="patient").test["patient"])


def test_with_a_group_and_an_order_the_latest_groups_are_tested():
    table = visits().assign(day=lambda rows: rows["patient"] + np.arange(len(rows)) % 6 * 10)
    assert holdout(table, "y", group="patient", order="day").test["patient"].min() == 91


@pytest.mark.parametrize("make", [inner_folds, one_fold, lambda examples, seed: folds_of(examples, 7, seed)])
def test_every_kind_of_fold_keeps_to_the_ties(make):
    for table in (visits(), copied(), visits().assign(y=lambda rows: rows["height"] * 1.01)):
        examples, folds = make(examples_of(table), 0)
        for fitting, tested in folds:
            assert not np.isin(examples.ties.groups[tested], examples.ties.groups[fitting]).any()
    examples, folds = make(examples_of(drifting()), 0)
    assert all(fitting.max() < tested.min() for fitting, tested in folds)
    examples, folds = make(examples_of(cross_table(), weights="count"), 0)
    assert examples.weights.sum() == 4000
    assert independent_rows(examples, folds[0][1], examples.weights) == examples.weights[folds[0][1]].sum()


def test_samples_and_resamples_take_whole_groups():
    examples = examples_of(shuffled(visits(n_people=3000, n_visits=3)))
    assert set(np.bincount(sample_of(examples, 6000, 0).ties.groups)) == {0, 3}
    again = resample(examples, np.random.default_rng(0))
    assert again.weights.sum() == len(examples)
    assert pd.Series(again.weights).groupby(again.ties.groups).nunique().max() == 1
    assert independent_rows(examples, np.arange(len(examples))) == 3000


def test_reduced_error_pruning_holds_back_whole_groups():
    settings = Settings(prune_rule="reduced-error")
    table = visits()
    prepared = prepare(examples_from(table, "y", settings), settings)
    grown_on, held = (set(table["patient"][part.rows]) for part in (prepared.growing, prepared.held_back))
    assert grown_on.isdisjoint(held) and len(held) == 40


def test_reduced_error_pruning_divides_only_the_weights_of_a_cross_table():
    settings = Settings(prune_rule="reduced-error", weights="count")
    for table, is_divided in ((cross_table(), True), (ordinary().assign(count=2000), False)):
        prepared = prepare(examples_from(table, "y", settings), settings)
        assert np.isin(prepared.held_back.rows, prepared.growing.rows).any() == is_divided


@pytest.mark.parametrize("table", [copied(), visits(), drifting()], ids=["copies", "groups", "drift"])
def test_cross_validation_is_not_fooled(table):
    settings = {"method": "cart", "folds": 5}
    assert cross_validate(table, "y", group=None, order=None, **settings).accuracy > 0.8
    result = cross_validate(table, "y", **settings)
    assert result.accuracy < 0.68
    assert result.notes[0] == found_in(table).sentence


def test_a_cross_table_validates_as_its_cases_do():
    counted = cross_validate(cross_table(), "y", weights="count")
    assert counted.accuracy == pytest.approx(cross_validate(cases(), "y").accuracy, abs=0.005)


def test_a_splitter_of_scikit_learn_is_kept_to():
    table = visits()
    pairs = list(StratifiedKFold(4, shuffle=True, random_state=0).split(table, table["y"]))
    by_splitter = cross_validate(table, "y", StratifiedKFold(4, shuffle=True, random_state=0), method="cart")
    assert by_splitter == cross_validate(table, "y", pairs, method="cart")
    assert by_splitter.accuracy > 0.9
    assert cross_validate(table, "y", GroupKFold(4), group="patient", method="cart").accuracy < 0.68


def test_what_the_user_says_is_kept_to():
    table = visits()
    assert holdout(table, "y", group="ward").structure == Structure(group=("ward",), is_given=True)
    assert holdout(table, "y", order=ROW_ORDER).test.index.min() == 540
    assert not holdout(table, "y", group=None).structure.group


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda table: holdout(table, "y", group="Patient"), "Did you mean 'patient'"),
        (lambda table: holdout(table, "y", group="y"), "cannot also be the group"),
        (lambda table: holdout(table, "y", group=table["patient"]), "must name a column"),
        (lambda table: holdout(table, "y", order="ward"), "no order in time"),
        (lambda table: holdout(table.assign(one=1), "y", group="one"), "one group"),
        (lambda table: holdout(table.assign(one=1), "y", order="one"), "same time"),
        (
            lambda table: holdout(table.assign(y="p" + table["patient"].astype(str)), "y", group="patient"),
            "no test row",
        ),
        (lambda table: cross_validate(table.assign(one=1), "y", group="one"), "one group"),
        (lambda table: cross_validate(table[["age", "y"]], "y", GroupKFold(3)), "needs groups"),
    ],
)
def test_what_cannot_be_kept_apart_says_why(attempt, cause):
    with pytest.raises(DataError, match=cause):
        attempt(visits())
