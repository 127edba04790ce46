"""Searching the settings: the candidates, the one procedure that chooses among them, and the first tree."""
