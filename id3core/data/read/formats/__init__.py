"""From each format's bytes to a grid of unchanged cells."""
