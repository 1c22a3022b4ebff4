from typing import Any

import numpy as np
from msgspec.structs import replace
from onnx.helper import make_node
from onnx.reference import ReferenceEvaluator

from .family import Given

_CAUSAL, _UNMASKED = (
    ReferenceEvaluator(make_node("Attention", ["Q", "K", "V"], ["Y"], is_causal=causal))
    for causal in (1, 0)
)


def expected(g: Given) -> dict[str, Any]:
    # With one-hot values, the output is the weights. A key of zeros scores 0, to measure from.
    tokens, keys = len(g.keys), np.array(g.keys, float)
    with_zero = _attend(_UNMASKED, g, np.vstack([keys, 0 * keys[0]]), np.eye(tokens + 1))
    return {
        "tokens": np.arange(tokens) + 1,
        "scores": np.log(with_zero[:-1] / with_zero[-1]),
        "weights": _attend(_CAUSAL, g, keys, np.eye(tokens)),
        "output": _attend(_CAUSAL, g, keys, np.array(g.values, float)),
        "unmasked_weight": _attend(_UNMASKED, g, keys, np.eye(tokens))[-1],
        "visible_pairs": np.count_nonzero(np.tri(g.context_length, dtype=bool)),
    }


def _attend(head: ReferenceEvaluator, g: Given, keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    queries = np.tile(np.array(g.query, float), (len(keys), 1))
    (output,) = head.run(
        None, {"Q": queries[None, None], "K": keys[None, None], "V": values[None, None]}
    )
    return np.asarray(output)[0, 0, g.position - 1, :]


def slipped(g: Given, slip: str) -> dict[str, Any]:
    tokens, seen = len(g.keys), g.position
    keys, values = np.array(g.keys, float), np.array(g.values, float)
    if slip in ("unscaled", "no-root"):
        # A longer query undoes the head's division, and a shorter one repeats it.
        stretch = len(g.query) ** (0.5 if slip == "unscaled" else -0.5)
        return expected(replace(g, query=stretch * np.array(g.query, float)))
    if slip == "self-masked":
        return expected(replace(g, position=seen - 1))
    if slip == "masked-with-zero":
        keys[seen:] = 0
        return {
            "weights": _attend(_UNMASKED, g, keys, np.eye(tokens)),
            "output": _attend(_UNMASKED, g, keys, values),
        }
    if slip == "scores-as-weights":
        return {"output": expected(g)["scores"][:seen] @ values[:seen]}
    if slip == "diagonal-left-out":
        return {"visible_pairs": np.count_nonzero(np.tri(g.context_length, k=-1, dtype=bool))}
    weights = _attend(_UNMASKED, g, keys, np.eye(tokens))
    if slip == "old-sum":
        return {"unmasked_weight": weights[-1] / weights[:seen].sum()}
    weights[seen:] = 0
    return {"weights": weights, "output": weights @ values}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    columns = zip(*g.values[: g.position], strict=True)
    return {
        "later tokens get no weight": not any(step["weights"][g.position :]),
        "the output lies among the visible values": all(
            min(column) <= entry <= max(column)
            for entry, column in zip(step["output"], columns, strict=True)
        ),
    }
