"""Growing a tree: the loop over its nodes, limits on leaves, and the user's edits."""
