"""An assignment's folder: what it should hold, and making it so."""
