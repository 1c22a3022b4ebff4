from typing import Any

import numpy as np
from scipy.optimize import brentq
from statsmodels.discrete.discrete_model import Logit

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    theta, row = np.array([*g.weights, g.bias], float), np.array([*g.features, 1], float)
    model = Logit(np.array([g.label]), row[None], check_rank=False, hasconst=True)

    def probability(first: float) -> float:
        return float(model.predict(theta, np.array([[first, *row[1:]]]))[0])

    p, raised = probability(row[0]), probability(row[0] + 1)
    reach = 40 / abs(theta[0])
    stepped = theta + float(g.learning_rate) * model.score(theta)
    return {
        "probability": p,
        "flagged": bool(p >= g.threshold),
        "loss": -model.loglike(theta),
        "odds_ratio": raised / (1 - raised) / (p / (1 - p)),
        "crossing": brentq(lambda x: probability(x) - g.threshold, row[0] - reach, row[0] + reach),
        "new_weights": stepped[:-1],
        "new_bias": stepped[-1],
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    before, after = (abs(step[name] - g.label) for name in ("probability", "new_probability"))
    return {"the step moves the probability towards the label": after < before}
