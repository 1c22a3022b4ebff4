from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations, product

import numpy as np

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Matrix,
    Num,
    Plot,
    Work,
    determinant,
    dot,
    matrix,
    minimum,
    norm,
    num,
    row_reduce,
    squared_norm,
    total,
    vector,
    written,
)


class Given(Givens, frozen=True):
    """The dual objective is asked for at `trial_multiple` times the optimal multipliers."""

    points: list[list[Fraction]]
    labels: list[int]
    trial_multiple: Fraction = Fraction(1)

    @property
    def lone(self) -> int:
        """Of two or three points, the index of the last that has its class to itself."""
        return max(i for i, label in enumerate(self.labels) if self.labels.count(label) == 1)

    @property
    def support(self) -> tuple[int, ...]:
        return _support(tuple(map(tuple, self.points)), tuple(self.labels))

    def validate(self) -> None:
        self.need_length("points", 2, 10)
        self.need("points", 1 <= len(self.points[0]) <= 10, "have 1 to 10 coordinates each")
        self.need_shape("points", len(self.points), len(self.points[0]))
        self.need_same_length("points", "labels")
        self.need("labels", set(self.labels) == {-1, 1}, "hold both 1 and -1, and nothing else")
        self.need_non_negative("trial_multiple")
        if len(self.points) > 3:
            self.need("points", bool(self.support), "be linearly separable")
            return
        lone = vector(self.points[self.lone])
        arms = [vector(x) - lone for i, x in enumerate(self.points) if i != self.lone]
        overlap = dot(arms[0], arms[-1]).value
        lengths = squared_norm(arms[0]).value * squared_norm(arms[-1]).value
        self.need("points", overlap > 0 or overlap**2 < lengths, "be linearly separable")
        distinct = len(set(map(tuple, self.points))) == len(self.points)
        self.need("points", distinct, "all differ")


@lru_cache(maxsize=16)
def _support(points: tuple[tuple[Fraction, ...], ...], labels: tuple[int, ...]) -> tuple[int, ...]:
    """The fewest points whose multipliers solve the dual; none if the classes overlap."""
    signed = np.array([[y * each for each in x] for x, y in zip(points, labels, strict=True)])
    q, span = signed @ signed.T, range(len(points))
    for chosen in (each for size in span for each in combinations(span, size + 1)):
        if solution := _on_the_margin(None, q, labels, chosen):
            *alphas, bias = solution
            margins = q[:, chosen] @ alphas + np.array(labels, object) * bias
            if min(alphas) > 0 and min(margins) >= 1:
                return chosen
    return ()


def _on_the_margin(
    work: Work | None, q: np.ndarray, labels: Sequence[int], chosen: Sequence[int]
) -> list[Fraction]:
    """The balanced multipliers and the bias that put these points on the margin, if unique."""
    rows = [[*q[i, chosen], labels[i]] for i in chosen] + [[*(labels[i] for i in chosen), 0]]
    sides = [Fraction(1)] * len(chosen) + [Fraction(0)]
    reduced = row_reduce(work, [list(map(Fraction, row)) for row in rows], sides)
    return reduced.rhs if len(reduced.pivots) == len(rows) else []


@cache
def _tidy_arms() -> list[tuple[tuple[int, ...], ...]]:
    """Moves from the lone point to the other two, for unequal and tidy multipliers above 0."""
    found: list[tuple[tuple[int, ...], ...]] = []
    for (a, b), (c, d) in combinations(product(range(-4, 5), repeat=2), 2):
        area, overlap = (a * d - b * c) ** 2, a * c + b * d
        tops = {2 * (a * a + b * b - overlap), 2 * (c * c + d * d - overlap)}
        workable = len(tops) == 2 and all(0 < area <= 20 * top <= 40 * area for top in tops)
        if workable and overlap > 0 and all(Fraction(t, area).denominator <= 25 for t in tops):
            found.append(((a, b), (c, d)))
    return found


def draw(random: Draw) -> Given:
    arms = [(0, 0), *random.choice(_tidy_arms())]
    low, high = {"ore": (1, 6), "engines": (-3, 3), "reviews": (0, 5)}[random.story]
    u, v = (random.integer(low - min(side), high - max(side)) for side in zip(*arms, strict=True))
    label = random.sign()
    rows = [([Fraction(u + a), Fraction(v + b)], -label if a or b else label) for a, b in arms]
    rows = random.shuffled(rows)
    multiple = random.among("0.2", "0.25", "0.4", "0.5", "1.5")
    return Given([x for x, _ in rows], [y for _, y in rows], multiple)


def solve(g: Given, work: Work) -> None:
    numbered = dict(enumerate(g.points, 1))
    x = [work.let_vector(f"x_{i}", point) for i, point in numbered.items()]
    y = work.let_each("y_#", g.labels)
    is_few = len(x) <= 3
    products = matrix([[dot(a, b) for b in x] for a in x])
    # The working for a larger matrix would not fit on the page.
    gram = work.step("gram", "K", products if is_few else matrix(products.value))
    unsigned, span = work.slip("labels-left-out"), range(len(x))
    cells = [
        [(gram[i, j] if unsigned or g.labels[i] == g.labels[j] else -gram[i, j]) for j in span]
        for i in span
    ]
    q = work.step("signed_gram", "Q", matrix(cells))
    work.ask("matrix", q, points=2)

    found = (_by_substitution if is_few else _by_elimination)(g, work, q, list(numbered))
    alphas = work.step("alphas", r"\alpha", vector(found), fraction=True)
    used, anchor = (span, g.lone) if is_few else (g.support, min(g.support))

    signs = work.unless_slip(y, weights_unsigned=[num(1)] * len(y))
    terms = [alphas[i] * signs[i] * x[i] for i in used]
    w = work.step("weights", "w", sum(terms[1:], terms[0]), fraction=True)
    label, score = y[anchor], dot(w, x[anchor])
    b = work.step(
        "bias", "b", work.unless_slip(label - score, bias_sign=score - label), fraction=True
    )
    length = work.step("weight_norm", r"\lVert w \rVert", norm(w))
    width = work.step("margin_width", "M", 2 / length)
    if len(w) == 2:
        work.figure("margin", lambda: _plot(g, w, float(b)))
    work.ask("boundary", w, b, width, points=3)

    image = work.step("image", "v", q @ alphas, fraction=True)
    summed = written(r"\sum_i \alpha_i", total(alphas))
    quadratic = dot(alphas, image)
    if g.trial_multiple != 1:
        t = work.let("t", g.trial_multiple)
        summed, quadratic = t * summed, t**2 * quadratic
    dual = work.step("dual_objective", "D", summed - quadratic / 2, fraction=True)
    size = work.unless_slip(squared_norm(w) / 2, no_half=squared_norm(w))
    work.ask("objectives", dual, work.step("primal_objective", "P", size, fraction=True), points=1)

    other = next(i for i in span if g.labels[i] != g.labels[anchor] and alphas[i].value)
    work.check("on_margin", "m", y[other] * (dot(w, x[other]) + b), equals=1)


def _by_elimination(g: Given, work: Work, q: Matrix, numbers: list[int]) -> list[Num]:
    """With many points, the question says which are the support vectors."""
    at = [numbers[i] for i in g.support]
    work.fact("support", at)
    *solutions, _ = _on_the_margin(work, np.array(q.value, object), g.labels, g.support)
    alphas = work.steps("free_alphas", r"\alpha_#", solutions, at=at, fraction=True)
    work.ask("multipliers", alphas, points=3)
    return [alphas[at.index(i)] if i in at else num(Fraction(0)) for i in numbers]


def _by_substitution(g: Given, work: Work, q: Matrix, numbers: list[int]) -> list[Num]:
    """The constraint removes the lone point's multiplier, and the rest maximise a quadratic."""
    lone = g.lone
    free = [i for i in range(len(q)) if i != lone]
    at = [numbers[i] for i in free]
    names = [rf"\alpha_{i}" for i in at]
    work.derive("constraint", rf"\alpha_{numbers[lone]} = {' + '.join(names)}")

    def merged(i: int, j: int) -> Num:
        crossed = 2 * q[i, lone] if i == j else q[i, lone] + q[j, lone]
        return q[i, j] + crossed + q[lone, lone]

    if len(free) == 1:
        curvature = work.step("curvature", "G", merged(free[0], free[0]))
        solutions = [2 / curvature]
    else:
        reduced = work.step("reduced", "G", matrix([[merged(i, j) for j in free] for i in free]))
        first, cross, _, second = reduced
        if cross.value < min(first.value, second.value):
            size = work.step("determinant", r"\det G", determinant(reduced))
            solutions = [2 * (second - cross) / size, 2 * (first - cross) / size]
        else:
            work.compare("one_inactive", cross, ">=", minimum(first, second))
            solutions = [2 / first, num(0)] if first < second else [num(0), 2 / second]
    alphas = work.steps("free_alphas", r"\alpha_#", solutions, at=at, fraction=True)
    # The lone point's multiplier is not asked for, since it equals the primal objective.
    work.ask("multipliers", alphas, points=3)
    last = work.step("lone_alpha", rf"\alpha_{numbers[lone]}", total(alphas), fraction=True)
    return [*alphas[:lone], last, *alphas[lone:]]


def _plot(g: Given, w: Matrix, bias: float) -> Plot:
    sides = list(zip(*g.points, strict=True))
    reach = float(max(max(side) - min(side) for side in sides)) / 2 + 1
    u, v = (float(max(side) + min(side)) / 2 for side in sides)
    plot = Plot((u - reach, u + reach), (v - reach, v + reach), equal_scales=True)
    for level, legend in ((0, "boundary"), (1, "edges"), (-1, "")):
        plot.hyperplane(w, level - bias, "dashed" if level else "solid", legend)
    return plot.classes(g.points, g.labels, {1: "positive", -1: "negative"})
