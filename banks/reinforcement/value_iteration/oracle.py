"""None of the libraries has value iteration, so the rules of the grid are restated here. The
values come from playing out every equally likely case, with no weighted sum."""

from fractions import Fraction
from itertools import product
from statistics import fmean
from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.optimize import LinearConstraint, milp

from .family import Given

# Headings as complex numbers, so that a quarter turn is a product.
HEADINGS = {"up": 1j, "down": -1j, "left": -1, "right": 1}


def expected(g: Given) -> dict[str, Any]:
    has_bound = g.largest_change is not None and g.discount < 1
    return _sweep(g) | ({"error_bound": _largest_errors(g)[1]} if has_bound else {})


def _sweep(g: Given) -> dict[str, Any]:
    first, second = (
        [_mean_return(g, cell, heading) for heading in HEADINGS.values()]
        for cell in (g.first_cell, g.second_cell)
    )
    return {
        "first_actions": first,
        "greedy": list(HEADINGS)[np.round(first, 9).argmax()],
        "second_actions": second,
        "new_value": max(second),
    }


def _mean_return(g: Given, cell: str, heading: complex) -> float:
    """Nothing is discounted: the discount is the chance that the episode goes on."""
    where = {name: complex(j, -i) for i, row in enumerate(g.rows) for j, name in enumerate(row)}
    values = {where[name]: float(value) for name, value in g.values.items()}
    later_values = []
    cases = product(range(g.success.denominator), (1j, -1j), range(g.discount.denominator))
    for move_draw, turn, ending_draw in cases:
        aim = where[cell] + (heading if move_draw < g.success.numerator else heading * turn)
        later = values.get(aim, values[where[cell]]) if ending_draw < g.discount.numerator else 0
        later_values.append(later)
    return float(g.reward) + fmean(later_values)


def _largest_errors(g: Given) -> np.ndarray:
    """Before and after a sweep that contracts them and moves by at most the largest change."""
    discount, change = float(g.discount), float(g.largest_change or 0)
    allowed = LinearConstraint([[-discount, 1], [1, -1]], ub=[0, change])
    return np.asarray(milp([-1, -1], constraints=allowed).x)


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "sure-moves":
        return _sweep(replace(g, success=Fraction(1)))
    if slip == "no-discount":
        return _sweep(replace(g, discount=Fraction(1)))
    if slip == "reward-discounted":
        return _sweep(replace(g, reward=g.discount * g.reward))
    if slip == "in-place":
        updated = g.values | {g.first_cell: max(_sweep(g)["first_actions"])}
        return {"new_value": _sweep(replace(g, values=updated))["new_value"]}
    return {"error_bound": _largest_errors(g)[0]}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    low, high = (g.reward + g.discount * end(g.values.values()) for end in (min, max))
    return {
        "a backup stays within the old values' range": float(low)
        <= step["new_value"]
        <= float(high)
    }
