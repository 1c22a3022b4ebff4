from mlgen.author import Draw, Fraction, Givens, Num, PositiveCount, Work, sqrt


class Given(Givens, frozen=True):
    """The loss is curvature * (x - centre)^2."""

    start: Fraction
    learning_rate: Fraction
    beta1: Fraction = Fraction("0.9")
    beta2: Fraction = Fraction("0.999")
    epsilon: Fraction = Fraction(0)
    curvature: Fraction = Fraction(1)
    centre: Fraction = Fraction(0)
    steps: PositiveCount = 2

    def validate(self) -> None:
        self.need_positive("learning_rate", "curvature")
        self.need_non_negative("epsilon")
        for name, beta in (("beta1", self.beta1), ("beta2", self.beta2)):
            self.need(name, 0 <= beta < 1, "be at least 0 and under 1")
        self.need_between("steps", 1, 20)
        self.need("start", self.start != self.centre, "differ from 'centre', or nothing moves")


def draw(random: Draw) -> Given:
    centre = random.decimal(-2, 2, "0.5")
    distance, rate = random.decimal(1, 2, "0.5"), random.decimal("0.4", "0.9", "0.1")
    # Otherwise the gradient hardly changes, and repeating the first step would earn the marks.
    random.require(3 * rate >= distance, "the second step is too like the first")
    # Never 0.9 with 0.99: there the two corrections cancel in the first step.
    beta1, beta2 = random.choice(
        [("0.9", "0.999"), ("0.9", "0.95"), ("0.8", "0.99"), ("0.8", "0.9")]
    )
    return Given(
        start=centre + random.sign() * distance,
        learning_rate=rate,
        beta1=Fraction(beta1),
        beta2=Fraction(beta2),
        curvature=random.among("0.5", 1, "1.5", 2, 3),
        centre=centre,
    )


def solve(g: Given, work: Work) -> None:
    rate, k, c = (
        work.let(r"\eta", g.learning_rate),
        work.let("k", g.curvature),
        work.let("c", g.centre),
    )
    beta1, beta2 = work.let(r"\beta_1", g.beta1), work.let(r"\beta_2", g.beta2)
    x, m, v = work.let("x_0", g.start), work.let("m_0", 0), work.let("v_0", 0)

    def scaled(first: Num, second: Num) -> Num:
        root = second if work.slip("no-root") else sqrt(second)
        return rate * first / (root + work.let(r"\epsilon", g.epsilon) if g.epsilon else root)

    def moved(t: int, x: Num, m: Num, v: Num) -> tuple[Num, Num]:
        """The corrected move, and the iterate that it leads to."""
        stuck = t == 1 or work.slip("stale-correction")
        m_share, v_share = (1 - (beta if stuck else beta**t) for beta in (beta1, beta2))
        raw = work.slip("no-bias-correction")
        m_hat = work.step("corrected_first_moments", r"\hat m_#", m if raw else m / m_share)
        v_hat = work.step("corrected_second_moments", r"\hat v_#", v if raw else v / v_share)
        move = scaled(m_hat, v_hat)
        return move, work.step("iterates", "x_#", x - move)

    def moments(x: Num, m: Num, v: Num) -> tuple[Num, Num]:
        gradient = work.step("gradients", "g_#", 2 * k * (x - c))
        return (
            work.step("first_moments", "m_#", beta1 * m + (1 - beta1) * gradient),
            work.step("second_moments", "v_#", beta2 * v + (1 - beta2) * gradient**2),
        )

    m, v = first_moments = moments(x, m, v)
    first_move, x = moved(1, x, m, v)
    work.ask("first_step", m, v, x, points=3)

    if later := range(2, g.steps + 1):
        *between, last = later
        for t in between:
            m, v = moments(x, m, v)
            _, x = moved(t, x, m, v)
        m, v = moments(x, m, v)
        work.ask("last_moments", m, v, points=2)
        _, x = moved(last, x, m, v)
        work.ask("last_step", x, points=2)
    else:
        work.leave_out("last_moments", "single")
        work.leave_out("last_step", "single")

    uncorrected = work.step("uncorrected_first_step", r"\Delta", abs(scaled(*first_moments)))
    work.ask("uncorrected", uncorrected, points=2)
    work.fact("uncorrected_ratio", round(float(uncorrected / abs(first_move)), 4))
