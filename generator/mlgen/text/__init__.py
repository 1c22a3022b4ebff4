"""Markdown with TeX and pictures, as people write it: finding its parts, and checking it."""
