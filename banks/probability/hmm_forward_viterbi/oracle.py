from collections.abc import Callable
from itertools import chain, pairwise, product
from math import prod
from typing import Any

from msgspec.structs import replace

from .family import STATES, Given

Paths = dict[tuple[int, ...], Any]


def expected(g: Given) -> dict[str, Any]:
    """Enumerate every path, with no recursion."""
    paths = _paths(g)
    along = {"along_path": max(paths[-1].values())} if len(paths) <= 6 else {}
    return _forward(paths) | _viterbi(paths, max) | along


def _paths(g: Given, unheard: int = 0) -> list[Paths]:
    """For each length, every path's joint probability, less the first `unheard` emissions."""

    def joint(path: tuple[int, ...]) -> Any:
        emitted = [g.emissions[j][seen - 1] for j, seen in zip(path, g.observations, strict=False)]
        moves = [g.transitions[i][j] for i, j in pairwise(path)]
        return prod([g.initial[path[0]], *moves, *emitted[unheard:]])

    return [
        {path: joint(path) for path in product(range(len(g.initial)), repeat=t + 1)}
        for t in range(len(g.observations))
    ]


def _by_state(paths: Paths, merge: Callable[..., Any], ending: tuple[int, ...] = ()) -> list[Any]:
    """For each state, the merged probability of the paths that finish with it and `ending`."""
    finishes = [(j, *ending) for j in sorted({path[0] for path in paths})]
    return [merge(p for path, p in paths.items() if path[-len(end) :] == end) for end in finishes]


def _leader(column: list[Any]) -> int:
    return column.index(max(column))


def _forward(paths: list[Paths]) -> dict[str, Any]:
    first, *between, final = (_by_state(each, sum) for each in paths)
    likelihood = sum(paths[-1].values())
    return {
        "first": first,
        "forward": [*chain(*between)],
        "final": final,
        "likelihood": likelihood,
        "filtered": final[0] / likelihood,
    }


def _viterbi(paths: list[Paths], merge: Callable[..., Any]) -> dict[str, Any]:
    first, *later = (_by_state(each, merge) for each in paths)
    best: tuple[int, ...] = ()
    for _ in paths:
        best = (_leader(_by_state(paths[-1], merge, best)), *best)
    return {
        "first_best": first,
        "best": [*chain(*later)],
        "path_probability": max(later[-1]),
        "path": [STATES[j] for j in best],
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "transitions-transposed":
        g = replace(g, transitions=[*zip(*g.transitions, strict=True)])
    paths = _paths(g, unheard=slip == "no-first-emission")
    if slip in ("no-first-emission", "transitions-transposed"):
        return _forward(paths) | _viterbi(paths, max)
    if slip == "never-switches":
        return _forward([{at: p * (len({*at}) == 1) for at, p in each.items()} for each in paths])
    if slip == "not-normalised":
        return {"filtered": _forward(paths)["final"][0]}
    if slip == "summed":
        return _viterbi(paths, sum)
    if slip == "no-backtracking":
        columns = [_by_state(each, max) for each in paths]
    else:
        columns = [[row[seen - 1] for row in g.emissions] for seen in g.observations]
    return {"path": [STATES[_leader(column)] for column in columns]}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    ending = step["final"][STATES.index(step["path"][-1])]
    return {"the best path is one of those that end as it does": step["path_probability"] <= ending}
