import math

from mlgen.author import Draw, Fraction, Givens, Num, Plot, PositiveCount, Work, exp, ln, written

# For each story, the ranges of the exposure and of the count.
SCALES = {
    "tickets": ((2, 24), (10, 99)),
    "claims": ((20, 90), (3, 18)),
    "pumps": ((4, 40), (5, 45)),
}
# From a nearer start, the second error takes more digits than the key can print.
LEAST_OFFSET = 0.05


class Given(Givens, frozen=True):
    """The objective is exposure * exp(x) - count * x. The key traces `steps` steps."""

    start: Fraction
    exposure: Fraction = Fraction(1)
    count: Fraction = Fraction(2)
    steps: PositiveCount = 4

    def validate(self) -> None:
        self.need_positive("exposure", "count")
        self.need_between("steps", 1, 20)
        far = "lie from 5 below ln(count / exposure) to 15 above it, or the numbers grow too large"
        self.need("start", -5 <= self.offset <= 15, far)

    @property
    def offset(self) -> float:
        return self.start - math.log(self.count / self.exposure)


def draw(random: Draw) -> Given:
    exposure, count = (random.decimal(*scale) for scale in SCALES[random.story])
    random.require(exposure != count, "the minimiser is 0")
    # Far enough off that the second error survives rounding, near enough to converge at once.
    aim = math.log(count / exposure) + random.sign() * random.decimal("0.6", "0.9", "0.1")
    return Given(Fraction(round(5 * aim), 5), exposure, count, steps=3)


def solve(g: Given, work: Work) -> None:
    a, b = work.let("a", g.exposure), work.let("b", g.count)
    ratio = a / b if work.slip("ratio-inverted") else b / a
    best = work.step("minimiser", "x^*", ln(ratio))
    work.ask("minimiser", best, points=2)

    start = work.let("x_0", g.start)

    def stepped(name: str, x: Num, old: str, new: str) -> Num:
        curvature = work.step(f"{name}_curvature", f"f''({old})", a * exp(x))
        # It magnifies the rounding of x, which would then have to be printed very long.
        work.require(abs(float(curvature) * 10**6 % 1 - 0.5) > 0.005, "a curvature ends in a half")
        gradient = work.step(f"{name}_gradient", f"f'({old})", curvature - b)
        move = gradient / curvature
        if work.slip("root-of-f"):
            move = (curvature - b * x) / gradient
        elif x is not start and work.slip("stale-curvature"):
            move = gradient / (a * exp(start))
        return work.step(f"{name}_iterate", new, x - move)

    x1 = stepped("first_step", start, "x_0", "x_1")
    work.figure("parabola", lambda: _parabola(g, x1, best))
    work.ask("first_step", x1, points=2)
    x2 = stepped("second_step", x1, "x_1", "x_2")
    work.ask("second_step", x2, points=2)

    if abs(g.offset) < LEAST_OFFSET:
        work.leave_out("errors", "tiny")
        work.leave_out("forecast", "tiny")
    else:
        first, second = work.steps("early_errors", "e_#", [abs(x - best) for x in (x1, x2)])
        work.ask("errors", first, second, points=2)
        linear = work.slip("linear-forecast")
        constant = work.step("constant", "C", second / (first if linear else first**2))
        forecast = work.step("forecast", r"\hat e_3", constant * (second if linear else second**2))
        work.ask("forecast", forecast, points=2)

    with work.table("trace", index="t", working=False):
        x = start
        for t in range(1, g.steps + 1):
            work.steps("step_numbers", "t", [t])
            newton = written("x_{t-1} - f'(x_{t-1}) / f''(x_{t-1})", x - 1 + b / (a * exp(x)))
            x = work.step("iterates", "x_#", newton)
            work.step("errors", "e_#", abs(x - best))


def _parabola(g: Given, landing: Num, best: Num) -> Plot:
    a, b, start = float(g.exposure), float(g.count), float(g.start)

    def f(x: float) -> float:
        return a * math.exp(x) - b * x

    def model(x: float) -> float:
        curvature = a * math.exp(start)
        return f(start) + (curvature - b) * (x - start) + curvature * (x - start) ** 2 / 2

    low, *_, high = sorted([start, float(landing), float(best)])
    return (
        Plot()
        .curve(f, low - 0.3, high + 0.3, legend="objective")
        .curve(model, low - 0.3, high + 0.3, "dashed", legend="model")
        .points([start, landing], [f(start), model(float(landing))], labels=["x₀", "x₁"])
        .points([best], [f(float(best))], "cross", legend="minimum")
    )
