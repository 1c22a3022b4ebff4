from itertools import product

from mlgen.author import Draw, Fraction, Givens, Matrix, Num, Plot, Work, dot, num, vector, written

GRID = [point for point in product(range(-3, 4), repeat=2) if any(point)]
LABELS = (1, 1, -1, -1)
# Every student makes two updates. Of these choices of mistakes, one in three restores the bias.
MISTAKES = ((0, 1), (2, 3), (1, 2))


class Given(Givens, frozen=True):
    points: list[list[Fraction]]
    labels: list[int]
    weights: list[Fraction]
    bias: Fraction = Fraction(0)
    learning_rate: Fraction = Fraction(1)

    def validate(self) -> None:
        self.need_length("weights", 1, 8)
        self.need_length("points", 1, 50)
        self.need_shape("points", len(self.points), len(self.weights))
        self.need_same_length("points", "labels")
        self.need("labels", set(self.labels) <= {-1, 1}, "each be 1 or -1")
        self.need_positive("learning_rate")


def draw(random: Draw) -> Given:
    # A hidden line labels the points, so they are separable. They lie near it, so that one pass
    # often falls short.
    a, b, c = random.integer(1, 3), random.integer(1, 3), random.integer(-2, 2)
    b *= -1 if random.story == "loans" else 1
    start = [random.integer(-2, 2) for _ in range(3)]
    random.require(any(start[:2]), "there is no starting boundary")
    rate, mistakes = random.among("0.5", 2), random.choice(MISTAKES)
    order, wants_zero = random.shuffled(range(len(LABELS))), random.chance(0.5)
    points: list[tuple[int, ...]] = []
    p, q, r = map(float, start)
    for i in order:
        y = LABELS[i]
        near = [(u, v) for u, v in GRID if 0 < y * (a * u + b * v + c) < 7]
        margins = {(u, v): y * (p * u + q * v + r) for u, v in near if (u, v) not in points}
        fitting = [x for x, margin in margins.items() if (margin <= 0) == (i in mistakes)]
        random.require(bool(fitting), "no point gives the wanted pass")
        zeros = [x for x in fitting if wants_zero and not margins[x]]
        u, v = random.choice(zeros or fitting)
        points.append((u, v))
        if i in mistakes:
            push = float(rate * y)
            p, q, r = p + push * u, q + push * v, r + push
    *weights, bias = map(Fraction, start)
    rows = [list(map(Fraction, x)) for x in points]
    return Given(rows, [LABELS[i] for i in order], weights, bias, rate)


def solve(g: Given, work: Work) -> None:
    planar = len(g.weights) == 2
    if planar:
        work.figure("data", lambda: _plot(g), on_paper=True)
    w, b = start = work.let_vector("w^{(0)}", g.weights), work.let("b^{(0)}", g.bias)
    rate = work.let(r"\eta", 1 if work.slip("rate-ignored") else g.learning_rate)
    labels, scores = work.let_each("y_#", g.labels), []
    for i, (point, y) in enumerate(zip(g.points, labels, strict=True), 1):
        x = work.let_vector(f"x_{{{i}}}", point)
        used_w, used_b = start if work.slip("stale-weights") else (w, b)
        score = work.step("scores", "f_#", dot(used_w, x) + used_b)
        scores.append(score)
        is_let_pass = not score.value and work.slip("zero-passes")
        if work.compare("mistakes", y * score, "<=", 0) and not is_let_pass:
            push = rate * y
            w = work.step("new_weights", f"w^{{({i})}}", w + push * x)
            b = work.step("new_bias", f"b^{{({i})}}", work.unless_slip(b + push, bias_frozen=b))
    work.require(any(w.value), "there is no final boundary")
    ends = list(zip([*g.weights, g.bias], [*w.value, b.value], strict=True))
    has_moved = any(p * s != q * r for (p, q), (r, s) in product(ends, repeat=2))
    work.require(has_moved, "the boundary ends where it began")
    work.ask("scores", scores, points=4)

    w, b = work.step("final_weights", "w", w), work.step("final_bias", "b", b)
    work.ask("final", w, b, points=2)

    with work.table("recheck"):
        work.steps("numbers", "i", range(1, len(labels) + 1))
        products = [written(r"w \cdot x_i", dot(w, vector(x))) for x in g.points]
        final = work.steps("final_scores", "f'_#", [each + b for each in products])
        wrong = [work.compare("wrong", y * f, "<=", 0) for y, f in zip(labels, final, strict=True)]
    if planar:
        work.figure("boundaries", lambda: _plot(g, (*start, "start"), (w, b, "end")))
    left = work.step("remaining", "m", num(sum(map(bool, wrong))))
    work.ask("remaining", left, points=2)


def _plot(g: Given, *boundaries: tuple[Matrix, Num, str]) -> Plot:
    reach = max(abs(value) for point in g.points for value in point) + 1
    plot = Plot((-reach, reach), (-reach, reach), equal_scales=True)
    for w, b, legend in boundaries:
        if any(w.value):
            plot.hyperplane(w, -b, "solid" if legend == "end" else "dashed", legend)
    return plot.classes(g.points, g.labels, {1: "positive", -1: "negative"})
