"""Formulas as answers: reading, printing and comparing them. Nothing is ever run as code."""
