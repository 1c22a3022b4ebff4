"""Finished exercises as HTML, PDF and terminal text. Nothing here knows a family by name."""
