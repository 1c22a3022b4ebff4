from typing import Any

import numpy as np
from msgspec.structs import replace
from onnx.helper import make_node
from onnx.reference import ReferenceEvaluator
from scipy.optimize import brentq
from scipy.special import expit

from .family import Given

_LSTM = ReferenceEvaluator(
    make_node("LSTM", ["X", "W", "R", "B", "", "H", "C"], ["Y"], hidden_size=1)
)
_ONNX_ORDER = [1, 2, 0, 3]
# A bias that saturates a gate or the candidate.
_FULL = 200.0


def expected(g: Given) -> dict[str, Any]:
    """ONNX shows only the hidden state, so the rest is read through gates forced open or shut."""
    b_f, b_i, b_o, b_g = map(float, g.biases)

    def cell(old: float, forget: float, admit: float, candidate: float) -> float:
        return float(np.arctanh(_hidden(g, old, [forget, admit, _FULL, candidate])))

    def forget_gate(bias: float) -> float:
        return cell(1, bias, -_FULL, 0)

    kept = 1.0
    for _ in range(g.horizon):
        kept = cell(kept, b_f, -_FULL, 0)
    output_gate = _hidden(g, _FULL, [_FULL, -_FULL, b_o, 0])
    return {
        "gates": [forget_gate(b_f), cell(0, 0, b_i, _FULL), output_gate],
        "candidate": cell(0, 0, _FULL, b_g),
        "cell": cell(float(g.cell_state), b_f, b_i, b_g),
        "hidden": _hidden(g, float(g.cell_state), [b_f, b_i, b_o, b_g]),
        "retained": kept,
        "needed_bias": brentq(lambda b: forget_gate(b) - g.wanted_forget_gate, -40, 40, xtol=1e-8),
    }


def _hidden(g: Given, cell: float, biases: list[float]) -> float:
    feeds = {
        "X": np.full((1, 1, 1), float(g.input)),
        "W": np.array(g.input_weights, float)[None, _ONNX_ORDER, None],
        "R": np.array(g.recurrent_weights, float)[None, _ONNX_ORDER, None],
        "B": np.append(np.array(biases)[_ONNX_ORDER], np.zeros(4))[None],
        "H": np.full((1, 1, 1), float(g.hidden_state)),
        "C": np.full((1, 1, 1), float(cell)),
    }
    (hidden,) = _LSTM.run(None, feeds)
    return float(np.ravel(hidden)[0])


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "cell-fed-to-gates":
        return expected(replace(g, hidden_state=g.cell_state))
    if slip == "sigmoid-not-inverted":
        opening = expit(float(g.wanted_forget_gate))
        return {"needed_bias": expected(replace(g, wanted_forget_gate=opening))["needed_bias"]}
    if slip == "sum-as-bias":
        return {"needed_bias": expected(replace(g, input=0, hidden_state=0))["needed_bias"]}
    right = expected(g)
    if slip == "cell-not-squashed":
        return {"hidden": right["gates"][2] * right["cell"]}
    # The other slips rewire one column. Negating a gate's weights and bias turns f into 1 - f.
    table = np.array([g.input_weights, g.recurrent_weights, g.biases], float)
    if slip == "forget-reversed":
        table[:, 0] *= -1
    elif slip == "coupled-gates":
        table[:, 1] = -table[:, 0]
    else:
        table[:, 3] = 0, 0, np.arctanh(expit(np.arctanh(right["candidate"])))
    wrong = expected(
        replace(g, input_weights=table[0], recurrent_weights=table[1], biases=table[2])
    )
    return {name: wrong[name] for name in ("candidate", "cell", "hidden", "retained")}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "the output gate bounds the hidden state": abs(step["hidden"]) <= step["gates"][2],
        "a step adds less than 1 to the cell's size": abs(step["cell"]) < abs(g.cell_state) + 1,
    }
