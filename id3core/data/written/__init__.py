"""What one written cell means.

The generated Python is made of these modules' own source. So they use only the standard library and each other, import
by name, and share one set of top-level names.
"""

from id3core.data.written.dates import date, date_parts, time
from id3core.data.written.numbers import DIGITS, number, number_parts
from id3core.data.written.quantities import MARKERS

__all__ = ["DIGITS", "MARKERS", "date", "date_parts", "number", "number_parts", "time"]
