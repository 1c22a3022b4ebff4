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
        self.need_non_negative("variances", "noise_variance", "target")
        self.need_probability("correlation", strictly=False)
        for error, variance in zip(self.errors, self.variances, strict=True):
            is_possible = error >= variance + self.noise_variance
            self.need("errors", is_possible, "each be at least the variance plus the noise")


def draw(random: Draw) -> Given:
    unit, noise = UNITS[random.story], random.integer(3, 12)
    # The sizes overlap, so that neither a variance alone nor the other learner tells the method.
    larger = [random.integer(10, 40), random.integer(10, 40)]
    terms = [random.shuffled([each, random.integer(each // 2, each - 3)]) for each in larger]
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
    if any(e - g.noise_variance == 2 * v for e, v in zip(g.errors, g.variances, strict=True)):
        work.leave_out("method", "tie")
    else:
        swapped, options = work.slip("methods-swapped"), ("bagging", "boosting")
        needs = ["boosting" if (b > v) != swapped else "bagging" for b, v in learners]
        methods = [work.decide("methods", each, options, symbol="#") for each in needs]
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
