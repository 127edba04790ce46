"""One module per tab. Only the open one runs."""
