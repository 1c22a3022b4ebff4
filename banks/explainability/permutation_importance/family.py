from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Num,
    Plot,
    Work,
    argmax,
    argmin,
    sqrt,
    sum_of_squares,
    t_critical,
    total,
    written,
)

SHUFFLES = 4
# The weakest feature's importance in standard errors, from and to, and its least drop in units.
# Two of these bands lie either side of 2, and two either side of the t value, 3.18.
_BANDS = ((1.3, 1.95, -1), (2.1, 3.1, 1), (3.3, 5, 1))
_FURTHEST_FROM_LIMIT = 1.6
# For each story: the range of the baseline in units, the unit, and whether higher is better.
_STORIES = {
    "churn": (78, 93, Fraction("0.01"), True),
    "sepsis": (80, 92, Fraction("0.01"), True),
    "journeys": (35, 70, Fraction("0.1"), False),
}


class Given(Givens, frozen=True):
    baseline_score: Fraction
    # A row for each feature, with a score for each shuffle.
    permuted_scores: list[list[Fraction]]
    higher_is_better: bool = True
    # That of a two-sided t interval. Without it, the limit is two standard errors.
    confidence: Fraction | None = None

    def validate(self) -> None:
        self.need_length("permuted_scores", 1, 20)
        shuffles = len(self.permuted_scores[0])
        self.need("permuted_scores", 1 <= shuffles <= 100, "have 1 to 100 scores for each feature")
        self.need_shape("permuted_scores", len(self.permuted_scores), shuffles)
        self.need_probability("confidence")


def draw(random: Draw) -> Given:
    low, high, unit, higher_is_better = _STORIES[random.story]
    baseline, worse = random.integer(low, high), -1 if higher_is_better else 1
    weakest = _weakest_drops(random)
    # The other two are close, so that no single shuffle tells which is stronger.
    second = sum(weakest) + random.integer(12, 40)
    sums = second, second + random.integer(1, 4)
    others = [random.split(each, SHUFFLES, least=each // SHUFFLES - 2) for each in sums]
    drops = random.shuffled([weakest, *others])
    random.require(all(len(set(row)) > 1 for row in drops), "a feature's scores never vary")
    scores = [[(baseline + worse * drop) * unit for drop in row] for row in drops]
    return Given(baseline * unit, scores, higher_is_better, Fraction("0.95"))


def _weakest_drops(random: Draw) -> list[int]:
    """Their mean is drawn apart from the band, so that only their spread settles the verdict."""
    (low, high, least), summed = random.choice(_BANDS), random.integer(10, 20)
    mean = summed / SHUFFLES
    while True:
        drops = random.split(summed, SHUFFLES, least)
        error = (sum((drop - mean) ** 2 for drop in drops) / SHUFFLES / (SHUFFLES - 1)) ** 0.5
        if low * error < mean < high * error:
            return drops


def solve(g: Given, work: Work) -> None:
    baseline, k = work.let("b", g.baseline_score), work.let("K", len(g.permuted_scores[0]))
    features = [str(j) for j, _ in enumerate(g.permuted_scores, 1)]
    rows = zip(features, g.permuted_scores, strict=True)
    scores = [work.let_each(f"m_{{{j},#}}", row) for j, row in rows]
    means = work.steps("permuted_means", r"\bar m_#", [total(row, over="k") / k for row in scores])
    falls = g.higher_is_better != work.slip("sign-reversed")
    drops = [baseline - mean if falls else mean - baseline for mean in means]
    importances = work.steps("importances", "I_#", means if work.slip("score-not-drop") else drops)
    work.ask("importances", importances, points=3)

    top = argmax(importances)
    work.ask("strongest", work.decide("strongest", features[top], features), points=1)

    if k.value == 1:
        work.leave_out("noise", "one-shuffle")
        work.leave_out("verdict", "one-shuffle")
        return
    low = argmin(importances)
    j = work.decide("weakest", features[low], features).value
    squares = written(
        rf"\sum_k (m_{{{j},k}} - \bar m_{{{j}}})^2",
        sum_of_squares(score - means[low] for score in scores[low]),
    )
    deviation = work.step("squares", "Q", squares)
    spread = work.step("spread", "s", sqrt(deviation / (k if work.slip("divided-by-k") else k - 1)))
    scaled = spread if work.slip("spread-not-error") else spread / sqrt(k)
    error = work.step("standard_error", r"\mathrm{SE}", scaled)
    work.ask("noise", error, points=3)

    if g.confidence:
        t = work.step("critical", "t", t_critical(k.value - 1, (1 - g.confidence) / 2))
    limit = work.step("noise_limit", "L", t * error if g.confidence else 2 * error)
    smaller, larger = sorted([importances[low].value, limit.value])
    work.require(larger < _FURTHEST_FROM_LIMIT * smaller, "the verdict is plain at a glance")
    work.ask("verdict", work.compare("stands_out", importances[low], ">", limit), points=1)
    work.figure("bars", lambda: _bars(g, importances))


def _bars(g: Given, importances: list[Num]) -> Plot:
    features, sign = range(1, len(importances) + 1), 1 if g.higher_is_better else -1
    places = [j for j, row in enumerate(g.permuted_scores, 1) for _ in row]
    drops = [sign * (g.baseline_score - score) for row in g.permuted_scores for score in row]
    return (
        Plot(x_ticks=features)
        .bars(features, importances, legend="mean")
        .points(places, drops, legend="single")
    )
