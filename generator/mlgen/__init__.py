"""Exams and homework for machine learning and statistics. docs/api.md describes this API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mlgen.api import draw_exercise, list_families, solve_exercise
    from mlgen.assignments import make_exam, make_homework, print_keys
    from mlgen.errors import MlgenError
    from mlgen.marking import grade
    from mlgen.records import Exercise

__version__ = "0.1.0"

# Imported on first use, so that `mlgen --help` stays quick.
_HOMES = {
    "Exercise": "records",
    "MlgenError": "errors",
    "draw_exercise": "api",
    "grade": "marking",
    "list_families": "api",
    "make_exam": "assignments",
    "make_homework": "assignments",
    "print_keys": "assignments",
    "solve_exercise": "api",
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
