"""Exams and homework for machine learning and statistics. docs/api.md describes this API."""

from mlgen.api.assignments import make_exam, make_homework, print_keys
from mlgen.api.families import draw_exercise, list_families, solve_exercise
from mlgen.api.marking import grade
from mlgen.model.exercise import Exercise
from mlgen.support.errors import MlgenError

__version__ = "0.1.0"
__all__ = [
    "Exercise",
    "MlgenError",
    "__version__",
    "draw_exercise",
    "grade",
    "list_families",
    "make_exam",
    "make_homework",
    "print_keys",
    "solve_exercise",
]
