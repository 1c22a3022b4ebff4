"""Concept questions: statements and prompts from a data file, with no code of their own."""
