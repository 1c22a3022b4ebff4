"""Errors, files and worker processes. Nothing here knows about exams."""
