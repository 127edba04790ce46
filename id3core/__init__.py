"""Grow an ID3 decision tree, see its working, and take it away."""
