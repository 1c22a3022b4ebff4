"""Marking a class: inputs, matching, the marker, decisions and reports."""
