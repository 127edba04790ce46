"""Random tables, written in random dialects and read back."""

import csv
import datetime
import io
import random

import pytest
from saved_files import contents, file, saved, workbook

from id3core.data.read import read, read_table
from id3core.data.read.formats import regular
from id3core.errors import DataError

WORDS = [
    "red",
    "None",
    "a,b",
    "x;y",
    "O'Neil",
    'say "hi"',
    "two words",
    "R&D",
    "a\\b",
    "<15",
    "晴",
    "Köln",
    "a|b",
    "l\nf",
]
NAMES = ["age", "Plan name", "size (cm)", "région", "cost, net", "kind", "class", "when", "zip"]
FIRST_DAY = datetime.datetime(2020, 1, 25)


def random_column(rng, n_rows):
    words = rng.sample(WORDS, rng.randint(2, 4))
    first, draw = rng.choice(
        [
            (7, lambda: rng.randint(-50, 3_000_000)),
            (0.5, lambda: round(rng.gauss(0, 2000), rng.randint(1, 4))),
            (words[0], lambda: rng.choice(words)),
            ("007", lambda: f"{rng.randint(0, 300):03}"),
            (FIRST_DAY, lambda: FIRST_DAY + datetime.timedelta(rng.randint(0, 2000))),
        ]
    )
    gaps = rng.choice([0, 0, 0.2])
    return [first, first, *(None if rng.random() < gaps else draw() for _ in range(n_rows - 2))]


def random_table(rng):
    n_rows = rng.randint(8, 60)
    table = {name: random_column(rng, n_rows) for name in rng.sample(NAMES, rng.randint(1, 6))}
    return table | {"score": [0.25, *(round(rng.random(), 2) for _ in range(n_rows - 1))]}


def speller(rng):
    marks = rng.choice([",.", ".,", " ,"])
    grouping, sign = rng.choice(["", ","]), rng.choice(["{}", "{}", "${}", "{} €", "{}%"])
    date = rng.choice(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"])
    gap, marker = rng.choice(["", "?"]), rng.choice(["", "?", "NA", "null"])

    def spell(value, example):
        if value is None:
            return marker if isinstance(example, int | float) else gap
        if isinstance(value, datetime.datetime):
            return value.strftime(date)
        if isinstance(value, str):
            return value
        return sign.format(format(value, grouping).translate(str.maketrans(",.", marks)))

    return spell


def write(rng, table, header):
    spell = speller(rng)
    rows = list(map(list, zip(*([spell(value, cells[0]) for value in cells] for cells in table.values()), strict=True)))
    rows = [list(table), *rows] if header else rows
    if header and rng.random() < 0.2:
        rows = [[str(n - 1) if n else "", *row] for n, row in enumerate(rows)]
    if rng.random() < 0.2:
        rows = [[f" {cell} " for cell in row] for row in rows]
    if rng.random() < 0.2:
        rows = [[*row, ""] for row in rows]
    if rng.random() < 0.3:
        rows.insert(rng.randint(1, len(rows)), rng.choice([[], [""] * len(rows[0])]))
    delimiter, end = rng.choice(",;\t|"), rng.choice(["\n", "\r\n"])
    text = io.StringIO(newline="")
    text.write(rng.choice(["", "", f"sep={delimiter}{end}", f"Report for May{end}{end}", f"# made, by; hand{end}"]))
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=delimiter, lineterminator=end, quoting=quoting).writerows(rows)
    return file(text.getvalue(), rng.choice(["utf-8", "utf-8-sig", "utf-16"]))


def check_text(seed):
    rng = random.Random(seed)
    table, header = random_table(rng), rng.random() < 0.7
    result = contents(read_table(write(rng, table, header)))
    assert list(result.values()) == list(table.values())
    assert not header or list(result) == list(table)


def check_damaged(seed):
    rng = random.Random(seed)
    data = bytearray(write(rng, random_table(rng), header=True).getvalue()[: rng.choice([30, 200, 5000])])
    for _ in range(rng.randint(1, 6)):
        at = rng.randrange(len(data) + 1)
        data[at : at + rng.choice([0, 1, 20])] = rng.choice([b"", b'"', b",", b"\n", b"\r", b"\0", b"\xe9", b"#", b" "])
    try:
        result = read(file(bytes(data)))
    except DataError as error:
        assert str(error).endswith(".")
    else:
        assert len(result.cells()) == len(result.table) > 0


@pytest.mark.parametrize("seed", range(150))
def test_text(seed):
    check_text(seed)


@pytest.mark.parametrize("seed", range(100))
def test_damaged_text_gives_a_table_or_a_message(seed):
    check_damaged(seed)


@pytest.mark.parametrize("seed", range(15))
def test_workbooks(seed):
    rng = random.Random(seed)
    table, margin = random_table(rng), [None] * rng.randint(0, 2)
    rows = [[*margin, *row] for row in [table, *zip(*table.values(), strict=True)]]
    top = rng.choice([[], [[]], [["Report"], []]])
    assert contents(read_table(saved(workbook(("Data", top + rows))))) == table


@pytest.mark.parametrize("seed", range(40))
def test_text_in_blocks_with_its_tail_read_apart(seed, monkeypatch):
    monkeypatch.setattr(regular, "_BLOCK", 200)
    monkeypatch.setattr(regular, "_TAIL", 100)
    check_text(seed)
    check_damaged(seed)


def test_a_long_file_whose_columns_change_far_down():
    n = 120_000
    ids, counts = [f"customer {at}" for at in range(n)], [at % 3 if at < n - 500 else at for at in range(n)]
    codes, amounts = ["1"] * (n - 1) + ["007"], [at / 8 for at in range(n - 1)] + [None]
    rows = [f"{a},{b},{c},{'NA' if d is None else d}" for a, b, c, d in zip(ids, counts, codes, amounts, strict=True)]
    rows.insert(n // 2, ",,,")
    table = read_table(file("id,count,code,amount\n" + "\n".join(rows)))
    assert contents(table) == {"id": ids, "count": counts, "code": codes, "amount": amounts}


def test_the_careful_parser_reads_a_long_files_footer(monkeypatch):
    monkeypatch.setattr(regular, "_BLOCK", 10_000)
    text = "n,word\n" + "".join(f"{n},{'ab'[n % 2]}\n" for n in range(10_000))
    table = read_table(file(text + "10000,c,\nSource: a survey\n"))
    assert table.n.tolist() == list(range(10_001)) and table.word.iloc[-2:].tolist() == ["b", "c"]
    assert [len(read_table(file(text + "oops\n1,a"), max_rows=n)) for n in (3, 5000, 10_000)] == [3, 5000, 10_000]
    with pytest.raises(DataError, match="Line 10,002 has 1 cell"):
        read(file(text + "oops\n1,a"))
