from typing import Any

import numpy as np
from autograd import grad
from autograd import numpy as traced
from scipy.optimize import brentq, newton

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    a, b, start = float(g.exposure), float(g.count), float(g.start)
    slope = grad(lambda x: a * traced.exp(x) - b * x)
    first = newton(slope, start, grad(slope), maxiter=1, disp=False, full_output=True)[0]
    second = newton(slope, first, grad(slope), maxiter=1, disp=False, full_output=True)[0]
    # A complex step differentiates to full precision, and is far quicker than autograd.
    best = brentq(lambda x: (a * np.exp(x + 1e-20j) - b * (x + 1e-20j)).imag * 1e20, -20, 20)
    errors = np.abs([first - best, second - best])
    # On a log scale, quadratic convergence doubles each drop.
    logs = np.log(errors)
    return {
        "minimiser": best,
        "first_step_iterate": first,
        "second_step_iterate": second,
        "early_errors": errors,
        "forecast": np.exp(logs[1] + 2 * (logs[1] - logs[0])),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "the forecast is near the true error": 0.7 < step["forecast"] / step["errors"][2] < 1.3,
        "the trace repeats the steps": abs(step["iterates"][1] - step["second_step_iterate"])
        < 1e-9,
    }
