"""For the classroom: making exercises, and checking a student's answers against the working."""
