"""Reading tables as people save them.

A format's reader gives a `Grid` of unchanged cells; `tidy` drops what is not data, and `kinds` then decides what each
column holds. Nothing is converted before the whole column has been seen.
"""

from id3core.data.read.options import ReadOptions
from id3core.data.read.questions import Choice, Question
from id3core.data.read.reading import Reading, read, read_table

__all__ = ["Choice", "Question", "ReadOptions", "Reading", "read", "read_table"]
