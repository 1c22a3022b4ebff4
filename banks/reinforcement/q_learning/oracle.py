"""None of the libraries has Q-learning, so which next action each method looks at is restated
here. The arithmetic goes by other routes: enumeration, and automatic differentiation."""

from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
from autograd import grad
from msgspec.structs import replace

from .family import Given

ACTIONS = ["up", "down", "left", "right"]
# Tabular learning is gradient descent on the whole table, with the target held fixed.
_slope = grad(lambda table, entry, target: (table[entry] - target) ** 2 / 2)


def expected(g: Given) -> dict[str, Any]:
    return _episode(g)


def _episode(g: Given, slip: str = "") -> dict[str, Any]:
    names = [name for row in g.rows for name in row]
    initial = np.array([g.table.get(name, [0] * 4) for name in names], float)
    states, actions = [*map(names.index, g.path)], [*map(ACTIONS.index, g.actions)]

    def mean_returns(table: np.ndarray, t: int) -> np.ndarray:
        """For each next action, with nothing discounted: the discount is a chance to go on."""
        later = np.where(_outcomes(g.discount)[:, None], table[states[t + 1]], 0)
        return np.asarray(np.mean(float(g.rewards[t]) + later, axis=0))

    def learned(table: np.ndarray, t: int, target: float) -> Any:
        seen = np.zeros_like(table) if slip == "old-value-kept" else table
        return table - float(g.learning_rate) * _slope(seen, (states[t], actions[t]), target)

    table, targets, updates = initial, [], []
    for t, action in enumerate(actions):
        returns = mean_returns(initial if slip == "stale-table" else table, t)
        follows = slip == "next-action-used" and t + 1 < len(actions)
        targets.append(returns[actions[t + 1]] if follows else returns.max())
        table = learned(table, t, targets[-1])
        updates.append(table[states[t], action])
    greedy = ACTIONS[table[states[0]].round(9).argmax()]
    picks = [each for each in ACTIONS if each != greedy or slip != "random-never-greedy"]
    cases = product(_outcomes(g.exploration), picks)
    taken = [at_random if explores else greedy for explores, at_random in cases]
    answers = {
        "targets": targets,
        "updates": updates,
        "greedy": greedy,
        "greedy_chance": taken.count(greedy) / len(taken),
    }
    if len(actions) == 1:
        return answers
    on_policy = learned(initial, 0, mean_returns(initial, 0)[actions[1]])
    return answers | {"sarsa_update": on_policy[states[0], actions[0]]}


def _outcomes(chance: Fraction) -> np.ndarray:
    """Equally likely outcomes, of which this share are true."""
    return np.arange(chance.denominator) < chance.numerator


def slipped(g: Given, slip: str) -> dict[str, Any]:
    return _episode(replace(g, discount=Fraction(1)) if slip == "no-discount" else g, slip)


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    first = step["updates"][0]
    return {"SARSA is never the more hopeful": step.get("sarsa_update", first) <= first}
