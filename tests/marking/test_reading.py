import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlgen.acceptance import accepts, flat, shape_of
from mlgen.marking.reading import Reading, read_answer
from mlgen.records import Blank, Option


def number(answer):
    return Blank("number", "", answer, abs(answer) / 500, "")


VECTOR = Blank("vector", "", [0.5, -1.5], [0.002, 0.002], "")
MATRIX = Blank("matrix", "", [[1, 2, 3], [4, 5, 0.5]], [[0.01] * 3] * 2, "")
DIRECTION = Blank("direction", "", [1, -2], [0.022, 0.022], "")
VERDICT = Blank("choice", "", True, 0, "", [Option(True, "reject $H_0$"), Option(False, "keep it")])
LETTERS = Blank(
    "choice", "", "B", 0, "", [Option(x, f"0.{n}", n / 10) for n, x in enumerate("ABCD")]
)
BLANKS = [
    number(0.49),
    Blank("count", "", 8158, 0, ""),
    VECTOR,
    MATRIX,
    DIRECTION,
    VERDICT,
    LETTERS,
]

RIGHT = [
    (number(0.4898), "0.49|.49|0,49|,49|49%|49 %|24/49|24 / 49|4.9e-1|4.9E-01|০.৪৯|٠٫٤٩|+0.49"),
    (number(0.4898), "4.9×10⁻¹|4.9 x 10^-1|κ = 24/49 ≈ 0.49|=0.49|'24/49|0.49.|~0.49|0.49 bits"),
    (number(-1.5), "−1.5|–1,5|- 1.5|-3/2|3/-2|-1 1/2|-1½|-$1.50|$-1.5|(-1.5)"),
    (number(8158), "8158|8,158|8 158|8'158|8,158.0|8.158,0|৮,১৫৮|8158 users|$8,158|8158 km/h"),
    (number(8.158), "8,158|8.158|8,158 m²"),
    (number(1234567), "1,234,567|12,34,567|1.234.567"),
    (VECTOR, "(0.5, -1.5)|[.5 -1.5]|0.5,-1.5|0,5; -1,5|0,5 −1,5|(1/2, -3 / 2)^T|v = (0,5, -1,5)"),
    (VECTOR, "x = 0.5, y = -1.5|0.5\n-1.5|[[0.5], [-1.5]]"),
    (MATRIX, "[[1,2,3],[4,5,0.5]]|1 2 3; 4 5 0,5|1,2,3\n4,5,1/2|1 2 3 4 5 .5"),
    (DIRECTION, "1,-2|(-3, 6)|0.447 -0.894"),
    (VERDICT, "yes|YES|y|True|হ্যাঁ|Reject|Yes."),
    (LETTERS, "B|b|(b)|B.|b)|Option B|0.1"),
]


@pytest.mark.parametrize(
    ("blank", "typed"), [(blank, each) for blank, ways in RIGHT for each in ways.split("|")]
)
def test_right_answers_are_read_as_people_type_them(blank, typed):
    reading = read_answer(typed, blank)
    assert not reading.doubt
    assert accepts(blank, reading.value)


@pytest.mark.parametrize(
    ("blank", "typed"),
    [
        (number(0.49), "0.94"),
        (number(0.49), "-0.49"),
        (number(0.49), "12 months"),
        (number(5.5), "1½"),
        (DIRECTION, "0, 0"),
        (DIRECTION, "1, 2"),
        (VERDICT, "No"),
        (VERDICT, "keep"),
        (LETTERS, "c"),
    ],
)
def test_plainly_wrong_answers_need_no_review(blank, typed):
    reading = read_answer(typed, blank)
    assert not reading.doubt
    assert not accepts(blank, reading.value)


DOUBTFUL = [
    (number(0.5), "2026-01-02|2026-01-02T00:00:00|2-Jan|Jan-02|1/2/2026|2 Jan 2026|46024"),
    (number(0.5), "50|0.5%|500 ms|0.2+0.3|0.5 or 0.6|<0.5|1/0|nan|inf|1e999|0.5-|half|#VALUE!"),
    (number(0.5), "__import__('os').getcwd()|9**9**9|0.5 pi|1,2,3|0..5|0.5 0.5"),
    (number(102), "10²"),
    (number(8158), "8.158|8.158 k"),
    (number(-3), "(3)"),
    (VECTOR, "0.5|1 2 3|a, b"),
    (MATRIX, "1 2; 3 4; 5 0.5"),
    (VERDICT, "maybe|yes no"),
    (LETTERS, "E|A, B"),
]


@pytest.mark.parametrize(
    ("blank", "typed"), [(blank, each) for blank, ways in DOUBTFUL for each in ways.split("|")]
)
def test_doubtful_answers_go_to_review(blank, typed):
    assert read_answer(typed, blank).doubt


def test_a_per_cent_sign_is_a_unit_only_where_a_percentage_is_asked_for():
    assert read_answer("49%", number(49), "Find the share, as a percentage.") == Reading(49)
    assert read_answer("49%", number(49), "Find the 95% limit.").doubt


@pytest.mark.parametrize("blank", BLANKS)
def test_nothing_and_far_too_much(blank):
    assert read_answer(" ", blank) == read_answer("—", blank) == Reading()
    assert "longer" in read_answer("1" * 100_000, blank).doubt


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.text("0123456789০৯ ,.;/-−+e%^x()[]='½²\n$", max_size=14) | st.text(max_size=30))
def test_any_text_gives_a_value_of_the_right_shape_or_none(typed):
    for blank in BLANKS:
        reading = read_answer(typed, blank)
        if reading.value is None:
            assert reading.doubt or not any(map(str.isalnum, typed))
        elif blank.options:
            assert reading.value in [option.value for option in blank.options]
        else:
            assert shape_of(reading.value) == shape_of(blank.answer)
            assert all(map(math.isfinite, flat(reading.value)))


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(
    st.floats(1e-4, 1e8),
    st.sampled_from([1, -1]),
    st.sampled_from(["{:.8f}", "{:,.8f}", "{:.5e}", "{:.6%}", "{:.6g} units"]),
    st.sampled_from([("", ""), (".,", ",."), ("0123456789-", "০১২৩৪৫৬৭৮৯−")]),
)
def test_any_number_survives_any_spelling(size, sign, style, swap):
    typed = style.format(sign * size).translate(str.maketrans(*swap))
    assert read_answer(typed, number(sign * size)).value == pytest.approx(sign * size, rel=1e-4)
