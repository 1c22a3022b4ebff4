from mlgen.author import Draw, Fraction, Givens, Num, PositiveCount, Work

UNITS = {"rents": 50, "demand": 5, "delays": 1}


class Given(Givens, frozen=True):
    """`errors` and `variances` have an entry for each learner. The target is for the first."""

    errors: list[Fraction]
    variances: list[Fraction]
    noise_variance: Fraction
    members: PositiveCount
    correlation: Fraction
    target: Fraction

    def validate(self) -> None:
        self.need_length("errors", 1, 6)
        self.need_same_length("errors", "variances")
        self.need_positive("variances", "target")
        self.need_non_negative("noise_variance")
        self.need("members", 2 <= self.members <= 10_000, "be from 2 to 10000")
        self.need("correlation", 0 <= self.correlation < 1, "be at least 0 and under 1")
        for error, variance in zip(self.errors, self.variances, strict=True):
            left = error - variance - self.noise_variance
            self.need("errors", left >= 0, "each be at least the variance plus the noise")
            self.need("errors", left != variance, "not make a squared bias tie with its variance")


def draw(random: Draw) -> Given:
    unit, noise = UNITS[random.story], random.integer(3, 12)
    # Sometimes both need the same method, so that the second cannot be had by elimination.
    first = random.chance(0.5)
    biased = [first, first if random.chance(0.25) else not first]
    terms = [(random.integer(14, 36), random.integer(2, 8)) for _ in biased]
    terms = [pair if own else pair[::-1] for pair, own in zip(terms, biased, strict=True)]
    correlation = random.decimal("0.2", "0.6", "0.1")
    bias, variance = terms[0]
    floor = bias + noise + correlation * variance
    target = round(floor) + random.sign() * random.integer(1, 3)
    random.require(noise < target < bias + variance + noise, "the target needs no working")
    return Given(
        errors=[Fraction(unit * (b + v + noise)) for b, v in terms],
        variances=[Fraction(unit * v) for _, v in terms],
        noise_variance=Fraction(unit * noise),
        members=random.choice((4, 5, 8, 10)),
        correlation=correlation,
        target=Fraction(unit * target),
    )


def solve(g: Given, work: Work) -> None:
    errors, variances = work.let_each("E_#", g.errors), work.let_each("V_#", g.variances)
    noise, rho = work.let(r"\sigma^2", g.noise_variance), work.let(r"\rho", g.correlation)
    members = work.let("M", g.members)

    rests = [error - variance for error, variance in zip(errors, variances, strict=True)]
    rests = rests if work.slip("noise-as-bias") else [rest - noise for rest in rests]
    biases = work.steps("squared_biases", "b_#^2", rests)
    work.ask("bias", biases, points=2)

    learners = list(zip(biases, variances, strict=True))
    swapped = work.slip("methods-swapped")
    needs = ["boosting" if (b > v) != swapped else "bagging" for b, v in learners]
    methods = [work.decide("methods", each, ("bagging", "boosting"), symbol="#") for each in needs]
    work.ask("method", methods, points=2)

    kept = 1 / members if work.slip("independent") else rho + (1 - rho) / members
    share = work.step("variance_share", "c", kept)

    def averaged(bias: Num, variance: Num, factor: Num) -> Num:
        if work.slip("bias-averaged"):
            return factor * (bias + variance) + noise
        return bias + factor * variance + noise

    bagged = work.steps("bagged_errors", "A_#", [averaged(b, v, share) for b, v in learners])
    work.ask("bagged", bagged, points=3)

    limit = biases[0] + noise if work.slip("independent") else averaged(*learners[0], rho)
    floor = work.step("floor", r"A_\infty", limit)
    reaches = work.compare("reaches_target", floor, "<", g.target)
    work.ask("limit", floor, reaches, points=2)
    work.check("from_saving", "A_1", errors[0] - (1 - share) * variances[0], equals=bagged[0])
