from typing import Any

import numpy as np
from autograd import grad

from .family import Given

ACTIONS = ["up", "down", "left", "right"]
# Tabular learning is gradient descent on the whole table, with the target held fixed.
_slope = grad(lambda table, entry, target: (table[entry] - target) ** 2 / 2)


def expected(g: Given) -> dict[str, Any]:
    names = [name for row in g.rows for name in row]
    initial = np.array([g.table.get(name, [0] * 4) for name in names], float)
    states, actions = [*map(names.index, g.path)], [*map(ACTIONS.index, g.actions)]

    def learned(table: np.ndarray, t: int, next_action: int) -> tuple[np.ndarray, float]:
        earnings = [float(g.rewards[t]), table[states[t + 1], next_action]]
        target = float(np.polynomial.polynomial.polyval(float(g.discount), earnings))
        descent = float(g.learning_rate) * _slope(table, (states[t], actions[t]), target)
        return table - descent, target

    table, targets, updates = initial, [], []
    for t, action in enumerate(actions):
        table, target = learned(table, t, table[states[t + 1]].argmax())
        targets.append(target)
        updates.append(table[states[t], action])
    greedy = table[states[0]].round(9).argmax()
    policies = [np.eye(4)[greedy], np.full(4, 0.25)]
    weights = np.array([1 - g.exploration, g.exploration], float)
    return {
        "targets": targets,
        "updates": updates,
        "greedy": ACTIONS[greedy],
        "greedy_chance": np.average(policies, axis=0, weights=weights)[greedy],
        "sarsa_update": learned(initial, 0, actions[1])[0][states[0], actions[0]],
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"SARSA is never the more hopeful": step["sarsa_update"] <= step["updates"][0]}
