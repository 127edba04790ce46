"""The tree as SQL. A cell is read as the model reads it, or else its row's answer is NULL."""

from id3core.export.code.sql.statement import sql_limits, to_sql

__all__ = ["sql_limits", "to_sql"]
