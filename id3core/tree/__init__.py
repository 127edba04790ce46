"""The tree, and sending rows through it."""
