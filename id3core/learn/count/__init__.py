"""Adding up the rows of each node, by column and value."""
