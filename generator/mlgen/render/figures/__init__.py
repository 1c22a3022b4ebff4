"""Plots and diagrams, laid out as drawings: paths and texts that any output can draw."""
