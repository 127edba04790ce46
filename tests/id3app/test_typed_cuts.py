import pytest

from id3app.widgets.typed_cuts import cuts_text, read_cuts
from id3core import DataError
from id3core.data.columns import Column
from id3core.data.schema import Field


def column(kind="number", span=(0, 20_000), **rule):
    return Column("x", kind, "each", None, 0, span=span, field=Field("x", kind, **rule))


@pytest.mark.parametrize(
    ("text", "of", "cuts"),
    [
        ("500, 1,500", column(), [500, 1500]),
        ("10,000", column(), [10_000]),
        ("24, 6 and 12;", column(), [6, 12, 24]),
        ("6,12,24", column(), [6, 12, 24]),
        ("6 12 24", column(), [6, 12, 24]),
        ("100,200", column(span=(0, 500)), [100, 200]),
        ("70,5", column(span=(60, 90)), [70.5]),
        ("70,5; 80", column(decimal=","), [70.5, 80]),
        ("12%, 15", column(unit="%"), [12, 15]),
        ("2023-12-31,2024-06-30", column("date", None), ["2023-12-31", "2024-06-30"]),
        ("17:00,09:30", column("time", None), ["09:30", "17:00"]),
        ("75%", column(span=(0, 100)), [75]),
        ("7%", column(span=(0, 1)), [0.07]),
        (" ", column(), []),
    ],
)
def test_cuts_are_read_as_they_were_meant(text, of, cuts):
    assert read_cuts(text, of) == cuts


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("70,5", "Write 70.5 for one, or 70; 5 for two"),
        ("6, abc", "'abc'"),
        ("inf", "cannot be a cut"),
        ("6, -3", "-3 would divide nothing.*from 0 to 20000"),
    ],
)
def test_a_doubtful_cut_is_refused_with_its_cause(text, cause):
    with pytest.raises(DataError, match=cause):
        read_cuts(text, column())


@pytest.mark.parametrize("decimal", ".,")
@pytest.mark.parametrize("cuts", [[1.125], [1125], [0.5, 1.125, 1125.5], [6, 12]])
def test_the_cuts_in_the_box_read_as_themselves(decimal, cuts):
    of = column(decimal=decimal)
    assert read_cuts(cuts_text(cuts, of), of) == cuts
