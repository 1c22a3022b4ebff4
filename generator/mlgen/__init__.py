"""Exams and homework for machine learning and statistics. docs/api.md describes this API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mlgen.api.assignments import make_exam, make_homework, print_keys
    from mlgen.api.families import draw_exercise, list_families, solve_exercise
    from mlgen.api.marking import grade
    from mlgen.model.exercise import Exercise
    from mlgen.support.errors import MlgenError

__version__ = "0.1.0"

# Imported on first use, so that `mlgen --help` stays quick.
_HOMES = {
    "Exercise": "model.exercise",
    "MlgenError": "support.errors",
    "draw_exercise": "api.families",
    "grade": "api.marking",
    "list_families": "api.families",
    "make_exam": "api.assignments",
    "make_homework": "api.assignments",
    "print_keys": "api.assignments",
    "solve_exercise": "api.families",
}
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


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'mlgen' has no attribute '{name}'")
    return getattr(import_module(f"mlgen.{_HOMES[name]}"), name)
