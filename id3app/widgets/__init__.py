"""Controls, charts, file pickers and the explorer, for any view to use."""
