"""Finding families, running their solvers and putting the result into words."""
