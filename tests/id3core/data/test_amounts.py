import numpy as np
import pandas as pd
import pytest
from amount_trees import amount_table

from id3core import DataError, DataWarning, train
from id3core.data.examples import examples_from, target_kind_of
from id3core.data.schema import Field
from id3core.data.spoken import amount_text
from id3core.settings import Settings


@pytest.mark.parametrize(
    ("target", "settings", "kind"),
    [
        ("y", {}, "amount"),
        ("y", {"target_kind": "class"}, "class"),
        ("y", {"categorical": ["y"]}, "class"),
        ("rooms", {}, "class"),
        ("rooms", {"target_kind": "amount"}, "amount"),
        ("place", {}, "class"),
    ],
)
def test_only_a_measurement_is_an_amount_unasked(target, settings, kind):
    table = amount_table(60)
    assert target_kind_of(table, target, Settings(**settings)) == kind
    assert examples_from(table, target, Settings(**settings)).target_kind == kind


def test_rows_without_an_amount_are_counted_and_left_out():
    table = amount_table(60).assign(w=[0] + [1] * 59)
    table.loc[[3, 9], "y"] = np.nan
    examples = examples_from(table, "y", Settings(weights="w"))
    assert (len(examples), examples.unlabelled, examples.weightless) == (57, 2, 1)
    assert examples.labels.tolist() == table["y"].drop([0, 3, 9]).tolist()
    with pytest.warns(DataWarning, match="2 rows without an amount are left out"):
        train(table, "y", weights="w")


@pytest.mark.parametrize(
    ("cell", "message"),
    [(np.inf, "row 8 is infinite"), (-1e300, "row 8 is -1e"), ("call us", "'y' must hold numbers.*'call us'")],
)
def test_a_cell_that_is_no_amount_is_named(cell, message):
    table = amount_table(60).astype({"y": object})
    table.loc[7, "y"] = cell
    with pytest.raises(DataError, match=message):
        examples_from(table, "y", Settings())


def test_durations_are_seconds_and_dates_are_refused():
    table = amount_table(60)
    durations = table.assign(y=pd.to_timedelta(table["y"], unit="s"))
    assert examples_from(durations, "y", Settings()).labels.tolist() == table["y"].tolist()
    with pytest.raises(DataError, match="holds dates"):
        examples_from(table.assign(y=pd.to_datetime(table["y"], unit="s")), "y", Settings(target_kind="amount"))


@pytest.mark.parametrize(
    ("unit", "number", "spread", "text"),
    [
        ("$", 180921.2, 79000, "$180,921"),
        ("$", -12.5, 3, "-$12.50"),
        ("", 39.785714, 9.32, "39.79"),
        ("", 5.10679, 0.888, "5.107"),
        ("", 1e9 + 5.10679, 0.888, "1,000,000,005.107"),
        ("kg", 0, 0, "0 kg"),
        ("%", 0.000123456, 0, "0.0001235%"),
        ("", 1.23456e20, 0, "1.235e+20"),
    ],
)
def test_an_amount_is_written_in_its_unit(unit, number, spread, text):
    assert amount_text(Field("y", "number", unit=unit), number, spread) == text


def test_one_remark_is_found_in_a_long_column_and_codes_stay_classes():
    numbers = [str(number) for number in np.random.default_rng(0).normal(250, 5, 9000).round(1)]
    table = pd.DataFrame({"y": numbers, "remark": numbers, "codes": numbers})
    table.loc[4001, "remark"] = "ask Ann"
    table.loc[::100, "codes"] = [f"V{at % 9}" for at in range(90)]
    assert [target_kind_of(table, name, Settings()) for name in table] == ["class", "amount", "class"]


@pytest.mark.parametrize(
    ("remarks", "message"),
    [
        (["on request", "sold", "ask", "to follow", "gone"], "also text such as 'on request'"),
        (["$5"] * 5, "read_table"),
    ],
)
def test_amounts_that_stayed_text_are_not_called_an_identifier(remarks, message):
    prices = [f"${n * 137:,}" if n % 3 else remarks[n % 5] for n in range(300)]
    with pytest.raises(DataError, match=message):
        train(pd.DataFrame({"size": np.arange(300) % 7, "price": prices}), "price")
