"""Finding each column's best split at a node, and scoring it by the criterion."""
