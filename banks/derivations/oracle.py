"""SymPy derives each answer from the problem as the paper states it, and from no answer's formula.

Each function returns one expression for each box, in the question's symbols and drawn numbers.
"""

from typing import Any

import sympy
from sympy import diff, exp, log, symbols, tanh

Expr = Any

a, b, c, d, f, k, m, n, p, q, r, s, t, v, w = symbols(
    "a b c d f k m n p q r s t v w", positive=True
)
x, y, z, mu, xbar, ybar = symbols("x y z mu xbar ybar", real=True)
Q, R, S, T, W, rate = symbols("Q R S T W lambda", positive=True)
S_x, S_y, S_xx, S_xy = symbols("S_x S_y S_xx S_xy")


def root(expression: Expr, unknown: Expr) -> Expr:
    free = sympy.Dummy()
    numerator = sympy.numer(sympy.together(expression.subs(unknown, free)))
    (found,) = sympy.solve(numerator, free, simplify=False, check=False)
    return found


def summed(term: Expr, totals: dict[Expr, Expr], *variables: Expr) -> Expr:
    """A polynomial's sum or mean over a sample, from that of each product of its variables."""
    terms = sympy.Poly(term, *variables).terms()
    return sum(factor * totals[sympy.prod(map(pow, variables, powers))] for powers, factor in terms)


def log_density(value: Expr, mean: Expr, variance: Expr) -> Expr:
    return -((value - mean) ** 2) / (2 * variance) - log(2 * sympy.pi * variance) / 2


def fitted(log_likelihood: Expr, unknown: Expr) -> list[Expr]:
    slope = diff(log_likelihood, unknown)
    return [log_likelihood, slope, root(slope, unknown)]


def derive_least_squares_slope() -> list[Expr]:
    one = diff((y - (b + w * (x - a))) ** 2, w)
    slope = summed(one, {1: n, x: S_x, y: S_y, x**2: S_xx, x * y: S_xy}, x, y)
    return [one, slope, root(slope, w)]


def derive_least_squares_line() -> list[Expr]:
    error, means = (y - (b + w * (x - a) / k)) ** 2, {1: 1, x: xbar, y: ybar, x**2: q, x * y: r}
    by_b, by_w = (summed(diff(error, each), means, x, y) for each in (b, w))
    return [by_b, root(by_b, b), by_w, root(by_w.subs(b, root(by_b, b)), w)]


def derive_ridge() -> list[Expr]:
    beta, sums = symbols("beta"), {x**2: S_xx, x * y: S_xy}
    slope = summed(diff((y - w * x) ** 2, w), sums, x, y) / n + diff(rate * (w - m) ** 2, w)
    best = root(slope, w)
    return [slope, best, best.subs(S_xy, summed(x * (beta * x), sums, x, y)) - beta]


def derive_logistic_gradient() -> list[Expr]:
    chance, loss = 1 / (1 + exp(-z / T)), -a * y * log(p) - c * (1 - y) * log(1 - p)
    by_w = diff(loss.subs(p, chance).subs(z, w * x + b), w)
    return [diff(chance, z), diff(loss, p), by_w.subs(b, z - w * x)]


def derive_softmax_gradient() -> list[Expr]:
    scores = symbols("z_1 z_2 z_3")
    one, two, three = (exp(each / T) / sum(exp(x / T) for x in scores) for each in scores)
    loss = -a * log(one) - b * log(two) - c * log(three)
    return [diff(each, scores[0]) for each in (one, two, loss)]


def derive_backpropagation() -> list[Expr]:
    u = symbols("u")
    output = a * tanh(u) + k * u
    loss = b * (output.subs(u, w * x) - y) ** 2 / 2
    return [diff(output, u), diff(loss, w), diff(loss, x)]


def derive_bernoulli_mle() -> list[Expr]:
    def seeds(sown: Expr, sprouted: Expr) -> Expr:
        return summed(x * log(p) + (1 - x) * log(1 - p), {1: sown, x: sprouted}, x)

    return fitted(seeds(s + f, s) + seeds(k * n, S), p)


def derive_poisson_mle() -> list[Expr]:
    mean = a * rate + c
    one = sympy.expand_log(log(exp(-mean) * mean**x), force=True)
    _, slope, best = fitted(summed(one, {1: n, x: n * xbar}, x), rate)
    # The variance of a count is the second derivative of its cumulant generating function.
    variance = diff(mean * (exp(t) - 1), t, 2).subs(t, 0)
    return [one, slope, best, diff(best, xbar) ** 2 * variance / n]


def derive_exponential_mle() -> list[Expr]:
    theta = symbols("theta", positive=True)
    lasts = exp(-t / theta)
    failures = summed(sympy.expand_log(log(-diff(lasts, t))), {1: n, t: T}, t)
    found = fitted(failures + k * log(lasts.subs(t, c)), theta)
    return [*found, root(log(lasts) + log(2), t).subs(theta, found[-1])]


def derive_geometric_mle() -> list[Expr]:
    answered = sympy.expand_log(log((1 - p) ** (x - 1) * p), force=True)
    never = sympy.expand_log(log((1 - p) ** c), force=True)
    return fitted(summed(answered, {1: n, x: S}, x) + k * never, p)


def derive_normal_mle() -> list[Expr]:
    groups = [(a, v, xbar, Q), (b, k * v, ybar, R)]
    by_mu = by_v = sympy.Integer(0)
    for count, variance, mean, squares in groups:
        by_mu += summed(diff(log_density(x, mu, variance), mu), {1: count, x: count * mean}, x)
        by_v += summed(diff(log_density(x, 0, variance), v), {1: count, x**2: squares}, x)
    return [by_mu, root(by_mu, mu), by_v, root(by_v, v)]


def derive_bias_variance() -> list[Expr]:
    sigma = symbols("sigma")
    # Here x is the sum of the sample, and y the new value.
    moments = {1: 1, x: n * mu, y: mu, x * y: n * mu**2}
    moments |= {x**2: n * sigma**2 + (n * mu) ** 2, y**2: sigma**2 + mu**2}
    forecast = (x + k * m) / (n + k)
    mean, square, error = (
        summed(each, moments, x, y) for each in (forecast, forecast**2, (y - forecast) ** 2)
    )
    return [mean - mu, square - mean**2, error]


def derive_svm_dual() -> list[Expr]:
    weights, (one, two) = symbols("w_1 w_2"), symbols("alpha_1 alpha_2")
    whole: Expr = sum(each**2 for each in weights) / 2
    for multiplier, label, point in ((one, 1, (a, d)), (two, -1, (c, t))):
        whole -= multiplier * (label * (sympy.Matrix(weights).dot(point) + b) - 1)
    best = {each: root(diff(whole, each), each) for each in weights}
    dual = whole.subs(best).subs(two, root(diff(whole, b), two)).expand()
    return [whole, *best.values(), dual, root(diff(dual, one), one)]


def derive_em_updates() -> list[Expr]:
    one, two = log(w) + log_density(x, mu, v), log(1 - w) + log_density(x, c, v)
    slopes = [
        summed(diff(r * one + (1 - r) * two, each), {1: n, r: R, r * x: T}, r, x)
        + summed(diff(one, each), {1: k, x: m}, x)
        for each in (w, mu)
    ]
    return [1 / (1 + exp(two - one)), *slopes, *map(root, slopes, (w, mu))]


def derive_adaboost_alpha() -> list[Expr]:
    alpha, wrong = symbols("alpha epsilon", positive=True)
    weights = {k: W - c - wrong, -k: wrong, 0: c}
    loss: Expr = sum(weight * exp(-alpha * margin) for margin, weight in weights.items())
    # Solved for t = exp(2 k alpha), which has one root.
    best = log(root(diff(loss, alpha).subs(alpha, log(t) / (2 * k)), t)) / (2 * k)
    return [loss, diff(loss, alpha), best, loss.subs(alpha, best)]


def derive_xgboost_leaf() -> list[Expr]:
    first, second, ridge = symbols("G H l")
    loss = summed(x * w + y * w**2 / 2, {x: first, y: second}, x, y)
    whole = loss + ridge * w**2 / 2 + a * abs(w) + c
    least = whole.subs(w, best := root(diff(whole, w), w))
    children = (least.subs({first: symbols(f"G_{x}"), second: symbols(f"H_{x}")}) for x in "LR")
    return [whole, best, least, least - sum(children)]
