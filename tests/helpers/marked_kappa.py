"""One small exercise that the tests of the marker share."""

from mlgen import solve_exercise
from mlgen.marking.marker import Marker
from mlgen.model.paper import Policy

# Observed agreement 0.7, chance agreement 0.54 and kappa 0.16 / 0.46, for 1, 3 and 2 points.
KAPPA = solve_exercise(
    "cohen-kappa",
    {
        "both_positive": 20,
        "only_first_positive": 10,
        "only_second_positive": 20,
        "both_negative": 50,
    },
)


def mark(*typed, exercise=KAPPA, **options):
    return Marker(Policy(**options)).mark(
        exercise, 1, dict(zip(("1a", "1b", "1c"), typed, strict=False))
    )


def verdicts(marks):
    return [blank.verdict for part in marks for blank in part.blanks]
