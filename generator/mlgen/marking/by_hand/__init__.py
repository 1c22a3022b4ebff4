"""Marks that people typed into grids: points, or the items of a rubric."""
