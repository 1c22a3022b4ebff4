"""The dual is solved for more points than a paper sets."""

import numpy as np
import pytest
from sklearn.svm import SVC

from mlgen.api.families import solve_exercise
from mlgen.support.errors import GivenError


@pytest.mark.parametrize("seed", range(12))
def test_points_on_a_small_grid_agree_with_scikit_learn(seed):
    """Repeated points, and more on the margin than are needed, leave the multipliers open."""
    x = np.random.default_rng(seed).integers(0, 3, (6, 2))
    y = np.array([1, -1] * 3)
    x[y > 0, 0] += 3
    exercise = solve_exercise("svm-dual", {"points": x.tolist(), "labels": y.tolist()})
    weights, bias, _ = (blank.answer for blank in exercise.parts[2].blanks)
    fit = SVC(kernel="linear", C=1e6, tol=1e-9).fit(x, y)
    assert [*weights, bias] == pytest.approx([*fit.coef_[0], *fit.intercept_], abs=1e-4)


def test_points_that_no_line_separates_are_refused():
    given = {"points": [[0, 0], [1, 1], [0, 1], [1, 0]], "labels": [1, 1, -1, -1]}
    with pytest.raises(GivenError, match="'points' must be linearly separable"):
        solve_exercise("svm-dual", given)
