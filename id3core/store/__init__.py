"""The model file, its checks and its migrations."""
