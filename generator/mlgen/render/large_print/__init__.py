"""What large print needs beyond its stylesheet: figures, formulas and tables for a short line."""
