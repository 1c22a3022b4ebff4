"""Questions from Moodle and Canvas, made into question files."""
