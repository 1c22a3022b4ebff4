from operator import mul

from mlgen.author import Draw, Fraction, Givens, Num, Plot, Work, ln, total

STATES = 3


class Given(Givens, frozen=True):
    """A small model to work in full, the reported figures of a large one, or both."""

    prior: list[Fraction] | None = None
    likelihoods: list[Fraction] | None = None
    approximation: list[Fraction] | None = None
    log_evidence: Fraction | None = None
    elbo: Fraction | None = None

    def validate(self) -> None:
        if self.log_evidence is not None or self.elbo is not None:
            self.need("log_evidence", self.log_evidence is not None, "be given with 'elbo'")
            self.need("elbo", self.elbo is not None, "be given with 'log_evidence'")
            below = (self.elbo or 0) <= (self.log_evidence or 0)
            self.need("elbo", below, "be at most 'log_evidence', of which it is a lower bound")
            if (self.prior, self.likelihoods, self.approximation) == (None, None, None):
                return
        for name in ("prior", "likelihoods", "approximation"):
            self.need(name, getattr(self, name) is not None, "be given, with one entry per state")
        self.need_length("prior", 2, 12)
        self.need_same_length("prior", "likelihoods", "approximation")
        self.need_non_negative("prior", "likelihoods", "approximation")
        can_occur = any(map(mul, self.prior or [], self.likelihoods or []))
        self.need("likelihoods", can_occur, "be above 0 in a state that the prior allows")
        for name in ("prior", "approximation"):
            self.need_sum_of_one(name)


def draw(random: Draw) -> Given:
    def distribution() -> list[Fraction]:
        return [Fraction(tenths, 10) for tenths in random.split(10, STATES)]

    likelihoods = [Fraction(tenths, 10) for tenths in random.sample(range(1, 10), STATES)]
    prior, approximation = distribution(), distribution()
    random.require(prior != approximation, "the approximation is the prior")
    log_evidence = -random.decimal(20, 90, "0.1")
    elbo = log_evidence - random.decimal("1.2", 6, "0.1")
    return Given(prior, likelihoods, approximation, log_evidence, elbo)


def solve(g: Given, work: Work) -> None:
    if g.prior and g.likelihoods and g.approximation:
        prior, likelihoods = work.let_each(r"\pi_#", g.prior), work.let_each("L_#", g.likelihoods)
        _small_model(prior, likelihoods, work.let_each("q_#", g.approximation), work)
    if g.log_evidence is not None and g.elbo is not None:
        evidence, bound = work.let(r"\ln p(x')", g.log_evidence), work.let(r"\mathcal{L}'", g.elbo)
        gap = work.step("kl_divergence", r"\mathrm{KL}'", _gap(evidence, bound, work))
        work.ask("reported", gap, points=1)


def _gap(log_evidence: Num, elbo: Num, work: Work) -> Num:
    return elbo - log_evidence if work.slip("gap-reversed") else log_evidence - elbo


def _small_model(prior: list[Num], likelihoods: list[Num], q: list[Num], work: Work) -> None:
    pairs = zip(prior, likelihoods, strict=True)
    products = likelihoods if work.slip("prior-dropped") else [p * each for p, each in pairs]
    joints = work.steps("joints", "J_#", products)
    evidence = work.step("evidence", "Z", total(joints, over="z"))
    log_evidence = work.step("model_log_evidence", r"\ln p(x)", ln(evidence))
    work.ask("evidence", log_evidence, points=2)

    states = range(1, len(q) + 1)
    used = [z for z, share in enumerate(q) if share.value]
    gap = None
    if all(joints[z].value for z in used):
        ratios = {z: work.unless_slip(joints[z] / q[z], entropy_dropped=joints[z]) for z in used}
        terms = [work.step("bound_terms", "t_#", q[z] * ln(ratios[z]), at=states[z]) for z in used]
        bound = work.step("model_elbo", r"\mathcal{L}", total(terms, over="z"))
        work.ask("bound", bound, points=3)

        gap = work.step("model_gap", r"\mathrm{KL}", _gap(log_evidence, bound, work))
        work.require(0.06 < gap.value < 1.2, "the approximation is nearly exact or absurd")
        work.ask("gap", gap, points=1)
    else:
        work.leave_out("bound", "infinite")
        work.leave_out("gap", "infinite")

    shares = joints if work.slip("not-normalised") else [joint / evidence for joint in joints]
    posterior = work.steps("posterior", "q^*_#", shares)
    if gap is not None:
        direct = total([q[z] * ln(q[z] / posterior[z]) for z in used], over="z")
        work.check("direct_divergence", r"\mathrm{KL}", direct, equals=gap)
    work.figure(
        "comparison",
        lambda: (
            Plot(x_ticks=states)
            .bars(states, q, "light", "approximation")
            .bars(states, posterior, "dark", "posterior")
        ),
    )
    work.ask("best", posterior, points=2)
