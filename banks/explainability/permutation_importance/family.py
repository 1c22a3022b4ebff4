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
    total,
    written,
)

SHUFFLES = 4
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

    def validate(self) -> None:
        self.need_length("permuted_scores", 1, 20)
        shuffles = len(self.permuted_scores[0])
        self.need("permuted_scores", 1 <= shuffles <= 30, "have 1 to 30 scores for each feature")
        self.need_shape("permuted_scores", len(self.permuted_scores), shuffles)


def draw(random: Draw) -> Given:
    low, high, unit, higher_is_better = _STORIES[random.story]
    baseline, worse = random.integer(low, high), -1 if higher_is_better else 1
    # The weakest feature is sometimes lost in the noise of shuffling, and sometimes just clear.
    effects = random.shuffled([random.integer(0, 3), random.integer(6, 13), random.integer(9, 20)])
    drops = [[effect + random.integer(-2, 2) for _ in range(SHUFFLES)] for effect in effects]
    random.require(all(len(set(row)) > 1 for row in drops), "a feature's scores never vary")
    random.require(len(set(map(sum, drops))) == len(drops), "two features tie")
    scores = [[(baseline + worse * drop) * unit for drop in row] for row in drops]
    return Given(baseline * unit, scores, higher_is_better)


def solve(g: Given, work: Work) -> None:
    baseline, k = work.let("b", g.baseline_score), work.let("K", len(g.permuted_scores[0]))
    scores = [work.let_each(f"m_{{{j},#}}", row) for j, row in enumerate(g.permuted_scores, 1)]
    means = work.steps("permuted_means", r"\bar m_#", [total(row, over="k") / k for row in scores])
    falls = g.higher_is_better != work.slip("sign-reversed")
    drops = [baseline - mean if falls else mean - baseline for mean in means]
    importances = work.steps("importances", "I_#", means if work.slip("score-not-drop") else drops)
    work.ask("importances", importances, points=3)

    features = [str(j) for j in range(1, len(means) + 1)]
    top = argmax(importances)
    work.ask("strongest", work.decide("strongest", features[top], features), points=1)

    if k.value == 1:
        return
    low = argmin(importances)
    work.decide("weakest", features[low], features)
    squares = written(
        rf"\sum_k (m_{{{low + 1},k}} - \bar m_{{{low + 1}}})^2",
        total((score - means[low]) ** 2 for score in scores[low]),
    )
    deviation = work.step("squares", "Q", squares)
    spread = work.step("spread", "s", sqrt(deviation / (k if work.slip("divided-by-k") else k - 1)))
    scaled = spread if work.slip("spread-not-error") else spread / sqrt(k)
    error = work.step("standard_error", r"\mathrm{SE}", scaled)
    work.ask("noise", error, points=3)

    limit = work.step("noise_limit", "L", 2 * error)
    work.require(abs(float(importances[low]) - float(limit)) > 1e-9, "it lies just on the limit")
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
