"""The standard tables appended to a paper. The same for every variant, they betray no answer."""

from functools import cache
from statistics import NormalDist

from mlgen.model.statistical_tables import MOST_FREEDOM, UPPER_TAILS
from mlgen.solver.numbers import plain, round_places
from mlgen.solver.operations import CHI_SQUARED_CRITICAL, T_CRITICAL

_CRITICAL = {"chi-squared": CHI_SQUARED_CRITICAL, "t": T_CRITICAL}


@cache
def statistical_table(name: str) -> list[list[str]]:
    """Rows of text; the first row and column are headings."""
    if name == "normal":
        cdf = NormalDist().cdf
        return [["z", *(f"0.0{digit}" for digit in range(10))]] + [
            [f"{row / 10:.1f}"]
            + [plain(round_places(cdf((10 * row + digit) / 100), 4)) for digit in range(10)]
            for row in range(35)
        ]
    critical, most_freedom = _CRITICAL[name], MOST_FREEDOM[name]
    return [["df", *map(str, UPPER_TAILS)]] + [
        [str(freedom)]
        + [plain(round_places(critical.compute(freedom, tail), 3)) for tail in UPPER_TAILS]
        for freedom in range(1, most_freedom + 1)
    ]
