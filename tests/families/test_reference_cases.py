"""Every reference and boundary case gives its figures, from the family's real solver."""

from fractions import Fraction

import pytest

from families.reference.cases import CASES, Solved, mapping_for
from mlgen.api.families import list_families, solve_exercise
from mlgen.checks.arithmetic import arithmetic_faults
from mlgen.solver.numbers import plain, round_places

BUILT = {family.id for family in list_families()}
FORMULA_FIELDS = {"objective", "model"}


def assert_matches(found, wanted, name):
    if isinstance(wanted, list):
        assert len(found) == len(wanted), name
        for one, other in zip(found, wanted, strict=True):
            assert_matches(one, other, name)
    elif isinstance(found, str | bool) or isinstance(wanted, bool):
        assert found == wanted, name
    elif "." in wanted:
        assert plain(round_places(found, len(wanted.partition(".")[2]))) == wanted, name
    else:
        assert found == pytest.approx(float(Fraction(wanted)), rel=1e-12, abs=1e-12), name


@pytest.mark.parametrize(
    "case", [each for each in CASES if each["family"] in BUILT], ids=lambda case: case["family"]
)
def test_case_gives_its_figures(case):
    mapping = mapping_for(case["family"])
    exercise = solve_exercise(case["family"], mapping.givens(case["given"]))
    solved = Solved(exercise)
    for name, wanted in case["expect"].items():
        found = mapping.figures[name](solved) if name in mapping.figures else getattr(solved, name)
        assert_matches(found, wanted, name)
    assert not list(arithmetic_faults(exercise))


@pytest.mark.parametrize("family", sorted(BUILT & {case["family"] for case in CASES}))
def test_the_fields_of_the_cases_are_enough_to_solve(family):
    fields = {}
    for case in CASES:
        if case["family"] == family:
            fields = case["given"] | fields
    given = {name: value for name, value in fields.items() if name not in FORMULA_FIELDS}
    exercise = solve_exercise(family, given)
    assert {name: exercise.given[name] for name in given} == given
