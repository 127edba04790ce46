"""Test rows, cross-validation, scores, the verdict and stability."""
