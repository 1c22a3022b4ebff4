"""Exams and homework for machine learning and statistics. docs/api.md describes this API."""

__version__ = "0.1.0"
