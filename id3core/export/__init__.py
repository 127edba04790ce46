"""Text, pictures, rules, SQL, Python, JSON and HTML."""
