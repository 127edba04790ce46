"""Conditions in words, a row's path and a node's working."""
