"""Records and their rules, as they are stored."""
