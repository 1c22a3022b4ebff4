from typing import Any

import numpy as np

from .family import Given

# Headings as complex numbers, so that a quarter turn is a product.
HEADINGS = {"up": 1j, "down": -1j, "left": -1, "right": 1}


def expected(g: Given) -> dict[str, Any]:
    names, transitions = list(g.values), _transitions(g)
    values = np.array(list(g.values.values()), float)
    returns = float(g.reward) + float(g.discount) * values
    q = dict(zip(names, np.einsum("sat,t->sa", transitions, returns), strict=True))
    # The bound is reached by a lone state that earns the change at every step.
    lone = np.linalg.solve([[1 - float(g.discount)]], [float(g.largest_change)])[0]
    return {
        "first_actions": q[g.first_cell],
        "greedy": list(HEADINGS)[q[g.first_cell].round(9).argmax()],
        "second_actions": q[g.second_cell],
        "new_value": q[g.second_cell].max(),
        "error_bound": lone - float(g.largest_change),
    }


def _transitions(g: Given) -> np.ndarray:
    """The whole decision process: the chance of each next state, by state and action."""
    where = {name: complex(j, -i) for i, row in enumerate(g.rows) for j, name in enumerate(row)}
    states = {where[name]: state for state, name in enumerate(g.values)}
    transitions = np.zeros((len(states), 4, len(states)))
    turns = {1: float(g.success), 1j: float(1 - g.success) / 2, -1j: float(1 - g.success) / 2}
    for place, state in states.items():
        for action, heading in enumerate(HEADINGS.values()):
            for turn, chance in turns.items():
                transitions[state, action, states.get(place + heading * turn, state)] += chance
    return transitions


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    low, high = (g.reward + g.discount * end(g.values.values()) for end in (min, max))
    return {"a backup stays within the old values' range": low <= step["new_value"] <= high}
