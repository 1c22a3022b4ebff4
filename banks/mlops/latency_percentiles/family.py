import numpy as np

from mlgen.author import Draw, Fraction, Givens, Num, Plot, Work, ceil, floor, num, slots, total


class Given(Givens, frozen=True):
    latencies: list[Fraction]
    percentiles: list[Fraction]

    def validate(self) -> None:
        self.need_length("latencies", 2)
        self.need_non_negative("latencies")
        self.need_length("percentiles", 1, 10)
        in_range = all(0 < p <= 100 for p in self.percentiles)
        self.need("percentiles", in_range, "be above 0 and at most 100")


def draw(random: Draw) -> Given:
    low, high = {"fraud": (8, 16), "search": (25, 45), "speech": (50, 80)}[random.story]
    size, fastest = random.integer(18, 22), random.integer(low, high)
    slow = random.sample(range(4 * fastest, 12 * fastest), random.integer(2, 4))
    usual = [fastest + random.integer(0, fastest) for _ in range(size - len(slow))]
    # In so small a sample the 99th percentile is the slowest, so it is seldom asked for.
    percentiles = [Fraction(50), random.among(70, 75, 80), random.among(90, 90, 95, 95, 99)]
    return Given(random.shuffled(map(Fraction, usual + slow)), percentiles)


def solve(g: Given, work: Work) -> None:
    n = work.let("n", len(g.latencies))
    summed = work.step("total", "S", total(work.let_each("x_#", g.latencies), over="i"))
    mean = work.step("mean", r"\bar x", summed / n)
    work.ask("mean", mean, points=1)

    names = [f"{float(p):.12g}" for p in g.percentiles]
    whole = floor if work.slip("rounded-down") else ceil
    ranks = work.steps("ranks", "k_#", [whole(p * n / 100) for p in g.percentiles], at=names)
    work.require(len({int(k) for k in ranks}) == len(ranks), "two percentiles share a rank")
    work.ask("ranks", ranks, points=2)

    ordered = sorted(g.latencies)
    work.derive("sorted", slots(ordered), *ordered)
    by_rank = dict(enumerate(g.latencies if work.slip("not-sorted") else ordered, 1))
    picked = [work.let(f"x_{{({int(k)})}}", by_rank[int(k)]) for k in ranks]
    if work.slip("interpolated"):
        picked = [
            num(float(np.percentile(np.array(ordered, float), float(p)))) for p in g.percentiles
        ]
    values = work.steps("values", "P_#", picked, at=names)
    work.ask("values", values, points=3)

    below = len(ordered) // 2 if work.slip("half-below") else sum(mean > x for x in ordered)
    work.fact("is_skewed", below >= Fraction("0.7") * len(ordered))
    work.ask("faster", work.step("faster", "m", num(below)), points=1)

    work.figure("latencies", lambda: _latencies(ordered, mean, ranks))


def _latencies(ordered: list[Fraction], mean: Num, ranks: list[Num]) -> Plot:
    heights = [ordered[int(k) - 1] for k in ranks]
    return (
        Plot()
        .bars(range(1, len(ordered) + 1), ordered)
        .level(mean, legend="mean")
        .points(ranks, heights, legend="percentiles")
    )
