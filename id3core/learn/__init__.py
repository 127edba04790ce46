"""From labelled rows to a tree: counting, finding splits, growing and pruning."""
