"""Files in memory, for the tests of reading."""

import io

import pandas as pd

from id3core.data.read import read


def file(text, encoding="utf-8"):
    return io.BytesIO(text if isinstance(text, bytes) else text.encode(encoding))


def reading(text, **options):
    return read(file(text), **options)


def contents(table):
    """Plain lists by column, with None for a gap."""
    return {name: [None if pd.isna(value) else value for value in table[name].tolist()] for name in table}


def values(text, **options):
    return contents(reading(text, **options).table)


def column(cells, delimiter="\t", **options):
    """The reading of one column, `x`, beside a plain one."""
    return reading(f"x{delimiter}other\n" + "".join(f"{cell}{delimiter}a\n" for cell in cells), **options)


def cells_as_read(cells, delimiter="\t", **options):
    return contents(column(cells, delimiter, **options).table)["x"]


def workbook(*sheets):
    """An xlsx file from (name, rows) pairs."""
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets:
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer
