"""Whose each submission is, and which paper it answers."""
