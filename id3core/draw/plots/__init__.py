"""The rows behind a tree, as data for the dashboard to draw. Every place in a plot is a share from 0 to 1."""
