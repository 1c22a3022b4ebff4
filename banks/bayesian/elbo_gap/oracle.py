from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import rel_entr, softmax, xlogy
from scipy.stats import entropy

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    answers = _small_model(g, np.array(g.prior, float)) if g.prior else {}
    if g.log_evidence is not None and g.elbo is not None:
        answers["kl_divergence"] = _divergence_of_a_model_with(float(g.log_evidence), float(g.elbo))
    return answers


def _small_model(g: Given, prior: np.ndarray) -> dict[str, Any]:
    """No Bayes' rule: the ELBO's peak is the log evidence, and lies at the posterior."""
    q, likelihoods = np.array([g.approximation, g.likelihoods], float)
    possible = (prior > 0) & (likelihoods > 0)

    def elbo(shares: np.ndarray) -> float:
        """As for autoencoders: expected log-likelihood, less the divergence from the prior."""
        return float((xlogy(shares, likelihoods) - rel_entr(shares, prior)).sum())

    def spread(logits: np.ndarray) -> np.ndarray:
        shares = np.zeros_like(prior)
        shares[possible] = softmax(logits)
        return shares

    def shortfall(logits: np.ndarray) -> float:
        return -elbo(spread(logits))

    peak = minimize(shortfall, np.log(prior[possible]), method="SLSQP", jac="3-point", tol=1e-16)
    posterior = spread(peak.x)
    answers = {"model_log_evidence": -peak.fun, "posterior": posterior}
    if np.isfinite(elbo(q)):
        answers |= {"model_elbo": elbo(q), "model_gap": entropy(q, posterior)}
    return answers


def _divergence_of_a_model_with(log_evidence: float, elbo: float) -> float:
    """If q is certain of one state, its ELBO is that state's log joint probability."""
    joints = np.array([np.exp(elbo), np.exp(log_evidence) - np.exp(elbo)])
    return float(entropy([1, 0], joints))


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "prior-dropped":
        return _small_model(g, np.ones_like(g.prior, float))
    right = expected(g)
    if slip == "gap-reversed":
        return {name: -right[name] for name in ("model_gap", "kl_divergence") if name in right}
    if slip == "entropy-dropped":
        lost = entropy(np.array(g.approximation, float))
        return {"model_elbo": right["model_elbo"] - lost, "model_gap": right["model_gap"] + lost}
    return {"posterior": right["posterior"] * np.exp(right["model_log_evidence"])}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    if not g.prior:
        return {}
    bound = step.get("model_elbo", -np.inf)
    return {
        "the ELBO is a lower bound": bound <= step["model_log_evidence"] + 1e-12,
        "the posterior adds up to 1": abs(sum(step["posterior"]) - 1) < 1e-9,
    }
