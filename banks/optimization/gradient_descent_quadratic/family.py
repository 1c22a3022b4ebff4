import numpy as np

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Matrix,
    Num,
    Plot,
    PositiveCount,
    Work,
    matrix,
    total,
    written,
)


class Given(Givens, frozen=True):
    """The loss is half the sum of curvature times squared coordinate."""

    curvatures: list[Fraction]
    start: list[Fraction]
    learning_rate: Fraction
    steps: PositiveCount = 3

    def validate(self) -> None:
        self.need_length("curvatures", 1, 6)
        self.need_same_length("curvatures", "start")
        self.need_positive("curvatures", "learning_rate")
        self.need_between("steps", 1, 20)
        self.need("start", any(self.start), "not be the minimum itself, or nothing moves")


def draw(random: Draw) -> Given:
    rate = random.among("0.05", "0.1", "0.1", "0.15", "0.2", "0.25", "0.3")
    # Rate times curvature: past 1 the path zigzags, and past 2 it diverges.
    low, high = ("2.1", "2.5") if random.chance(0.55) else ("1.4", "1.9")
    steep = round(random.decimal(low, high, "0.05") / rate)
    flat = random.integer(1, int(Fraction("0.6") / rate))
    random.require(rate * steep != 2, "the rate is at the limit")
    random.require(rate * (flat + steep) != 2, "the rate is the best one")
    axes = random.shuffled([(flat, random.decimal(4, 10)), (steep, random.decimal(1, 2, "0.5"))])
    return Given([Fraction(c) for c, _ in axes], [random.sign() * w for _, w in axes], rate)


def solve(g: Given, work: Work) -> None:
    rate, c = work.let(r"\eta", g.learning_rate), work.let_each("c_#", g.curvatures)

    def loss(w: Matrix) -> Num:
        terms = (curvature * each**2 for curvature, each in zip(c, w, strict=True))
        return written(r"\frac{1}{2} \sum_i c_i w_i^2", total(terms) / 2)

    slopes = [2 * each for each in c] if work.slip("half-ignored") else c
    factors = work.steps("factors", "r_#", [1 - rate * slope for slope in slopes])
    diagonal = [[r if i == j else 0 for j in range(len(c))] for i, r in enumerate(factors)]
    update = work.step("update", "R", matrix(diagonal))
    start = work.let_vector("w^{(0)}", g.start)
    start_loss = work.step("start_loss", "L_0", loss(start))
    first = work.step("iterates", "w^{(#)}", update @ start)
    first_loss = work.step("losses", "L_#", loss(first))
    work.require(first_loss.value < start_loss.value, "the first step betrays the divergence")
    work.ask("first_step", first, first_loss, points=2)

    path, w = [start, first], first
    if later := range(1, g.steps):
        for _ in later:
            moved = w + (first - start) if work.slip("stale-gradient") else update @ w
            path.append(w := work.step("iterates", "w^{(#)}", moved))
            last_loss = work.step("losses", "L_#", loss(w))
        if len(c) == 2:
            work.figure("path", lambda: _path(g, path))
        work.ask("last_step", w, last_loss, points=2)
    else:
        work.leave_out("last_step", "single")

    steep, flat = work.let(r"c_{\max}", max(g.curvatures)), work.let(r"c_{\min}", min(g.curvatures))
    binding = flat if work.slip("flattest-used") else steep
    limit = work.step("stability_limit", r"\eta_{\max}", 2 / binding)
    moving = max(curvature for curvature, w in zip(g.curvatures, g.start, strict=True) if w)
    run_limit = limit
    if moving != steep.value:
        run_limit = work.step("run_limit", r"\eta_{\text{run}}", 2 / work.let("c", moving))
    misleads = (first_loss.value > start_loss.value) != (rate.value > run_limit.value)
    work.fact("first_step_misleads", misleads)
    by_loss = misleads and work.slip("first-step-judged")
    found, bound = (first_loss, start_loss) if by_loss else (rate, run_limit)
    work.ask("stability", limit, work.compare("diverges", found, ">", bound), points=2)

    one_step = work.slip("steepest-only")
    best = work.step("best_learning_rate", r"\eta^*", 1 / steep if one_step else 2 / (flat + steep))
    kappa = work.step("condition_number", r"\kappa", steep / flat)
    shrink = work.step(
        "best_rate", r"\rho", 1 - 1 / kappa if one_step else (kappa - 1) / (kappa + 1)
    )
    work.ask("best", best, shrink, points=3)
    work.check("balance", r"\rho", abs(1 - best * steep), equals=shrink)


def _path(g: Given, path: list[Matrix]) -> Plot:
    plot = Plot()
    curvatures = np.array(g.curvatures, float)
    radii = np.sqrt(curvatures @ np.array(g.start, float) ** 2 / curvatures)
    for size in (1, 2 / 3, 1 / 3):
        plot.ellipse((0, 0), size * radii, "faint")
    x, y = [w[0] for w in path], [w[1] for w in path]
    return (
        plot.arrows(x, y)
        .points(x, y, legend="iterates", labels=map(str, range(len(path))))
        .points([0], [0], "cross", legend="minimum")
    )
