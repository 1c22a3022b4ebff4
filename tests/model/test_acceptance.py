import pytest

from mlgen.model.acceptance import accepts
from mlgen.model.exercise import Blank


@pytest.mark.parametrize(
    ("blank", "right", "wrong"),
    [
        (Blank("number", "", 0.3, 0.1, ""), [0.2, 0.4], [0.199, 0.401, [0.3], "0.3"]),
        (Blank("count", "", 900, 1, "", bounds=(899, 900)), [899, 900], [898, 901]),
        (Blank("vector", "", [1, 2], [0.1, 0], ""), [[1.1, 2]], [[1, 2.01], [2, 4], [1, 2, 3]]),
        (Blank("direction", "", [1, 2], [0.01, 0.01], ""), [[-3, -6]], [[2, 1], [0, 0]]),
        (Blank("choice", "", True, 0, ""), [True], [False, 1, "True"]),
    ],
)
def test_what_a_blank_accepts(blank, right, wrong):
    assert all(accepts(blank, each) for each in right)
    assert not any(accepts(blank, each) for each in wrong)
