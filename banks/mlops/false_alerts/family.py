from mlgen.author import Draw, Fraction, Givens, PositiveCount, Work


class Given(Givens, frozen=True):
    """Each run makes all the tests. `target` is the chance of any false alert allowed in a run."""

    tests: PositiveCount
    alpha: Fraction
    target: Fraction = Fraction("0.05")
    runs: PositiveCount = 30

    def validate(self) -> None:
        self.need_probability("alpha", "target")


def draw(random: Draw) -> Given:
    most, runs = {
        "features": (120, (14, 28, 30, 60, 90)),
        "shops": (150, (12, 13, 26, 52)),
        "pipeline": (80, (20, 25, 40, 50, 80)),
    }[random.story]
    alpha = random.among("0.005", "0.01", "0.01", "0.02", "0.025", "0.03", "0.04", "0.05", "0.05")
    # Enough tests that adding their chances is clearly wrong, too few for an alert to be certain.
    tests = random.integer(int(Fraction("0.3") / alpha), min(most, int(3 / alpha)))
    return Given(tests, alpha, random.among("0.01", "0.02", "0.05", "0.1"), random.choice(runs))


def solve(g: Given, work: Work) -> None:
    m, alpha = work.let("m", g.tests), work.let(r"\alpha", g.alpha)
    runs, target = work.let("n", g.runs), work.let("t", g.target)

    expected = work.step("expected_false_alerts", "E", m * alpha)
    work.ask("expected", expected, points=1)

    quiet = work.step("probability_of_none", "P_0", (1 - alpha) ** m)
    chance = quiet if work.slip("no-complement") else 1 - quiet
    if work.slip("chances-added"):
        chance = m * alpha
    if work.slip("exactly-one"):
        chance = m * alpha * (1 - alpha) ** (m - 1)
    any_alert = work.step("probability_at_least_one", "P", chance)
    work.ask("at_least_one", any_alert, points=2)

    work.ask("runs", work.step("noisy_runs", "R", runs * any_alert), points=1)

    shared_among = m * runs if work.slip("all-runs") else m
    threshold = work.step("bonferroni_threshold", r"\alpha'", target / shared_among)
    work.ask("bonferroni", threshold, points=2)

    work.step("corrected_probability", "P'", 1 - (1 - threshold) ** m)
