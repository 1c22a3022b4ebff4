"""`solve` takes examples of shapes that are never drawn. The values are from other calculations."""

from math import exp

import numpy as np
import pytest
from scipy.cluster.vq import kmeans2
from sklearn.decomposition import PCA
from sklearn.kernel_ridge import KernelRidge

from mlgen.api.families import solve_exercise
from mlgen.checks.arithmetic import arithmetic_faults
from mlgen.checks.typography import typography_faults
from mlgen.model.acceptance import flat
from mlgen.support.errors import GivenError

LEFT_OUT = None
TEST = {"prior": 0.1, "sensitivity": 0.9, "specificity": 0.9}
CLOUD = np.random.default_rng(0).integers(0, 40, (50, 6))
LONG_X = list(range(100))
LONG_Y = [2 * x + 1 + (1, -1, -1, 1)[x % 4] for x in LONG_X]

# A family, its givens, and the answers to some of its parts.
EXAMPLES = [
    ("least-squares", {"x": LONG_X, "y": LONG_Y, "new_x": 40}, {"line": [2, 1], "rss": 100}),
    ("least-squares", {"x": [1, 3], "y": [2, 8], "new_x": 2}, {"line": [3, -1], "r_squared": 1}),
    (
        "feature-scaling",
        {"training_values": LONG_X, "test_value": 33},
        {"statistics": [49.5, np.std(LONG_X)], "min_max": 1 / 3},
    ),
    (
        "pca",
        {"points": CLOUD[:, :2].tolist()},
        {"error": 49 * PCA().fit(CLOUD[:, :2]).explained_variance_[1]},
    ),
    (
        "kernel-values",
        {"x": [1, 2], "z": [3, 1], "degree": 1, "offset": 0, "rbf_gamma": 0.2},
        {"polynomial": 5, "distance": 5, "rbf": exp(-1)},
    ),
    (
        "hmm-forward-viterbi",
        {"initial": [0.5, 0.5], "transitions": [[0.5, 0.5], [0.5, 0.5]]}
        | {"emissions": [[0.8, 0.2], [0.2, 0.8]], "observations": [1, 2, 2] * 5},
        {"likelihood": [0.5**15, 0.2], "viterbi": 0.4**15, "path": list("ABB" * 5)},
    ),
    (
        "kmeans",
        {"points": CLOUD.tolist(), "centroids": CLOUD[:6].tolist()},
        {"means": kmeans2(1.0 * CLOUD, 1.0 * CLOUD[:6], 1, minit="matrix")[0].tolist()},
    ),
    (
        "kmeans",
        {"points": [[x, 1] for x in range(50)], "centroids": [[0, 0], [99, 0]]},
        {"means": [24.5, 1, 99, 0], "moved": 0},
    ),
]


def answers(family, given, lang="en"):
    exercise = solve_exercise(family, given, lang=lang)
    assert not [*arithmetic_faults(exercise), *typography_faults(exercise)]
    return {part.name: part.answer for part in exercise.parts}


@pytest.mark.parametrize("lang", ["en", "bn"])
@pytest.mark.parametrize(("family", "given", "wanted"), EXAMPLES)
def test_example_is_solved(family, given, wanted, lang):
    found = answers(family, given, lang)
    for part, answer in wanted.items():
        if answer is LEFT_OUT:
            assert part not in found
        else:
            assert flat(found[part]) == pytest.approx(flat(answer)), part


@pytest.mark.parametrize("seed", range(30))
def test_three_by_three_eigenproblem_agrees_with_numpy(seed):
    random = np.random.default_rng(seed)
    factor = random.integers(-2, 3, (3, 1 + seed % 3))
    a = (factor * random.choice([1, 1, -1], factor.shape[1])) @ factor.T
    found = answers("symmetric-eigen", {"matrix": a.tolist()})
    values = np.linalg.eigvalsh(a)[::-1].round(10)
    assert found["eigenvalues"] == pytest.approx(values)
    assert ("eigenvectors" in found) == (len(set(values)) == 3)
    for value, v in zip(values, np.array(found.get("eigenvectors", [])), strict=False):
        assert v.any()
        assert a @ v == pytest.approx(value * v, abs=1e-6)
    side = "positive" if values[-1] >= 0 else "negative"
    kind = f"{side}-{'definite' if values.all() else 'semidefinite'}"
    assert found["definiteness"][0] == ("indefinite" if values[0] > 0 > values[-1] else kind)


@pytest.mark.parametrize("rank", [1, 2])
@pytest.mark.parametrize("shape", [(2, 2), (3, 2), (2, 3), (6, 2), (2, 6), (3, 3), (3, 5)])
def test_singular_values_agree_with_numpy(shape, rank):
    random = np.random.default_rng(3)
    a = random.integers(-3, 4, (shape[0], rank)) @ random.integers(1, 4, (rank, shape[1]))
    found = answers("svd-low-rank", {"matrix": a.tolist()})
    left, values, right = np.linalg.svd(a)
    assert found["singular_values"] == pytest.approx(values)
    assert found["rank_one"] == pytest.approx(values[0] * np.outer(left[:, 0], right[0]))
    assert found["pseudo_inverse"] == pytest.approx(np.linalg.pinv(a))


@pytest.mark.parametrize("size", [3, 5])
def test_kernel_ridge_agrees_with_scikit_learn(size):
    x, y = np.arange(size), CLOUD[:size, 0]
    given = {"inputs": x.tolist(), "targets": y.tolist(), "rbf_gamma": 0.5, "penalty": 0.1}
    found = answers("kernel-ridge", given | {"query": 1.5})
    model = KernelRidge(alpha=0.1, kernel="rbf", gamma=0.5).fit(x[:, None], y)
    assert found["weights"] == pytest.approx(model.dual_coef_)
    assert [found["prediction"], found["fitted"]] == pytest.approx(model.predict([[1.5], [0]]))


@pytest.mark.parametrize(
    ("family", "given", "field"),
    [
        ("bayes-rule", TEST | {"second_sensitivity": 0.9}, "second_specificity"),
        (
            "bayes-rule",
            TEST | {"second_sensitivity": 0, "second_specificity": 1},
            "second_is_positive",
        ),
        ("svd-low-rank", {"matrix": [[0, 0], [0, 0]]}, "matrix"),
        ("newton-method", {"start": -7}, "start"),
        ("symmetric-eigen", {"matrix": np.eye(3).tolist(), "test_vector": [1, 2]}, "test_vector"),
        ("kmeans", {"points": [[1], [2]], "centroids": [[1, 1], [2, 2]]}, "centroids"),
        (
            "kernel-ridge",
            {"inputs": [1, 1], "targets": [1, 3], "rbf_gamma": 1, "penalty": 0, "query": 1},
            "penalty",
        ),
    ],
)
def test_impossible_example_is_refused_by_name(family, given, field):
    with pytest.raises(GivenError, match=f"^'{field}' must"):
        solve_exercise(family, given)
