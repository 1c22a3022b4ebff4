"""Make-ups: what they take from their original, and how their marks become its."""
