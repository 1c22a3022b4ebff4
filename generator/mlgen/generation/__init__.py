"""Slots and students, made into papers that all differ."""
