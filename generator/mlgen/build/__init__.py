"""An assignment's folder: settling what it should hold, and making it so."""
