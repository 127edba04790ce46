"""Files as their publishers wrote them, and the project's own samples."""

import json
from pathlib import Path

import pytest
from saved_files import contents

from id3core.data.read import read, read_table
from id3core.data.screening import left_out
from id3core.data.target_guess import guess_target

SAMPLES = Path(__file__).parents[4] / "sample_data"
# rows, columns, numeric columns, gaps, target, columns left out
PUBLIC = {
    "agaricus-lepiota.data": (8124, 23, 0, 2480, "column_1", []),
    "adult.data": (32561, 15, 6, 4262, "column_15", []),
    "adult.test": (16281, 15, 6, 2203, "column_15", []),
    "car.data": (1728, 7, 0, 0, "column_7", []),
    "house-votes-84.data": (435, 17, 0, 392, "column_1", []),
    "iris.data": (150, 5, 4, 0, "column_5", []),
    "processed.cleveland.data": (303, 14, 14, 6, "column_14", []),
    "monks-1.train": (124, 8, 7, 0, "column_1", ["column_8"]),
    "monks-1.test": (432, 8, 7, 0, "column_1", ["column_8"]),
    "bank.csv": (4521, 17, 7, 0, "y", []),
    "winequality-red.csv": (1599, 12, 12, 0, "quality", []),
    "Telco-Customer-Churn.csv": (7043, 21, 4, 11, "Churn", ["customerID"]),
    "titanic-train.csv": (891, 12, 7, 866, "Survived", ["PassengerId", "Name", "Ticket", "Cabin"]),
    "penguins_raw.csv": (344, 17, 7, 336, "Species", ["Individual ID"]),
    "UniversalBank.xls": (5000, 14, 14, 0, "CreditCard", ["ID"]),
    "PlayTennis.xlsx": (14, 5, 0, 0, "PlayTennis", []),
    "iris.ods": (150, 5, 4, 0, "Species", []),
    "diabetes130.csv": (101766, 48, 11, 192849, "class", []),
    "contact-lenses.arff": (24, 5, 0, 0, "contact-lenses", []),
    "credit-g.arff": (1000, 21, 7, 0, "class", []),
    "labor.arff": (57, 17, 8, 326, "class", []),
    "soybean.arff": (683, 36, 0, 2337, "class", []),
    "weather.nominal.arff": (14, 5, 0, 0, "play", []),
    "weather.numeric.arff": (14, 5, 2, 0, "play", []),
}
OWN = {
    "play_tennis.csv": (14, 6, 0, 0, "PlayTennis", ["Day"]),
    "mushroom.csv": (5644, 23, 0, 0, "class", []),
    "penguins.csv": (344, 7, 4, 19, "species", []),
    "iris.csv": (150, 5, 4, 0, "species", []),
    "churn.csv": (2000, 11, 4, 101, "churn", ["customer_id"]),
}


def facts(path):
    table = read_table(path)
    target = guess_target(table)
    numeric = table.select_dtypes("number").shape[1]
    return *table.shape, numeric, table.isna().sum().sum(), target, list(left_out(table, target))


@pytest.mark.parametrize("name", OWN)
def test_samples(name):
    assert facts(SAMPLES / name) == OWN[name]


@pytest.mark.parametrize("name", PUBLIC)
def test_public_files(name, shared_data):
    assert facts(shared_data / "files" / name) == PUBLIC[name]


def test_adult_with_its_names_and_test_file(shared_data):
    folder = shared_data / "files"
    training = read_table(folder / "adult.data", names=folder / "adult.names")
    test = read_table(folder / "adult.test", like=training)
    assert list(test) == list(training) and list(test)[::14] == ["age", "class"]
    assert list(test["class"].cat.categories) == ["<=50K", ">50K"]


def test_mushroom_with_either_names_file(shared_data):
    data = shared_data / "files" / "agaricus-lepiota.data"
    assert list(read_table(data, names=data.with_suffix(".attributes")))[:6:5] == ["class", "odor"]
    assert "prose" in read(data, names=data.with_suffix(".names")).notes[0]


def test_csv_spectrum(shared_data):
    paths = list((shared_data / "files" / "csv-spectrum" / "csvs").iterdir())
    assert paths
    for path in paths:
        rows = json.loads((path.parent.parent / "json" / f"{path.stem}.json").read_text("utf-8"))
        assert contents(read(path).cells()) == {name: [row[name] for row in rows] for name in rows[0]}
