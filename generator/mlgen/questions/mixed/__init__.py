"""`--format mixed`: formats for which at most half of the points are for substitution."""
