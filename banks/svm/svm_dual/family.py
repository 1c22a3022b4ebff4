from functools import cache
from itertools import combinations, product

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
    squared_norm,
    total,
    vector,
    written,
)


class Given(Givens, frozen=True):
    points: list[list[Fraction]]
    labels: list[int]

    @property
    def lone(self) -> int:
        """The index of the last point that has its class to itself."""
        return max(i for i, label in enumerate(self.labels) if self.labels.count(label) == 1)

    def validate(self) -> None:
        self.need_length("points", 2, 3)
        self.need("points", 1 <= len(self.points[0]) <= 10, "have 1 to 10 coordinates each")
        self.need_shape("points", len(self.points), len(self.points[0]))
        self.need_same_length("points", "labels")
        self.need("labels", set(self.labels) == {-1, 1}, "hold both 1 and -1, and nothing else")
        lone = vector(self.points[self.lone])
        arms = [vector(x) - lone for i, x in enumerate(self.points) if i != self.lone]
        overlap = dot(arms[0], arms[-1]).value
        lengths = squared_norm(arms[0]).value * squared_norm(arms[-1]).value
        self.need("points", overlap > 0 or overlap**2 < lengths, "be linearly separable")
        distinct = len(set(map(tuple, self.points))) == len(self.points)
        self.need("points", distinct, "all differ")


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
    return Given([x for x, _ in rows], [y for _, y in rows])


def solve(g: Given, work: Work) -> None:
    x = [work.let_vector(f"x_{i}", point) for i, point in enumerate(g.points, 1)]
    y = work.let_each("y_#", g.labels)
    gram = work.step("gram", "K", matrix([[dot(a, b) for b in x] for a in x]))
    unsigned, span = work.slip("labels-left-out"), range(len(x))
    cells = [
        [(gram[i, j] if unsigned or g.labels[i] == g.labels[j] else -gram[i, j]) for j in span]
        for i in span
    ]
    q = work.step("signed_gram", "Q", matrix(cells))
    work.ask("matrix", q, points=2)

    alphas = work.step("alphas", r"\alpha", vector(_multipliers(g, work, q)), fraction=True)

    signs = work.unless_slip(y, weights_unsigned=[num(1)] * len(y))
    terms = [alpha * sign * point for alpha, sign, point in zip(alphas, signs, x, strict=True)]
    w = work.step("weights", "w", sum(terms[1:], terms[0]), fraction=True)
    label, score = y[g.lone], dot(w, x[g.lone])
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
    dual = work.step("dual_objective", "D", summed - dot(alphas, image) / 2, fraction=True)
    size = work.unless_slip(squared_norm(w) / 2, no_half=squared_norm(w))
    work.ask("objectives", dual, work.step("primal_objective", "P", size, fraction=True), points=1)

    other = next(i for i in span if i != g.lone and alphas[i].value)
    work.check("on_margin", "m", y[other] * (dot(w, x[other]) + b), equals=1)


def _multipliers(g: Given, work: Work, q: Matrix) -> list[Num]:
    """The constraint removes the lone point's multiplier, and the rest maximise a quadratic."""
    lone = g.lone
    free = [i for i in range(len(q)) if i != lone]
    names = [rf"\alpha_{i + 1}" for i in free]
    work.derive("constraint", rf"\alpha_{lone + 1} = {' + '.join(names)}")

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
    at = [i + 1 for i in free]
    alphas = work.steps("free_alphas", r"\alpha_#", solutions, at=at, fraction=True)
    # The lone point's multiplier is not asked for, since it equals both objectives.
    work.ask("multipliers", alphas, points=3)
    last = work.step("lone_alpha", rf"\alpha_{lone + 1}", total(alphas), fraction=True)
    return [*alphas[:lone], last, *alphas[lone:]]


def _plot(g: Given, w: Matrix, bias: float) -> Plot:
    sides = list(zip(*g.points, strict=True))
    reach = float(max(max(side) - min(side) for side in sides)) / 2 + 1
    u, v = (float(max(side) + min(side)) / 2 for side in sides)
    plot = Plot((u - reach, u + reach), (v - reach, v + reach), equal_scales=True)
    for level, legend in ((0, "boundary"), (1, "edges"), (-1, "")):
        plot.hyperplane(w, level - bias, "dashed" if level else "solid", legend)
    return plot.classes(g.points, g.labels, {1: "positive", -1: "negative"})
