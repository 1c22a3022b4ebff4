from typing import Any

import numpy as np
from scipy.special import logsumexp, softmax
from scipy.stats import entropy

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    prior, q = np.array(g.prior, float), np.array(g.approximation, float)
    log_likelihoods = np.log(np.array(g.likelihoods, float))
    posterior = softmax(np.log(prior) + log_likelihoods)
    from_prior, from_posterior = entropy([q, q], [prior, posterior], axis=1)
    return {
        "model_log_evidence": logsumexp(log_likelihoods, b=prior),
        # As for autoencoders: expected log-likelihood, less the divergence from the prior.
        "model_elbo": q @ log_likelihoods - from_prior,
        "model_gap": from_posterior,
        "posterior": posterior,
        "kl_divergence": _divergence_of_a_model_with(
            float(g.log_evidence or 0), float(g.elbo or 0)
        ),
    }


def _divergence_of_a_model_with(log_evidence: float, elbo: float) -> float:
    """If q is certain of one state, its ELBO is that state's log joint probability."""
    joints = np.array([np.exp(elbo), np.exp(log_evidence) - np.exp(elbo)])
    return float(entropy([1, 0], joints))


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "the ELBO is a lower bound": step["model_elbo"] <= step["model_log_evidence"],
        "the posterior adds up to 1": abs(sum(step["posterior"]) - 1) < 1e-9,
    }
