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
        self.need("start", self.start != self.centre, "differ from 'centre', or nothing moves")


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
    path, velocities = [work.let("x_0", g.start)], [work.let("v_0", 0)]
    gradients = []
    for t in range(1, g.steps + 1):
        at = path[0] if work.slip("stale-gradient") else path[-1]
        gradients.append(work.step("gradients", "g_#", 2 * k * (at - c)))
        push = rate * gradients[-1] * (1 - beta) if work.slip("averaged") else rate * gradients[-1]
        velocity = -push if work.slip("no-memory") else beta * velocities[-1] - push
        velocities.append(work.step("velocities", "v_#", velocity))
        path.append(work.step("iterates", "x_#", path[-1] + velocities[-1]))
        if t == 1:
            work.ask("first_step", velocities[1], path[1], points=2)
    if g.steps > 1:
        work.ask("last_step", velocities[-1], path[-1], points=3)

    plain = [work.let("z_0", g.start)]
    for _ in range(g.steps):
        plain.append(
            work.step("plain_iterates", "z_#", plain[-1] - rate * (2 * k * (plain[-1] - c)))
        )
    ours = work.step("distance", "d_x", abs(path[-1] - c))
    theirs = work.step("plain_distance", "d_z", abs(plain[-1] - c))
    work.require(ours.value != theirs.value, "the two methods tie")
    nearer = work.compare("nearer", ours, "<", theirs)
    work.figure("paths", lambda: _paths(g, path, plain))
    work.ask("plain", plain[-1], nearer, points=2)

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
