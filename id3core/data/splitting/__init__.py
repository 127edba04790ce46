"""Dividing rows so that those on one side are really new to the other.

`finding` looks at what ties a table's rows together, and marks the table with that `Structure`. The table's `Examples`
then carry it as `Ties`. `dealing` is the one place that keeps to them, for the test rows, the `folds` and the `thirds`
of reduced-error pruning.
"""
