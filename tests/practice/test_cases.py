import pytest

from practice.cases import CASES, graded


@pytest.mark.parametrize("case", CASES, ids=lambda case: ascii(case.typed)[:40])
def test_the_marker_judges_as_the_table_says(case):
    assert graded(case.part, case.typed)[0] == case.verdicts
