import numpy as np
import pandas as pd

import id3core
from id3core.explain.filled import filled_cells, shared_rows_note

TABLE = pd.DataFrame({"age": [20, 25, 30, 35, 40, 60, 65, 70, np.nan], "y": list("aaaaabbba")})


def test_a_shared_row_is_marked_and_the_count_explained():
    fitted = id3core.train(TABLE, "y", method="c4.5").fitted
    here = TABLE[fitted.route(TABLE) == 1]
    marks = filled_cells(fitted, 1, here)
    assert (len(here), fitted.tree.counts.totals[1]) == (6, 5.625)
    assert (marks.name, marks.tolist()) == ("gaps", [""] * 5 + ["age is empty"])
    assert "shared each row with no age" in shared_rows_note(fitted, 1)
    assert shared_rows_note(fitted, 0) == ""


def test_a_fill_is_named_and_needs_no_note():
    fitted = id3core.train(TABLE, "y").fitted
    marks = filled_cells(fitted, 1, TABLE)
    assert (marks.name, marks.iloc[-1], shared_rows_note(fitted, 1)) == ("filled", "age as 43.125", "")
