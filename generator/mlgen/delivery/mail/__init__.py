"""Sending by email."""
