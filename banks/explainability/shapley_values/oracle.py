from itertools import permutations
from typing import Any

import numpy as np

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    """Let the features join in every order, and average what each adds on joining."""
    value = {frozenset(key): float(each) for key, each in g.coalition_values.items()}
    added: dict[str, list[float]] = {player: [] for player in g.players}
    first_adds = {}
    for order in permutations(g.players):
        path = [value[frozenset(order[:size])] for size in range(len(order) + 1)]
        for player, jump in zip(order, np.diff(path), strict=True):
            added[player].append(jump)
        before = sorted(order[: order.index(g.players[0])])
        first_adds[len(before), *before] = added[g.players[0]][-1]
    values = [np.mean(jumps) for jumps in added.values()]
    return {
        "first_contributions": [first_adds[key] for key in sorted(first_adds)],
        "shapley_values": values,
        "total": sum(values),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    gains, value = step["first_contributions"], step["shapley_values"][0]
    return {"a value lies among its contributions": min(gains) <= value <= max(gains)}
