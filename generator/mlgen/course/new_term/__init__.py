"""Copying a course to a new term. It starts in `copying.py`."""
