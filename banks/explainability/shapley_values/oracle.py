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


def slipped(g: Given, slip: str) -> dict[str, Any]:
    values = {key: float(each) for key, each in g.coalition_values.items()}
    if slip == "no-baseline":
        return {"total": values["".join(g.players)]}
    if slip == "from-baseline":
        joined = sorted((key for key in values if g.players[0] in key), key=lambda k: (len(k), k))
        return {"first_contributions": [values[key] - values[""] for key in joined]}
    # With equal weights they are Banzhaf values: the slopes of the best additive fit to v.
    members = [[1, *(player in key for player in g.players)] for key in values]
    return {"shapley_values": np.linalg.lstsq(members, list(values.values()))[0][1:]}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    gains, value = step["first_contributions"], step["shapley_values"][0]
    return {"a value lies among its contributions": min(gains) <= value <= max(gains)}
