"""A row gets the same answer by every route."""

import csv
import datetime
import io
from decimal import Decimal

import numpy as np
import pandas as pd
import polars
import pyarrow as pa
import pytest
from awkward_tables import seeds
from databases import engine  # noqa: F401
from routes import TABLE, agreed_answers, as_texts, in_duckdb, in_python, in_sqlite, module_of, reloaded
from saved_files import file, saved, workbook
from untidy_files import CATEGORIES, LIMITED_IN_SQL, WRITERS, untidy_model

import id3core
from id3core.export.code.sql import sql_limits
from id3core.export.spreadsheet import to_csv

SEEDS = seeds(4, len(WRITERS))
LOW_HIGH = ["low"] * 30 + ["high"] * 30


def text_of(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


@pytest.mark.parametrize("seed", SEEDS)
def test_an_untidy_file_in_the_library_and_the_python(seed):
    model, table, text = untidy_model(seed)
    expected, records = model.predict(table).tolist(), list(csv.DictReader(io.StringIO(text)))
    by_pandas = pd.read_csv(io.StringIO(text), dtype={"whole thousands": str})  # it would take 40.500 for 40.5
    again = id3core.read_table(file(to_csv(model.score_rows(table, as_texts(text)))), like=model)
    for one in (model, reloaded(model)):
        for rows in (table, records, by_pandas, id3core.read_table(file(text), like=one), again, pa.table(table)):
            assert one.predict(rows).tolist() == expected
    for rows in (records, by_pandas.to_dict("records"), table.to_dict("records"), [row for _, row in table.iterrows()]):
        assert [model.predict(row).item() for row in rows] == in_python(model, rows) == expected
    if model.settings.positive:
        found = [answer.positive_probability for answer in map(module_of(model)["answer"], records)]
        assert (
            found
            == model.predict_proba(table)["yes"].tolist()
            == model.score_rows(table)["probability of yes"].tolist()
        )


@pytest.mark.parametrize("seed", SEEDS)
def test_an_untidy_file_in_a_database(engine, seed):  # noqa: F811
    model, table, text = untidy_model(seed)
    scored, texts = model.score_rows(table), as_texts(text)
    expected = scored.iloc[:, table.shape[1] : -3].to_numpy().tolist()
    limited = LIMITED_IN_SQL.intersection(column.name for column in model.fitted.used_columns)
    assert all(f"-- In {name}, " in model.to_sql("t") for name in limited)
    typed = table.assign(**{name: texts[name] for name in table.select_dtypes("timedelta")})
    for rows in (typed, texts, text):
        found = [row[table.shape[1] : -2] for row in engine(model, rows, details=True)]
        for (prediction, *figures), (right, *right_figures) in zip(found, expected, strict=True):
            if prediction is not None or not limited:
                assert prediction == right or float(prediction) == pytest.approx(right, rel=1e-15)
                assert list(map(float, figures)) == pytest.approx(right_figures, abs=1e-6)


@pytest.mark.parametrize("name", WRITERS)
def test_every_style_is_read_as_its_kind_and_sql_names_only_what_it_cannot_read(name):
    levels = range(0, 100, 2)
    table = id3core.read_table(file(text_of(x=map(WRITERS[name], levels), y=[level > 50 for level in levels])))
    model = id3core.train(table, "y", features=["x"])
    assert (model.fitted.columns[0].kind == "category") == (name in CATEGORIES)
    assert bool(sql_limits(model.fitted)) == (name in LIMITED_IN_SQL)


@pytest.mark.parametrize("trained", [("False", "True"), ("FALSE", "TRUE"), (False, True)])
@pytest.mark.parametrize("given", [("FALSE", "TRUE"), ("false", "true"), (False, True)])
def test_flags_however_they_are_spelled(trained, given):
    table = pd.DataFrame({"windy": trained * 3, "y": ["go", "stay"] * 3})
    model = id3core.train(table if True in trained else id3core.read_table(file(table.to_csv(index=False))), "y")
    rows = pd.DataFrame({"windy": given, "other": [1, 2]})
    for held in (rows, id3core.read_table(file(rows.to_csv(index=False)))):
        assert agreed_answers(model, held) == ["go", "stay"]


@pytest.mark.parametrize(
    "make",
    [
        lambda at: at,
        lambda at: Decimal(at) / 10,
        lambda at: datetime.date(2024, 1, 1) + datetime.timedelta(at),
        lambda at: datetime.timedelta(hours=at),
        lambda at: datetime.time(9, at // 2, at % 2 * 30),
        lambda at: pd.Period("2001Q1") + at,
    ],
)
@pytest.mark.parametrize("dtype", [object, None])
def test_objects_are_ordered_columns(make, dtype):
    table = pd.DataFrame({"x": pd.Series([make(at) for at in range(20, 80)], dtype=dtype), "y": LOW_HIGH})
    model = id3core.train(table.sample(frac=1, random_state=0).assign(other="same"), "y", bins=2)
    rows = pd.DataFrame({"x": pd.Series([make(0), make(49), make(50), make(100)], dtype=dtype)})
    assert model.n_leaves == 2
    assert model.predict(rows).tolist() == in_python(model, rows.to_dict("records")) == ["low", "low", "high", "high"]


@pytest.mark.parametrize("convert", [lambda table: table, pa.table, polars.from_pandas])
def test_an_ordered_categorical_keeps_its_order_in_any_frame(convert):
    sizes = ["small", "medium", "large"]
    table = pd.DataFrame({"size": pd.Categorical(sizes[::-1] * 2, sizes, ordered=True), "y": list("cba") * 2})
    frame = convert(table)
    if isinstance(frame, polars.DataFrame):
        frame = frame.cast({"size": polars.Enum(sizes)})
    for model in (id3core.train(frame, "y"), reloaded(id3core.train(frame, "y"))):
        assert model.rules()["if"].tolist() == [f"size = {size}" for size in sizes]
        assert model.accuracy(frame) == 1


def test_a_polars_frame_goes_wherever_a_table_does():
    table = pd.DataFrame({"x": np.arange(60) % 30 / 2, "word": ["a", "b", None] * 20, "y": LOW_HIGH[::2] * 2})
    frame, model = polars.from_pandas(table), id3core.train(table, "y")
    assert id3core.train(frame, "y").to_text() == model.to_text()
    jobs = [
        lambda rows: model.predict_proba(rows).to_csv(),
        lambda rows: to_csv(model.score_rows(rows)),
        lambda rows: model.differences(rows).to_csv(),
        lambda rows: model.rules(test=rows).to_csv(),
        lambda rows: model.explain(rows.head(1)).reason,
        lambda rows: model.importances(rows).to_dict(),
        lambda rows: id3core.score(model, rows).accuracy,
        lambda rows: id3core.holdout(rows, "y").test.to_csv(),
        lambda rows: id3core.cross_validate(rows, "y", folds=2).accuracy,
        lambda rows: id3core.tune(rows, "y", method="id3").to_text(),
        lambda rows: id3core.train(table, "y", prune_rule="reduced-error", validation=rows).to_text(),
        lambda rows: id3core.Workings(model, rows).at(0).chosen.column,
        lambda rows: id3core.bin_target(rows, "x", 2).to_csv(),
        lambda rows: id3core.read_table(file("x,word\n1,A\n"), like=rows).to_csv(),
    ]
    assert [job(frame) for job in jobs] == [job(table) for job in jobs]


def test_float32_on_a_cut(engine):  # noqa: F811
    table = pd.DataFrame({"x": np.float32([0.1, 0.3, 0.4, 0.7]), "y": list("aabb")})
    for trained in (table.assign(x=[0.1, 0.3, 0.4, 0.7]), table):
        model = id3core.train(trained, "y", cuts={"x": [0.3]})
        rows = [row for _, row in table[["x"]].iterrows()]
        assert model.predict(table).tolist() == [model.predict(row).item() for row in rows] == list("aabb")
        assert in_python(model, [{"x": cell} for cell in table["x"].to_numpy()]) == list("aabb")
    assert engine.predict(model, table.astype(str), {"x": "REAL"}) == list("aabb")


def test_zoned_dates(engine):  # noqa: F811
    moments = pd.date_range("2024-02-29 20:00", periods=8, freq="h", tz="UTC")
    table = pd.DataFrame({"when": moments.tz_convert("Asia/Tokyo"), "y": list("aaaabbbb")})
    model = id3core.train(table, "y", features=["when"], bins=2)
    for zone in ("UTC", "Asia/Tokyo", "America/St_Johns"):
        rows = pd.DataFrame({"when": moments.tz_convert(zone)})
        assert agreed_answers(model, rows) == engine.predict(model, rows.astype(str)) == table["y"].tolist()
    if engine.name != "mysql":  # which has no type with a zone
        assert engine.predict(model, rows.astype(str), {"when": "TIMESTAMPTZ"}) == table["y"].tolist()


@pytest.mark.filterwarnings("error")
def test_percentages_as_text_and_as_a_workbook_stores_them():
    rates = np.arange(60) % 30 + 1
    labels = np.where(rates > 7, "high", "low").tolist()
    as_text = text_of(rate=[f"{rate}%" for rate in rates], y=labels).encode()
    as_stored = saved(
        workbook(("Sheet", [["rate", "y"], *zip((rates / 100).tolist(), labels, strict=True)]))
    ).getvalue()
    as_bare = text_of(rate=rates, y=labels).encode()
    for training, second in ((as_text, as_stored), (as_stored, as_text), (as_text, as_bare)):
        table = id3core.read_table(file(training))
        model = id3core.train(table, "y", binning="exact", cut_at="observed")
        for like in (table, model, reloaded(model)):
            assert model.accuracy(id3core.read_table(file(second), like=like)) == 1
        assert agreed_answers(model, table) == in_python(model, as_texts(as_text.decode()).to_dict("records")) == labels


def test_percentages_on_the_other_scale_are_refused_when_a_file_is_read_without_the_model():
    texts = [text_of(rate=rates * 5, y=list("ab") * 5) for rates in (["5%", "20%"], [0.05, 0.2])]
    tables = [id3core.read_table(file(text)) for text in texts]
    for training, other in (tables, tables[::-1]):
        with pytest.raises(id3core.DataError, match=r"numbers in 'rate' are in.*like=model"):
            id3core.train(training, "y").predict(other)


@pytest.mark.parametrize(
    ("training", "scoring", "target"),
    [
        ("adult.data", "adult.test", "column_15"),
        ("penguins_raw.csv", "penguins_raw.csv", "Sex"),
        ("Telco-Customer-Churn.csv", "Telco-Customer-Churn.csv", "Churn"),
    ],
)
def test_public_files_as_their_publishers_wrote_them(shared_data, training, scoring, target):
    model = id3core.train(id3core.read_table(shared_data / "files" / training, max_rows=3000), target, post_prune=False)
    path, is_bare = shared_data / "files" / scoring, scoring == "adult.test"
    expected = model.predict(id3core.read_table(path, like=model)).tolist()
    options = {"names": model.fitted.schema.layout, "skiprows": 1} if is_bare else {}
    typed, texts = pd.read_csv(path, **options), pd.read_csv(path, dtype=str, keep_default_na=False, **options)
    for rows in (typed, texts):
        assert model.predict(rows).tolist() == in_python(model, rows.to_dict("records")) == expected
        assert [row[-1] for row in in_sqlite(model.to_sql(TABLE), rows)] == expected
    gaps = [*texts.index[texts.eq(" ").any(axis=1)], *range(200)]
    assert [row[-1] for row in in_duckdb(model.to_sql(TABLE), texts.loc[gaps])] == [expected[at] for at in gaps]


def test_a_scored_file_scores_the_same_again():
    model = id3core.train(pd.DataFrame({"test": ["+ve", "-ve", "-ve"], "y": ["=ill", "well", "well"]}), "y")
    rows = pd.DataFrame({"test": ["+ve", "-ve"], "y": ["=ill", "well"]})
    content = to_csv(model.score_rows(rows))
    for again in (id3core.read_table(file(content)), id3core.read_table(file(content), like=model)):
        assert agreed_answers(model, again[["test"]]) == ["=ill", "well"]
        assert model.accuracy(again) == 1


def test_a_binned_target_is_binned_by_the_saved_cuts():
    text = text_of(size=["small", "large"] * 30, price=[f"${at % 2 * 1000 + at:,}" for at in range(60)])
    table = id3core.read_table(file(text))
    binned = id3core.bin_target(table, "price", 2)
    model = reloaded(id3core.train(binned, "price"))
    second = [id3core.read_table(file(content), like=model) for content in (text, to_csv(binned))]
    assert [model.accuracy(rows) for rows in (table, binned, as_texts(text), *second)] == [1] * 5
    assert model.differences(table).empty


def test_classes_that_are_written_numbers_match_as_text():
    text = text_of(x=list("ab") * 5, y=["1,5", "2,5"] * 5)
    assert id3core.train(id3core.read_table(file(text)), "y").accuracy(as_texts(text)) == 1


def test_a_number_that_marks_a_gap_is_one_until_the_user_puts_it_back():
    table = id3core.read_table(file(text_of(x=[-999, 50, 60, 70] * 3, y=list("abbb") * 3)), missing=["-999"])
    model = id3core.train(table, "y", missing="branch", bins=2)
    assert agreed_answers(model, pd.DataFrame({"x": [-999, None, -998]})) == list("aab")
    assert id3core.train(table.fillna({"x": -999}), "y").fitted.columns[0].gaps == 0


def test_attrs_never_change_a_prediction():
    model, table, _ = untidy_model(6)
    bare = table.copy()
    bare.attrs = {}
    assert model.predict(bare).tolist() == model.predict(table).tolist()
    table.to_parquet(io.BytesIO())  # which saves attrs as JSON


def test_a_weight_of_zero_drops_its_row_and_a_bad_weight_is_named():
    table = pd.DataFrame({"x": list("aabb"), "w": [2, 3, 1, 0], "y": list("ppqr")})
    model = id3core.train(table, "y", weights="w")
    assert (model.classes, model.fitted.tree.counts[0].tolist(), model.fitted.schema.features) == (
        ("p", "q"),
        [5, 1],
        ("x",),
    )
    for bad, cause in ((-1, "row 4 has -1"), (None, "row 4 has an empty cell"), ("many", "must hold numbers")):
        with pytest.raises(id3core.DataError, match=cause):
            id3core.train(table.assign(w=[1, 1, 1, bad]), "y", weights="w")


def test_classes_given_apart_from_the_table_get_the_remedy(tennis):
    with pytest.raises(id3core.DataError, match=r"^The target must be the name of a column.*ID3Classifier\.$"):
        id3core.train(tennis.drop(columns="PlayTennis"), tennis["PlayTennis"])


def test_class_weights_are_part_of_the_fingerprint():
    table = pd.DataFrame({"x": list("aab"), "y": list("pqq")})
    assert len({id3core.train(table, "y", class_weight={"p": weight}).fitted.fingerprint for weight in (2, 3)}) == 2
