import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlgen
from mlgen.solver.draws import Draw, stream_seed


def test_streams_do_not_run_into_each_other():
    paths = [("1", 2), ("12",), ("1", "2"), (1, 2), ("1", 2, 0), ("2", 1)]
    assert len({stream_seed(*path) for path in paths}) == len(paths)


@given(st.integers(1, 6), st.integers(0, 3), st.integers(0, 30), st.integers())
def test_a_split_adds_up_and_respects_its_least(parts, least, spare, seed):
    shares = Draw(seed).split(parts * least + spare, parts, least)
    assert (len(shares), sum(shares)) == (parts, parts * least + spare)
    assert min(shares) >= least


def test_both_ends_of_a_range_are_drawn():
    draw = Draw("ends")
    assert {str(draw.decimal("0.1", "0.3", "0.1")) for _ in range(60)} == {"1/10", "1/5", "3/10"}


def test_the_streams_are_the_same_under_every_numpy():
    draw = Draw("pinned")
    drawn = [
        draw.integer(0, 999),
        draw.shuffled(range(5)),
        int(draw.normal(0, 100)),
        draw.binomial(500, "0.3"),
    ]
    assert drawn == [147, [2, 0, 3, 1, 4], 113, 136]


@pytest.mark.parametrize(
    ("family", "version", "given"),
    [
        (
            "cohen-kappa",
            1,
            {
                "both_positive": 6,
                "only_first_positive": 10,
                "only_second_positive": 7,
                "both_negative": 27,
            },
        ),
        (
            "multiple-testing",
            2,
            {
                "p_values": [0.024, 0.0195, 0.038, 0.1305, 0.001, 0.045],
                "alpha": 0.05,
                "adjusted_rank": 5,
            },
        ),
        ("svd-low-rank", 3, {"matrix": [[7, 8], [9, 0]]}),
    ],
)
def test_a_seed_keeps_its_variant_until_the_familys_version_rises(family, version, given):
    exercise = mlgen.draw_exercise(family, 42)
    assert (exercise.family_version, exercise.given) == (version, given)
