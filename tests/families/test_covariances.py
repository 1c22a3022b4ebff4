"""A covariance of any size must be positive definite, exactly."""

import pytest

from mlgen.api.families import solve_exercise
from mlgen.support.errors import GivenError


@pytest.mark.parametrize(
    ("covariance", "requirement"),
    [
        ([[1, 0.5, 0], [0.4, 1, 0], [0, 0, 1]], "symmetric"),
        ([[-1, 0, 0], [0, -1, 0], [0, 0, 1]], "positive definite"),
        ([[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]], "positive definite"),
        # The third variable is the sum of the others.
        ([[0.1, 0, 0.1], [0, 0.2, 0.2], [0.1, 0.2, 0.3]], "positive definite"),
    ],
)
def test_an_impossible_covariance_is_refused(covariance, requirement):
    given = {"mean": [0, 0, 0], "covariance": covariance, "points": [[1, 2, 3]]}
    with pytest.raises(GivenError, match=f"^'covariance' must be {requirement}"):
        solve_exercise("mahalanobis-distance", given)
