from statistics import NormalDist

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Num,
    Plot,
    Work,
    average,
    ln,
    num,
    sigmoid,
    total,
    weighted_sum,
)

POINTS = 4


class Given(Givens, frozen=True):
    data: list[Fraction]
    means: list[Fraction]
    variances: list[Fraction]
    weights: list[Fraction]

    def validate(self) -> None:
        self.need_length("data", 2)
        for field in ("means", "variances", "weights"):
            self.need_length(field, 2, 2)
        self.need_positive("variances")
        self.need_probability("weights")
        self.need_sum_of_one("weights")
        (first, second), (v1, v2) = self.means, self.variances
        leads = [(x - second) ** 2 / v2 - (x - first) ** 2 / v1 for x in self.data]
        self.need(
            "means",
            max(leads) > -20 and min(leads) < 20,
            "both lie near the data for these variances, or one component is left with no points",
        )


def draw(random: Draw) -> Given:
    low = random.integer(
        *{"calls": (9, 11), "seedlings": (9, 14), "parcels": (9, 12)}[random.story]
    )
    high = low + random.integer(3, 6)
    # The components overlap, so that the points are visibly shared.
    variance = random.among(*{3: (2, 4, 5), 4: (4, 5, 8), 5: (5, 8, 10), 6: (8, 10)}[high - low])
    weight = random.among("0.2", "0.25", "0.3", "0.4", "0.6", "0.7", "0.75", "0.8")
    # Two points on each side of the midpoint, and none on it.
    data = random.sample(range(low - 2, (low + high + 1) // 2), POINTS // 2)
    data += random.sample(range((low + high) // 2 + 1, high + 3), POINTS // 2)
    means = [Fraction(low), Fraction(high)]
    return Given(sorted(map(Fraction, data)), means, [variance] * 2, [weight, 1 - weight])


def solve(g: Given, work: Work) -> None:
    x, n = work.let_each("x_#", g.data), work.let("n", len(g.data))
    r = _responsibilities(g, work, x)
    work.ask("responsibilities", r, points=4)

    first_count = work.step("first_effective_count", "N_1", total(r, over="i"))
    weight = work.step("first_weight", r"w_1^{\text{new}}", first_count / n)
    work.ask("weight", weight, points=1)

    second_count = work.step("second_effective_count", "N_2", n - first_count)
    sums = [
        work.step("weighted_sums", "S_1", weighted_sum(r, x, over="i")),
        work.step("weighted_sums", "S_2", weighted_sum([1 - ri for ri in r], x, over="i")),
    ]
    counts = work.unless_slip([first_count, second_count], divided_by_n=[n, n])
    means = work.steps(
        "new_means", r"\mu_#^{\text{new}}", [s / c for s, c in zip(sums, counts, strict=True)]
    )
    work.ask("means", means, points=3)

    centres = work.steps("kmeans_means", "m_#", _kmeans_means(g))
    gaps = [abs(float(soft) - float(hard)) for soft, hard in zip(means, centres, strict=True)]
    work.require(min(gaps) > 0.15, "a k-means mean would pass for that of EM")
    work.ask("kmeans", centres, points=1)

    mixture_mean = weight * means[0] + (1 - weight) * means[1]
    work.check("mixture_mean", r"\bar x", mixture_mean, equals=total(x) / n)
    work.figure("components", lambda: _components(g, means))


def _responsibilities(g: Given, work: Work, x: list[Num]) -> list[Num]:
    mu1, mu2 = work.let(r"\mu_1", g.means[0]), work.let(r"\mu_2", g.means[1])
    v1, v2 = work.let("v_1", g.variances[0]), work.let("v_2", g.variances[1])
    odds = ln(work.let("w_1", g.weights[0]) / work.let("w_2", g.weights[1]))
    if work.slip("weights-ignored"):
        odds = num(0)
    if work.slip("variance-as-deviation"):
        v1, v2 = v1**2, v2**2
    offset = work.step("offset", "b", odds if v1.value == v2.value else odds + ln(v2 / v1) / 2)
    with work.table("e_step"):
        log_odds = work.steps(
            "log_odds",
            "a_#",
            [offset - (xi - mu1) ** 2 / (2 * v1) + (xi - mu2) ** 2 / (2 * v2) for xi in x],
        )
        hard = work.slip("hard-assignment")
        shares = [Fraction(a.value >= 0) if hard else sigmoid(a) for a in log_odds]
        return work.steps("first_responsibilities", "r_#", shares)


def _kmeans_means(g: Given) -> list[Num]:
    first, second = g.means
    clusters: list[list[Fraction]] = [[], []]
    for x in g.data:
        clusters[abs(x - second) < abs(x - first)].append(x)
    return [
        average(cluster) if cluster else num(old)
        for cluster, old in zip(clusters, g.means, strict=True)
    ]


def _components(g: Given, new_means: list[Num]) -> Plot:
    first, second = (
        NormalDist(float(mean), float(variance) ** 0.5)
        for mean, variance in zip(g.means, g.variances, strict=True)
    )
    reach = 3 * max(first.stdev, second.stdev)
    start, end = min(g.means) - reach, max(g.means) + reach
    return (
        Plot()
        .curve(lambda x: g.weights[0] * first.pdf(x), start, end, "solid", "first")
        .curve(lambda x: g.weights[1] * second.pdf(x), start, end, "dashed", "second")
        .points(g.data, [0] * len(g.data), "dot", "data")
        .upright(new_means[0], "dotted", "new")
        .upright(new_means[1], "dotted")
    )
