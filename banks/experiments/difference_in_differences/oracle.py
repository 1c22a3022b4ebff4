from typing import Any

import numpy as np
from statsmodels.regression.linear_model import OLS

from .family import Given, Study

# Columns: constant, treated, after, treated and after.
DESIGN = np.array([[1, 0, 0, 0], [1, 0, 1, 0], [1, 1, 0, 0], [1, 1, 1, 1]], float)


def expected(g: Given) -> dict[str, Any]:
    means = np.array([g.control_before, g.control_after, g.treated_before, g.treated_after], float)
    constant, group, time, interaction = OLS(means, DESIGN).fit().params
    found = {
        "treated_change": time + interaction,
        "control_change": time,
        "effect": interaction,
        "counterfactual": constant + group + time,
        "assumption": _assumption(g.other_study) if g.other_study else "same-change",
    }
    if g.treated_earlier is not None:
        found["placebo"] = _interaction(g.control_earlier, means[0], g.treated_earlier, means[2])
        found["fact.is_placebo_small"] = abs(found["placebo"]) <= abs(interaction) / 4 + 1e-9
    return found


def _assumption(s: Study) -> str:
    """With the estimate taken off, the right assumption leaves nothing to explain."""
    treated = np.array([s.treated_before, s.treated_after - s.estimate], float)
    control = np.array([s.control_before, s.control_after], float)
    unexplained = {
        "same-level": treated[1] - control[1],
        "no-change": np.ptp(treated),
        "same-change": np.ptp(treated - control),
        "same-ratio": np.linalg.det([treated, control]),
    }
    (name,) = (name for name, rest in unexplained.items() if abs(rest) < 1e-8)
    return name


def _interaction(*means: Any) -> Any:
    """From the control group's two means, and then the treated group's."""
    return OLS(np.array(means, float), DESIGN).fit().params[-1]


def slipped(g: Given, slip: str) -> dict[str, Any]:
    # Each slip is right for some other control group.
    if slip == "before-and-after":
        return {"effect": _interaction(0, 0, g.treated_before, g.treated_after)}
    if slip == "placebo-uncontrolled":
        return {"placebo": _interaction(0, 0, g.treated_earlier, g.treated_before)}
    started_level = _interaction(
        g.treated_before, g.control_after, g.treated_before, g.treated_after
    )
    if slip == "after-only":
        return {"effect": started_level}
    return {"counterfactual": float(g.treated_after) - started_level}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    restored = step["counterfactual"] + step["effect"]
    return {
        "the counterfactual plus the effect is observed": abs(restored - g.treated_after) < 1e-9
    }
