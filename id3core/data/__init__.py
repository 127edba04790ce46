"""Reading files, and turning columns into small integer codes."""
