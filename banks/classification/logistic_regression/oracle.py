from fractions import Fraction
from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.optimize import brentq
from statsmodels.discrete.discrete_model import Logit

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    theta, row = np.array([*g.weights, g.bias], float), np.array([*g.features, 1], float)
    model = Logit(np.array([g.label]), row[None], check_rank=False, hasconst=True)

    def probability(first: float) -> float:
        return float(model.predict(theta, np.array([[first, *row[1:]]]))[0])

    p, raised = probability(row[0]), probability(row[0] + 1)
    crossing = {}
    if theta[0]:
        ends = row[0] + np.array([-40, 40]) / theta[0]
        crossing["crossing"] = brentq(lambda x: probability(x) - g.threshold, *ends)
    stepped = theta + float(g.learning_rate) * model.score(theta)
    return {
        "probability": p,
        "flagged": bool(p >= g.threshold),
        "loss": -model.loglike(theta),
        "odds_ratio": raised / (1 - raised) / (p / (1 - p)),
        **crossing,
        "new_weights": stepped[:-1],
        "new_bias": stepped[-1],
        "new_probability": model.predict(stepped)[0],
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "bias-dropped":
        found = expected(replace(g, bias=Fraction(0)))
        return {name: found[name] for name in found if not name.startswith("new_")}
    if slip == "base-ten":
        return {"loss": expected(g)["loss"] / np.log(10)}
    if slip == "label-ignored":
        return {"loss": expected(replace(g, label=1))["loss"]}
    if slip == "boundary-at-half":
        return {"crossing": expected(replace(g, threshold=Fraction(1, 2)))["crossing"]}
    p = expected(g)["probability"]
    factor = Fraction(-1 if slip == "ascent" else p * (1 - p))
    return expected(replace(g, learning_rate=factor * g.learning_rate))


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    before, after = (abs(step[name] - g.label) for name in ("probability", "new_probability"))
    return {"the step moves the probability towards the label": after < before}
