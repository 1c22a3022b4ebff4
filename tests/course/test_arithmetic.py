from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlgen.course.arithmetic import Score, best_to_drop, letter_for, rounded, weigh
from mlgen.course.course_file import Category, Course
from mlgen.model.totals import AssignmentMark


def percent(*categories):
    """Each is its keys, and its points and maxima."""
    course = Course(category=tuple(Category(name="", **keys) for keys, _ in categories))
    marks = [[AssignmentMark("", "", "marked", *pair) for pair in pairs] for _, pairs in categories]
    total, _ = weigh(course, marks)
    assert sum(mark.share for each in marks for mark in each) == pytest.approx(total or 0)
    return total


@given(
    st.lists(st.tuples(st.integers(0, 12), st.integers(1, 12)), min_size=1, max_size=7), st.data()
)
def test_no_other_drop_helps_more(pairs, data):
    def ratio(kept):
        return Fraction(sum(points for points, _ in kept), sum(most for _, most in kept))

    count = data.draw(st.integers(0, 7))
    dropped = best_to_drop([Score(*map(Fraction, pair)) for pair in pairs], count)
    kept = [pair for at, pair in enumerate(pairs) if at not in dropped]
    assert len(kept) == max(1, len(pairs) - count)
    assert ratio(kept) == max(map(ratio, combinations(pairs, len(kept))))


def test_the_drop_depends_on_how_a_category_weighs():
    marks, keys = [(1, 5), (40, 100), (90, 100)], {"weight": 100, "drop_lowest": 1}
    assert percent((keys, marks)) == Fraction(9100, 105)
    assert percent((keys | {"weigh": "equally"}, marks)) == 65


def test_the_weight_of_an_empty_category_is_shared_out():
    empty = {"weight": 50}, [(None, 10), (0, 0)]
    assert percent(({"weight": 10}, [(1, 2)]), ({"weight": 40}, [(2, 2)]), empty) == 90
    assert percent(empty) is None


@pytest.mark.parametrize(
    ("points", "decimals", "letter"),
    [
        (89.999999, 2, "A"),
        (sum([0.1] * 899) + 0.095, 2, "A"),
        (89.9949, 2, "B"),
        (sum([0.1] * 895), 0, "A"),
        (89.49, 0, "B"),
        (80.1, 1, "B"),
        (80.04, 1, "F"),
        (104, 2, "A"),
    ],
)
def test_a_boundary_is_exact(points, decimals, letter):
    total = rounded(percent(({"weight": 100}, [(points, 100)])), decimals)
    assert letter_for(total, {"F": 0, "A": 90, "B": 80.1}) == letter
