from mlgen.author import Draw, Fraction, Givens, Num, Plot, PositiveCount, Work

# For each story: the range and spacing of the minimiser, and of the start's distance from it.
SCALES = {
    "weight": ((-2, 2, "0.5"), (1, 3, "0.5")),
    "delivery": ((20, 45, "1"), (4, 12, "1")),
    "thermometer": ((-3, 3, "0.5"), (2, 5, "1")),
}


class Given(Givens, frozen=True):
    """The loss is curvature * (x - centre)^2."""

    start: Fraction
    learning_rate: Fraction
    momentum: Fraction
    curvature: Fraction = Fraction(1)
    centre: Fraction = Fraction(0)
    steps: PositiveCount = 2

    def validate(self) -> None:
        self.need_positive("learning_rate", "curvature")
        self.need("momentum", 0 <= self.momentum < 1, "be at least 0 and under 1")
        self.need_between("steps", 1, 20)


def draw(random: Draw) -> Given:
    centres, distances = SCALES[random.story]
    centre, curvature = random.decimal(*centres), random.among("0.5", 1, "1.5", 2)
    return Given(
        start=centre + random.sign() * random.decimal(*distances),
        # Up to where plain descent would itself overshoot.
        learning_rate=random.decimal("0.05", Fraction("0.45") / curvature, "0.05"),
        momentum=random.among("0.6", "0.7", "0.75", "0.8", "0.9"),
        curvature=curvature,
        centre=centre,
    )


def solve(g: Given, work: Work) -> None:
    rate, beta = work.let(r"\eta", g.learning_rate), work.let(r"\beta", g.momentum)
    k, c = work.let("k", g.curvature), work.let("c", g.centre)
    start = work.let("x_0", g.start)
    path, gradients = [start], []

    def advance(x: Num, v: Num) -> tuple[Num, Num]:
        at = work.unless_slip(x, stale_gradient=start)
        gradient = work.step("gradients", "g_#", 2 * k * (at - c))
        push = rate * gradient * (1 - beta) if work.slip("averaged") else rate * gradient
        v = work.step("velocities", "v_#", -push if work.slip("no-memory") else beta * v - push)
        x = work.step("iterates", "x_#", x + v)
        gradients.append(gradient)
        path.append(x)
        return x, v

    x, v = advance(start, work.let("v_0", 0))
    work.ask("first_step", v, x, points=2)
    if later := range(1, g.steps):
        for _ in later:
            x, v = advance(x, v)
        work.ask("last_step", v, x, points=3)
    else:
        work.leave_out("last_step", "single")

    plain = [z := work.let("z_0", g.start)]
    for _ in range(g.steps):
        z = work.step("plain_iterates", "z_#", z - rate * (2 * k * (z - c)))
        plain.append(z)
    ours = work.step("distance", "d_x", abs(x - c))
    theirs = work.step("plain_distance", "d_z", abs(z - c))
    work.require(ours.value != theirs.value, "the two methods tie")
    nearer = work.compare("nearer", ours, "<", theirs)
    work.figure("paths", lambda: _paths(g, path, plain))
    work.ask("plain", z, nearer, points=2)

    room = beta if work.slip("divided-by-beta") else 1 - beta
    speed = rate * gradients[0] if work.slip("averaged") else rate * gradients[0] / room
    terminal = work.step("terminal_velocity", r"v_\infty", -speed)
    work.ask("terminal", terminal, points=2)
    work.check("settled", r"v_\infty", beta * terminal - rate * gradients[0], equals=terminal)


def _paths(g: Given, path: list[Num], plain: list[Num]) -> Plot:
    steps = range(len(path))
    return (
        Plot(x_ticks=steps[:: 1 + len(steps) // 8])
        .level(g.centre, "dotted", legend="minimiser")
        .line(steps, plain, "dashed")
        .line(steps, path)
        .points(steps, plain, "circle", legend="plain")
        .points(steps, path, legend="momentum")
    )
