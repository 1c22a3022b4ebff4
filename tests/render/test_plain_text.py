import pytest

from mlgen.render.formulas import linear_text


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"\frac{1}{2} \ln \frac{1 - e}{e}", "1/2 × ln ((1 − e)/e)"),
        (r"\frac{1}{2} \lambda w^2", "1/2 × λw^2"),
        (r"\frac{1}{n} \sum_i x_i", "1/n × ∑_i x_i"),
        (r"\frac{1}{2} \lVert w \rVert", "1/2 × ‖w‖"),
        (r"\frac{1}{2} \le x", "1/2 ≤ x"),
    ],
)
def test_a_fraction_on_one_line_keeps_its_grouping(tex, expected):
    assert linear_text(tex) == expected
