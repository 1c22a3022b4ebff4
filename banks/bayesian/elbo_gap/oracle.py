from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import rel_entr, softmax
from scipy.stats import entropy

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return _answers(g, np.array(g.prior, float))


def _answers(g: Given, prior: np.ndarray) -> dict[str, Any]:
    """No Bayes' rule: the ELBO's peak is the log evidence, and lies at the posterior."""
    q = np.array(g.approximation, float)
    log_likelihoods = np.log(np.array(g.likelihoods, float))

    def elbo(shares: np.ndarray) -> float:
        """As for autoencoders: expected log-likelihood, less the divergence from the prior."""
        return float(shares @ log_likelihoods - rel_entr(shares, prior).sum())

    def shortfall(logits: np.ndarray) -> float:
        return -elbo(softmax(logits))

    peak = minimize(shortfall, np.log(prior), method="SLSQP", jac="3-point", tol=1e-16)
    posterior = softmax(peak.x)
    return {
        "model_log_evidence": -peak.fun,
        "model_elbo": elbo(q),
        "model_gap": entropy(q, posterior),
        "posterior": posterior,
        "kl_divergence": _divergence_of_a_model_with(
            float(g.log_evidence or 0), float(g.elbo or 0)
        ),
    }


def _divergence_of_a_model_with(log_evidence: float, elbo: float) -> float:
    """If q is certain of one state, its ELBO is that state's log joint probability."""
    joints = np.array([np.exp(elbo), np.exp(log_evidence) - np.exp(elbo)])
    return float(entropy([1, 0], joints))


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "prior-dropped":
        return _answers(g, np.ones_like(g.prior, float))
    right = expected(g)
    if slip == "gap-reversed":
        return {name: -right[name] for name in ("model_gap", "kl_divergence")}
    if slip == "entropy-dropped":
        lost = entropy(np.array(g.approximation, float))
        return {"model_elbo": right["model_elbo"] - lost, "model_gap": right["model_gap"] + lost}
    return {"posterior": right["posterior"] * np.exp(right["model_log_evidence"])}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "the ELBO is a lower bound": step["model_elbo"] <= step["model_log_evidence"],
        "the posterior adds up to 1": abs(sum(step["posterior"]) - 1) < 1e-9,
    }
