from functools import partial
from statistics import NormalDist

import numpy as np

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Num,
    Plot,
    Work,
    argmax,
    average,
    ln,
    normal_density,
    num,
    sigmoid,
    sqrt,
    total,
    weighted_sum,
    written,
)

POINTS = 4


class Given(Givens, frozen=True):
    data: list[Fraction]
    means: list[Fraction]
    variances: list[Fraction]
    weights: list[Fraction]

    def validate(self) -> None:
        self.need_length("data", 2)
        self.need_length("means", 2, 5)
        self.need_same_length("means", "variances", "weights")
        self.need_positive("variances")
        self.need_probability("weights")
        self.need_sum_of_one("weights")
        # For each component, its squared distance from each point, in standard deviations.
        pairs = zip(self.means, self.variances, strict=True)
        squares = np.array([[float((x - mean) ** 2 / v) for x in self.data] for mean, v in pairs])
        nearest = squares.min(axis=0)
        self.need(
            "means",
            (squares - nearest).min(axis=1).max() < 20,
            "all lie near the data for these variances, or a component is left with no points",
        )
        has_density = len(self.means) == 2 or nearest.max() < 900
        self.need("data", has_density, "each lie within 30 standard deviations of a mean")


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
    is_pair = len(g.means) == 2
    r, *others = [_by_log_odds(g, work, x)] if is_pair else _by_densities(g, work, x)
    work.ask("responsibilities", r, points=4)

    first_count = work.step("first_effective_count", "N_1", total(r, over="i"))
    weight = work.step("first_weight", r"w_1^{\text{new}}", first_count / n)
    work.ask("weight", weight, points=1)

    if is_pair:
        others = [[1 - ri for ri in r]]
        counts = [first_count, work.step("second_effective_count", "N_2", n - first_count)]
    else:
        totals = [total(each, over="i") for each in others]
        later = range(2, len(g.means) + 1)
        counts = [first_count, *work.steps("other_effective_counts", "N_#", totals, at=later)]
    weighted = [weighted_sum(each, x, over="i") for each in (r, *others)]
    sums = work.steps("weighted_sums", "S_#", weighted)
    counts = work.unless_slip(counts, divided_by_n=[n] * len(counts))
    means = work.steps(
        "new_means", r"\mu_#^{\text{new}}", [s / c for s, c in zip(sums, counts, strict=True)]
    )
    work.ask("means", means, points=3)

    centres = work.steps("kmeans_means", "m_#", _kmeans_means(g))
    gaps = [abs(float(soft) - float(hard)) for soft, hard in zip(means, centres, strict=True)]
    work.require(min(gaps) > 0.15, "a k-means mean would pass for that of EM")
    work.ask("kmeans", centres, points=1)

    weights = [weight, 1 - weight] if is_pair else [count / n for count in counts]
    mixture_mean = weighted_sum(weights, means)
    work.check("mixture_mean", r"\bar x", mixture_mean, equals=total(x) / n)
    work.figure("components", lambda: _components(g, means))


def _by_log_odds(g: Given, work: Work, x: list[Num]) -> list[Num]:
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


def _by_densities(g: Given, work: Work, x: list[Num]) -> list[list[Num]]:
    """For each of three or more components, its responsibility for each point."""
    weights = work.unless_slip(
        work.let_each("w_#", g.weights), weights_ignored=[num(1)] * len(g.means)
    )
    variances = work.let_each("v_#", g.variances)
    spreads = work.unless_slip(list(map(sqrt, variances)), variance_as_deviation=variances)
    components = zip(weights, work.let_each(r"\mu_#", g.means), spreads, strict=True)
    with work.table("density_table", working=False):
        columns = []
        for k, (w, mean, spread) in enumerate(components, 1):
            heights = [w * normal_density((xi - mean) / spread) / spread for xi in x]
            named = [written(f"w_{k} f_{k}(x_i)", each) for each in heights]
            columns.append(work.steps(f"densities_{k}", f"p_{{#{k}}}", named))
    rows = list(zip(*columns, strict=True))
    if work.slip("hard-assignment"):
        rows = [tuple(num(int(k == argmax(row))) for k in range(len(row))) for row in rows]
    with work.table("share_table", working=False):
        sums = work.steps("density_sums", "t_#", [total(row, over="k") for row in rows])
        shares = [[p / t for p in row] for row, t in zip(rows, sums, strict=True)]
        first, *others = zip(*shares, strict=True)
        return [
            work.steps("first_responsibilities", "r_#", first),
            *(work.steps(f"shares_{k}", f"r_{{#{k}}}", each) for k, each in enumerate(others, 2)),
        ]


def _kmeans_means(g: Given) -> list[Num]:
    clusters: list[list[Fraction]] = [[] for _ in g.means]
    for x in g.data:
        gaps = [abs(x - mean) for mean in g.means]
        clusters[gaps.index(min(gaps))].append(x)
    return [
        average(cluster) if cluster else num(old)
        for cluster, old in zip(clusters, g.means, strict=True)
    ]


def _components(g: Given, new_means: list[Num]) -> Plot:
    reach = 3 * float(max(g.variances)) ** 0.5
    start, end = min(g.means) - reach, max(g.means) + reach

    def weighted_density(k: int, x: float) -> float:
        return g.weights[k] * NormalDist(float(g.means[k]), float(g.variances[k]) ** 0.5).pdf(x)

    plot = Plot()
    for k in range(len(g.means)):
        legend = {0: "first", 1: "second"}.get(k, "")
        plot.curve(partial(weighted_density, k), start, end, "dashed" if k else "solid", legend)
    plot.points(g.data, [0] * len(g.data), "dot", "data")
    for k, mean in enumerate(new_means):
        plot.upright(mean, "dotted", "" if k else "new")
    return plot
