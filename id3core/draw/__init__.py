"""Pictures of a tree, and the explorer."""
