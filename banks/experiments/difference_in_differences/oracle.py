from typing import Any

import numpy as np
from statsmodels.regression.linear_model import OLS

from .family import Given

# Columns: constant, treated, after, treated and after.
DESIGN = np.array([[1, 0, 0, 0], [1, 0, 1, 0], [1, 1, 0, 0], [1, 1, 1, 1]], float)


def expected(g: Given) -> dict[str, Any]:
    means = np.array([g.control_before, g.control_after, g.treated_before, g.treated_after], float)
    earlier = np.array([g.control_earlier, means[0], g.treated_earlier, means[2]], float)
    constant, group, time, interaction = OLS(means, DESIGN).fit().params
    counterfactual = constant + group + time
    implied = {
        "same-level": means[1],
        "no-change": means[2],
        "same-change": means[2] + means[1] - means[0],
        "same-ratio": means[2] * means[1] / means[0],
    }
    (assumption,) = (name for name, mean in implied.items() if abs(mean - counterfactual) < 1e-8)
    return {
        "treated_change": time + interaction,
        "control_change": time,
        "effect": interaction,
        "counterfactual": counterfactual,
        "assumption": assumption,
        "placebo": OLS(earlier, DESIGN).fit().params[-1],
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    restored = step["counterfactual"] + step["effect"]
    return {
        "the counterfactual plus the effect is observed": abs(restored - g.treated_after) < 1e-9
    }
