"""A run: its plan, its rows, and the tested tree that comes of them."""
