from typing import Any

import numpy as np

from .family import Given

# Whether each change raises or lowers the network's freedom for each training example.
FREEDOM = {"larger": 1, "smaller": -1, "features": 1, "data": -1, "weaker": 1, "stronger": -1}


def expected(g: Given) -> dict[str, Any]:
    training, validation = np.array([g.training_errors, g.validation_errors], float)
    losses = np.diff([float(g.best_error), training[-1], validation[-1]])
    worst = int(losses.argmax())
    # A fixed factor for each doubling is a power law, which is straight on log-log axes.
    law = np.polyfit(np.log(g.sizes[-2:]), np.log(validation - training)[-2:], 1)
    forecast = training[-1] + np.exp(np.polyval(law, np.log(4 * g.sizes[-1])))
    return {
        "avoidable_bias": losses[0],
        "gap": losses[1],
        "diagnosis": ["underfitting", "overfitting"][worst],
        "remedy_fits": [FREEDOM[each] == [1, -1][worst] for each in g.remedies],
        "forecast": forecast,
        "meets_target": bool(forecast <= g.target + 1e-9),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "the forecast lies between the curves": (
            g.training_errors[-1] < step["forecast"] < g.validation_errors[-1]
        ),
        "the validation error falls": g.validation_errors == sorted(g.validation_errors)[::-1],
    }
