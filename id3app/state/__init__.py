"""What the dashboard holds for a visitor: the visit, the work, the choices, and their records and links."""
