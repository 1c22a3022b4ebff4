"""Choosing families and dealing their variants to papers."""
