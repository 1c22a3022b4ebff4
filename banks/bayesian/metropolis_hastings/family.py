from mlgen.author import Draw, Fraction, Givens, Num, Work, minimum


class Given(Givens, frozen=True):
    """The densities need not be normalised. The proposals are probabilities."""

    current_density: Fraction
    proposed_density: Fraction
    forward_proposal: Fraction
    reverse_proposal: Fraction
    uniform_draw: Fraction = Fraction(1, 2)

    def validate(self) -> None:
        self.need_positive(
            "current_density", "proposed_density", "forward_proposal", "reverse_proposal"
        )
        self.need_probability("forward_proposal", "reverse_proposal", strictly=False)
        self.need("uniform_draw", 0 <= self.uniform_draw < 1, "be at least 0 and under 1")


def draw(random: Draw) -> Given:
    current = random.integer(6, 30)
    proposed = random.integer(current // 4 + 1, current * 5 // 4)
    forward, reverse = (Fraction(n, 20) for n in random.sample(range(2, 13), 2))
    random.require(proposed != current, "the two states are equally likely")
    random.require(proposed * reverse != current * forward, "the Hastings ratio is 1")
    random.require(
        proposed < current or proposed * reverse < current * forward, "both acceptances are 1"
    )
    uniform = random.decimal("0.05", "0.95", "0.01")
    return Given(Fraction(current), Fraction(proposed), forward, reverse, uniform)


def solve(g: Given, work: Work) -> None:
    here, there = work.let("f(x)", g.current_density), work.let("f(y)", g.proposed_density)
    forward = work.let(r"q(y \mid x)", g.forward_proposal)
    reverse = work.let(r"q(x \mid y)", g.reverse_proposal)
    uniform = work.let("u", g.uniform_draw)

    def capped(ratio: Num) -> Num:
        return ratio if work.slip("not-capped") else minimum(1, ratio)

    above, below = (here, there) if work.slip("target-inverted") else (there, here)
    symmetric = work.step("symmetric_acceptance", r"A_{\text{sym}}", capped(above / below))
    work.ask("symmetric", symmetric, points=2)

    back, out = (forward, reverse) if work.slip("proposal-inverted") else (reverse, forward)
    top = work.step("numerator", "N", above * back)
    bottom = work.step("denominator", "D", below * out)
    ratio = there / here if work.slip("proposal-ignored") else top / bottom
    acceptance = work.step("acceptance", "A", capped(ratio))
    work.ask("acceptance", acceptance, points=3)

    work.require(uniform.value != acceptance.value, "the uniform draw is on the boundary")
    accepted = work.compare("accepted", uniform, "<", acceptance)
    move = work.decide("move", "moves" if accepted else "stays", ["moves", "stays", "retries"])
    work.ask("move", move, points=1)

    def transition(proposal: Num, accepting: Num) -> Num:
        return accepting if work.slip("never-proposed") else proposal * accepting

    outward = work.step("forward_transition", r"T(x \to y)", transition(forward, acceptance))
    way_back = here / there if work.slip("proposal-ignored") else bottom / top
    returning = work.step("reverse_acceptance", "A'", capped(way_back))
    inward = work.step("reverse_transition", r"T(y \to x)", transition(reverse, returning))
    work.ask("transitions", outward, inward, points=2)

    work.check("balance", "B", here * outward / (there * inward), equals=1)
