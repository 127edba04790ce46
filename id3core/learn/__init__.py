"""Measures on count tables, split search, growth and pruning."""
