"""Sending and collecting through Canvas's API."""
