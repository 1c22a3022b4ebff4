from math import hypot

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Matrix,
    Num,
    Plot,
    Work,
    dot,
    in_any_order,
    maximum,
    squared_norm,
)

CONDITIONS = ("stationarity", "primal", "dual", "complementary")
# For each story, the range of the centre's coordinates.
CENTRES = {"weights": (1, 6), "adverts": (10, 20), "heaters": (10, 16)}
CHANGES = [Fraction(tenths, 10) for tenths in (4, 5, 10, 15, 20, 30, 40, 50)]
# How many of the two bounds are active.
ACTIVE_COUNTS = [0] * 3 + [1] * 9 + [2] * 6


class Proposal(Givens, frozen=True):
    """A point and multiplier to test against the four conditions, by default for `upper_bound`."""

    point: list[Fraction]
    multiplier: Fraction
    bound: Fraction | None = None


class Given(Givens, frozen=True):
    """Minimise the squared distance to the centre.

    `change` is added to `priced_bound`, which is by default the lower of the other bounds.
    """

    centre: list[Fraction]
    constraint_coefficients: list[Fraction]
    upper_bound: Fraction
    second_bound: Fraction | None = None
    change: Fraction = Fraction("0.1")
    proposal: Proposal | None = None
    priced_bound: Fraction | None = None

    def validate(self) -> None:
        self.need_length("centre", 1, 8)
        self.need_same_length("centre", "constraint_coefficients")
        self.need("constraint_coefficients", any(self.constraint_coefficients), "not all be 0")
        if self.proposal:
            fits = len(self.proposal.point) == len(self.centre)
            self.need("proposal", fits, "have a point with as many entries as 'centre'")

    @property
    def bounds(self) -> list[Fraction]:
        return [each for each in (self.upper_bound, self.second_bound) if each is not None]


def draw(random: Draw) -> Given:
    centre = [random.decimal(*CENTRES[random.story]) for _ in range(2)]
    a = [Fraction(each) for each in random.sample(range(1, 5), 2)]
    a[1] *= random.sign() if random.story == "weights" else 1
    at_centre, length = a[0] * centre[0] + a[1] * centre[1], a[0] ** 2 + a[1] ** 2
    # Each bound is met at centre - reach * a, so a positive reach gives an active one.
    priced, other, *tight = (Fraction(fifths, 5) for fifths in random.sample(range(2, 8), 4))
    spare = [Fraction(fifths, 5) for fifths in range(1, 7) if fifths != 5 * other]
    loose = [-each for each in random.sample(spare, 2)]
    active = random.choice(ACTIVE_COUNTS)
    reaches = random.shuffled(tight[:active] + loose[active:])
    first, second = (at_centre - reach * length for reach in reaches)
    change = random.choice([each for each in CHANGES if _is_fair(each, priced * length)])

    # The proposal has a bound of its own, so that a right one gives no answer away.
    edge, reach = random.choice(
        [(other, other), (other, other / 2), (-other, -other / 2), (other, other + Fraction("0.5"))]
    )
    point = [c - reach * each for c, each in zip(centre, a, strict=True)]
    if random.chance(0.2):
        point = [point[0] + a[1] / 2, point[1] - a[0] / 2]
    proposal = Proposal(point, 2 * reach, at_centre - edge * length)
    return Given(centre, a, first, second, change, proposal, at_centre - priced * length)


def _is_fair(change: Fraction, excess: Fraction | float) -> bool:
    """Small enough for a first-order estimate, yet marking can tell that from the exact minimum."""
    return 4 * change <= excess <= 8 * change


def solve(g: Given, work: Work) -> None:
    c, a = work.let_vector("c", g.centre), work.let_vector("a", g.constraint_coefficients)
    bounds = work.let_each("b_#", g.bounds)
    at_centre = work.step("constraint_at_centre", r"a \cdot c", dot(a, c))
    active = [work.compare("active", at_centre, ">", b, symbol="b_#") for b in bounds]
    work.ask("active", active, points=1)

    work.derive(
        "stationary", r"2 (x - c) + \mu a = 0 \quad \Rightarrow \quad x = c - \frac{\mu a}{2}"
    )
    length = work.step("squared_length", r"\lVert a \rVert^2", squared_norm(a))
    halved = work.slip("two-dropped")

    def multiplier(b: Num) -> Num:
        binding = in_any_order((at_centre - b if halved else 2 * (at_centre - b)) / length)
        is_forced = binding.value < 0 and work.slip("always-equality")
        return binding if is_forced else maximum(0, binding)

    def move(mu: Num) -> Matrix:
        return (mu if halved else mu / 2) * a

    multipliers = work.steps("multiplier", r"\mu_#", map(multiplier, bounds))
    work.ask("multipliers", multipliers, points=3)

    away = any(mu.value for mu in multipliers) and work.slip("moved-away")
    moved = [c + move(mu) if away else c - move(mu) for mu in multipliers]
    points = [work.step("solution", "x^{(#)}", each) for each in moved]
    if len(c) == 2:
        work.figure("region", lambda: _region(g, points))
    work.ask("solutions", points, points=2)

    if g.priced_bound is None:
        lower = g.bounds.index(min(g.bounds))
        priced, mu, offset = bounds[lower], multipliers[lower], points[lower] - c
    else:
        priced = work.let("b", g.priced_bound)
        mu = work.step("priced_multiplier", r"\mu", multiplier(priced))
        offset = -move(mu)
    work.require(_is_fair(g.change, at_centre.value - priced.value), "the change is ill-sized")
    least = work.step("minimum", "f^*", squared_norm(work.step("offset", "d", offset)))
    slope = work.step("minimum_slope_in_bound", "m", work.unless_slip(-mu, price_sign=mu))
    change = work.let(r"\delta", g.change)
    estimate = least + slope * change
    if work.slip("solved-again"):
        estimate = maximum(0, at_centre - priced - change) ** 2 / length
    work.ask("price", least, work.step("estimate", r"\hat f", estimate), points=2)

    if g.proposal:
        own = g.proposal.bound
        _test_proposal(work, g.proposal, c, a, bounds[0] if own is None else work.let("b", own))
    slacks = work.steps(
        "slack", "s_#", [b - dot(a, x) for b, x in zip(bounds, points, strict=True)]
    )
    for mu, slack in zip(multipliers, slacks, strict=True):
        work.check("complementary", r"\mu_# s_#", mu * slack, equals=0)


def _test_proposal(work: Work, proposal: Proposal, c: Matrix, a: Matrix, bound: Num) -> None:
    z, nu = work.let_vector("z", proposal.point), work.let(r"\nu", proposal.multiplier)
    pull = work.unless_slip(2 * (z - c), two_dropped=z - c)
    residual = work.step("proposal_gradient", "r", pull + nu * a)
    slack = work.step("proposal_slack", "s", bound - dot(a, z))
    product = work.step("proposal_product", r"\nu s", nu * slack)
    holds = (not any(residual.value), slack >= 0, nu >= 0, product == 0)
    failed = next((name for name, ok in zip(CONDITIONS, holds, strict=True) if not ok), "nothing")
    work.ask("proposal", work.decide("failure", failed, (*CONDITIONS, "nothing")), points=2)


def _region(g: Given, points: list[Matrix]) -> Plot:
    (u, v), a = map(float, g.centre), g.constraint_coefficients
    gaps = [(float(b) - a[0] * u - a[1] * v) / hypot(*a) for b in g.bounds]
    reach = 1.5 * max(map(abs, gaps)) or 1
    plot = Plot((u - reach, u + reach), (v - reach, v + reach), equal_scales=True)
    for radius in (-gap for gap in gaps if gap < 0):
        plot.ellipse(g.centre, (radius, radius), "faint")
    for i, (b, x) in enumerate(zip(g.bounds, points, strict=True), 1):
        plot.hyperplane(a, b, "solid" if i == 1 else "dashed", legend=f"bound{i}")
        plot.points([x[0]], [x[1]], "dot" if i == 1 else "square", legend=f"solution{i}")
    return plot
