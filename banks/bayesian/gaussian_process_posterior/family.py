from itertools import combinations

import numpy as np

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Matrix,
    Num,
    Plot,
    Work,
    adjugate,
    determinant,
    dot,
    exp,
    matrix,
    vector,
)

_NEARLY_SINGULAR = 4e-6


class Given(Givens, frozen=True):
    inputs: list[Fraction]
    targets: list[Fraction]
    length_scale: Fraction
    signal_variance: Fraction
    noise_variance: Fraction
    queries: list[Fraction]

    def validate(self) -> None:
        self.need_length("inputs", 1, 4)
        self.need_same_length("inputs", "targets")
        self.need_length("queries", 1, 12)
        self.need_positive("length_scale", "signal_variance")
        self.need_non_negative("noise_variance")
        apart = np.array([[(a - b) / self.length_scale for a in self.inputs] for b in self.inputs])
        smallest = np.linalg.eigvalsh(np.exp(-(apart.astype(float) ** 2) / 2))[0]
        self.need(
            "noise_variance",
            smallest + self.noise_variance / self.signal_variance > _NEARLY_SINGULAR,
            "be larger when the inputs are this close, or the kernel matrix is all but singular",
        )


def draw(random: Draw) -> Given:
    length = random.choice((2, 3, 4, 5))
    first = random.integer(4 * length, 4 * length + 5)
    inputs = [first, first + random.integer(length, 2 * length)]
    near = random.choice([x for x in range(first - 1, inputs[1] + 2) if x not in inputs])
    reach = random.integer(2 * length, 5 * length // 2)
    far = random.choice((first - reach, inputs[1] + reach))
    signal = random.among(1, 2, 3, 4)
    largest = 2 if signal < 3 else 3
    return Given(
        inputs=[Fraction(x) for x in inputs],
        targets=[random.sign() * random.decimal("0.5", largest, "0.5") for _ in inputs],
        length_scale=Fraction(length),
        signal_variance=signal,
        noise_variance=random.among("0.2", "0.25", "0.4", "0.5"),
        queries=[Fraction(x) for x in random.shuffled([near, far])],
    )


def solve(g: Given, work: Work) -> None:
    inputs, queries = work.let_each("x_#", g.inputs), work.let_each("z_#", g.queries)
    signal, length = work.let("s^2", g.signal_variance), work.let(r"\ell", g.length_scale)
    noise = work.let(r"\sigma^2", g.noise_variance)

    def kernel(one: Num, other: Num) -> Num:
        width = work.unless_slip(2 * length**2, half_dropped=length**2)
        return signal * exp(-((one - other) ** 2) / width)

    diagonal = work.unless_slip(signal + noise, noise_ignored=signal)
    rows = [[diagonal] * len(inputs) for _ in inputs]
    for (i, one), (j, other) in combinations(enumerate(inputs, 1), 2):
        between = work.step("input_kernel", f"c_{{{i}{j}}}", kernel(one, other))
        rows[i - 1][j - 1] = rows[j - 1][i - 1] = between
    covariance = work.step("covariance", "C", matrix(rows))
    work.ask("covariance", covariance, points=2)

    inverse = _invert(covariance, work)
    weights = work.step("weights", "a", inverse @ work.let_vector("y", g.targets))
    kernels = [
        work.step("query_kernels", "k_#", vector(kernel(query, x) for x in inputs))
        for query in queries
    ]
    means = work.steps("means", "m_#", [dot(each, weights) for each in kernels])
    work.ask("means", means, points=4)

    solved = [work.step("solved_kernels", "u_#", inverse @ each) for each in kernels]
    prior = work.unless_slip(signal, noise_added=signal + noise)
    explained = list(map(dot, kernels, solved))
    left = explained if work.slip("explained-part") else [prior - each for each in explained]
    variances = work.steps("variances", "v_#", left)
    work.ask("variances", variances, points=4)
    work.fact("is_little_learnt", min(v.value for v in variances) > 0.99 * g.signal_variance)

    targets = vector(g.targets)
    work.check("targets_again", "y", covariance @ weights, equals=targets)
    work.figure("posterior", lambda: _posterior(g, inverse, means))


def _invert(covariance: Matrix, work: Work) -> Matrix:
    if len(covariance) == 1:
        return work.step("inverse", "C^{-1}", matrix([[1 / covariance[0, 0]]]))
    size = work.step("determinant", r"\det C", determinant(covariance))
    flipped = adjugate(covariance)
    if len(covariance) > 2:  # the cofactors' working would not fit the line
        flipped = work.step("adjugate", "A", matrix(flipped.value))
    return work.step("inverse", "C^{-1}", flipped / size)


def _posterior(g: Given, inverse: Matrix, means: list[Num]) -> Plot:
    length, signal = float(g.length_scale), float(g.signal_variance)
    marked = np.array([*g.inputs, *g.queries], float)
    x = np.union1d(
        np.linspace(marked.min() - 1.5 * length, marked.max() + 1.5 * length, 81), marked
    )
    scaled = np.subtract.outer(x, np.array(g.inputs, float)) / length
    kernels = signal * np.exp(-(scaled**2) / 2)
    solved = kernels @ np.array(inverse.value, float)
    mean = solved @ np.array(g.targets, float)
    reach = 2 * np.sqrt(np.maximum(signal - (solved * kernels).sum(axis=1), 0))
    return (
        Plot()
        .band(x, mean - reach, mean + reach, "band")
        .line(x, mean, legend="mean")
        .points(g.inputs, g.targets, "dot", "data")
        .points(g.queries, means, "square", "queries")
    )
