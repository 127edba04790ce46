"""How well a tree answers rows whose targets are known. `base` is all that most code reads of it."""
