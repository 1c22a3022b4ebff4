"""Numbers that remember their expression, and the sheet on which a solver works."""
