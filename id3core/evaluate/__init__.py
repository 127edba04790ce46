"""Test splits, folds, metrics, sweeps and tuning."""
