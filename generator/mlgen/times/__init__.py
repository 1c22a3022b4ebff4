"""Times as people and platforms write them."""
