from mlgen.author import Draw, Fraction, Givens, Num, Work, minimum, num

_PROPOSALS = [Fraction(n, 20) for n in range(2, 13)]


class Third(Givens, frozen=True):
    """A state z, with the chances of proposing it from y, and y from it."""

    density: Fraction
    forward_proposal: Fraction
    reverse_proposal: Fraction


class Given(Givens, frozen=True):
    """The target need not be normalised. The last part steps from y to `third`, or else to x."""

    current_density: Fraction
    proposed_density: Fraction
    forward_proposal: Fraction
    reverse_proposal: Fraction
    uniform_draw: Fraction = Fraction(1, 2)
    third: Third | None = None

    def validate(self) -> None:
        self.need_non_negative("current_density", "proposed_density", "reverse_proposal")
        self.need_positive("forward_proposal")
        self.need("uniform_draw", 0 <= self.uniform_draw < 1, "be at least 0 and under 1")
        if z := self.third:
            chances = (z.forward_proposal, z.reverse_proposal)
            is_possible = z.density >= 0 and all(0 <= each <= 1 for each in chances)
            self.need(
                "third", is_possible, "have a density of 0 or more, and proposals from 0 to 1"
            )
            fits = z.forward_proposal + self.reverse_proposal <= 1
            self.need("third", fits, "leave the proposals from y adding up to at most 1")


def draw(random: Draw) -> Given:
    current = random.integer(6, 30)
    proposed = random.integer(current // 4 + 1, current * 5 // 4)
    forward, reverse = random.sample(_PROPOSALS, 2)
    random.require(proposed != current, "the two states are equally likely")
    random.require(proposed * reverse != current * forward, "the Hastings ratio is 1")
    random.require(
        proposed < current or proposed * reverse < current * forward, "both acceptances are 1"
    )
    uniform = random.decimal("0.05", "0.95", "0.01")
    # Out or back, one move is always accepted. So the second transition leads to a third state.
    onward = random.decimal("0.1", min(1 - reverse, Fraction("0.6")), "0.05")
    back = random.choice([each for each in _PROPOSALS if each != onward])
    is_capped, even = random.chance(0.15), proposed * onward / back
    density = random.choice(
        [n for n in range(2, 31) if n not in (proposed, even) and (n > even) == is_capped]
    )
    third = Third(Fraction(density), onward, back)
    return Given(Fraction(current), Fraction(proposed), forward, reverse, uniform, third)


def solve(g: Given, work: Work) -> None:
    here, there = work.let("f(x)", g.current_density), work.let("f(y)", g.proposed_density)
    forward = work.let(r"q(y \mid x)", g.forward_proposal)
    reverse = work.let(r"q(x \mid y)", g.reverse_proposal)
    uniform = work.let("u", g.uniform_draw)

    def capped(top: Num, bottom: Num) -> Num:
        if not bottom.value:
            return num(Fraction(1))
        ratio = top / bottom
        return ratio if ratio.value > 1 and work.slip("not-capped") else minimum(1, ratio)

    def weighed(start: Num, end: Num, out: Num, back: Num) -> tuple[Num, Num]:
        """The top and bottom of a move's Hastings ratio."""
        start, end = work.unless_slip((start, end), target_inverted=(end, start))
        out, back = work.unless_slip((out, back), proposal_inverted=(back, out))
        return work.unless_slip((end * back, start * out), proposal_ignored=(end, start))

    targets = work.unless_slip((there, here), target_inverted=(here, there))
    symmetric = work.step("symmetric_acceptance", r"A_{\text{sym}}", capped(*targets))
    work.ask("symmetric", symmetric, points=2)

    top, bottom = weighed(here, there, forward, reverse)
    top, bottom = work.step("numerator", "N", top), work.step("denominator", "D", bottom)
    acceptance = work.step("acceptance", "A", capped(top, bottom))
    work.ask("acceptance", acceptance, points=3)

    work.require(uniform.value != acceptance.value, "the uniform draw is on the boundary")
    accepted = work.compare("accepted", uniform, "<", acceptance)
    move = work.decide("move", "moves" if accepted else "stays", ["moves", "stays", "retries"])
    work.ask("move", move, points=1)

    are_densities = max(g.forward_proposal, g.reverse_proposal) > 1
    work.fact("are_densities", are_densities)
    if are_densities:
        work.leave_out("transitions", "densities")
        return

    def transition(proposal: Num, accepting: Num) -> Num:
        return work.unless_slip(proposal * accepting, never_proposed=accepting)

    outward = work.step("forward_transition", r"T(x \to y)", transition(forward, acceptance))
    end, onward, ratio = "x", reverse, (bottom, top)
    if z := g.third:
        end, onward = "z", work.let(r"q(z \mid y)", z.forward_proposal)
        back = work.let(r"q(y \mid z)", z.reverse_proposal)
        ratio = weighed(there, work.let("f(z)", z.density), onward, back)
    leaving = work.step("reverse_acceptance", "A'", capped(*ratio))
    second = work.step("reverse_transition", rf"T(y \to {end})", transition(onward, leaving))
    work.ask("transitions", outward, second, points=2)

    if top.value and bottom.value:
        inward = reverse * minimum(1, bottom / top) if g.third else second
        work.check("balance", "B", here * outward / (there * inward), equals=1)
