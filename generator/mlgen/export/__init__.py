"""Question banks for Moodle and Canvas, made from finished exercises."""
