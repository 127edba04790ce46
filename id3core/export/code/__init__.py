"""A tree as SQL or Python, and the lines that reproduce a run."""
