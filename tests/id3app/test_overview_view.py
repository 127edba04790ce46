import json

import numpy as np
import pandas as pd
import pytest
from app_testing import labelled, opened, upload, view
from explorer_cases import risk_table

import id3core
from id3app.views.overview import tiles
from id3core.draw.faces import faces_of


def test_the_legend_names_the_classes_as_text():
    table = pd.DataFrame({"x": ["a", "b", "c"] * 3, "class": ["<b>one", "two", "three"] * 3})
    app = view(upload(opened(), "three.csv", table), "Results", "Overview")
    _, *legend = json.loads(app.get("plotly_chart")[0].proto.spec)["data"]
    assert [entry["name"] for entry in legend] == ["&lt;b&gt;one", "three", "two"]


def test_importances_come_from_the_test_rows():
    app = view(opened(sample="churn"), "Results", "Overview")
    shown = app.session_state["visit"].shown
    drawn = json.loads(app.get("plotly_chart")[-1].proto.spec)["layout"]["yaxis"]["ticktext"]
    used = {column.name for column in shown.model.fitted.used_columns}
    held_out, in_training = (
        [name for name in shown.model.importances(rows).index if name in used] for rows in (shown.test_rows, None)
    )
    assert drawn == held_out != in_training


def test_tiles_of_weighted_rows_add_up_and_differ_by_rate():
    table = risk_table().assign(weight=np.random.default_rng(0).random(200))
    model = id3core.train(table, "left", weights="weight", positive="Yes", max_depth=1, post_prune=False)
    trace = tiles(faces_of(model.fitted), [0, 1, 2]).data[0]
    assert sum(trace.values) == pytest.approx(len(table))  # relative weights have a mean of 1
    assert len(set(trace.marker.colors)) == 3


def test_a_node_size_out_of_range_is_refused_and_not_replaced_by_the_last():
    app = view(opened(sample="play_tennis"), "Export")
    labelled(app.number_input, "Node size in pixels").set_value(5000)
    labelled(app.button, "Download the PNG").click()
    assert "from 10 to 1,000 pixels" in view(app, "Export").error[0].value
