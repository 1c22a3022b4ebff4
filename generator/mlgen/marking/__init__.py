"""Marking a class from a table of responses. docs/marking.md describes it."""
