"""Leaving parts out of an exercise: whether the rest can be answered, and what its key shows."""
