"""A course: its file, and the totals of its term."""
