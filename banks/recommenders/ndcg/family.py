from mlgen.author import (
    Count,
    Draw,
    Givens,
    Num,
    Plot,
    PositiveCount,
    Work,
    ln,
    log2,
    num,
    slots,
    total,
)

CUTOFF = 5


class Given(Givens, frozen=True):
    """Relevant items missing from the list have the grades `unlisted_relevance`, or else 1."""

    ranked_relevance: list[Count]
    total_relevant: PositiveCount
    k: PositiveCount
    unlisted_relevance: list[PositiveCount] = []

    @property
    def unlisted(self) -> int:
        return self.total_relevant - sum(grade > 0 for grade in self.ranked_relevance)

    def validate(self) -> None:
        self.need_length("ranked_relevance", 1, 100)
        self.need_between("k", 1, 100)
        self.need("total_relevant", self.unlisted >= 0, "count every listed grade above 0")
        self.need(
            "unlisted_relevance",
            len(self.unlisted_relevance) in (0, self.unlisted),
            f"grade each relevant item not in the list ({self.unlisted}), or be left out",
        )


def draw(random: Draw) -> Given:
    hits = random.integer(2, 4)
    top = random.shuffled([random.integer(1, 3) for _ in range(hits)] + [0] * (CUTOFF - hits))
    rest = random.shuffled([random.integer(1, 3), 0])
    # With more relevant items than places, precision and recall differ.
    unlisted = [random.integer(1, 3) for _ in range(CUTOFF - hits + random.integer(0, 3))]
    return Given(top + rest, hits + 1 + len(unlisted), CUTOFF, sorted(unlisted, reverse=True))


def solve(g: Given, work: Work) -> None:
    log = ln if work.slip("natural-log") else log2
    # Places past the end of the list hold nothing relevant.
    ranked = g.ranked_relevance + [0] * g.k
    with work.table("gain_table"):
        ranks = work.steps("ranks", "i", range(1, g.k + 1))
        grades = work.steps("grades", "g_#", ranked[: g.k])
        discounts = work.steps("discounts", "d_#", [1 / log(i + 1) for i in ranks])
        gains = [grade * discount for grade, discount in zip(grades, discounts, strict=True)]
        gains = work.steps("gains", "t_#", gains)
    dcg = work.step("dcg", r"\mathrm{DCG}", total(gains, over="i"))
    work.ask("dcg", dcg, points=2)

    missing = g.unlisted_relevance or [1] * min(g.unlisted, g.k)
    pool = ranked + ([] if work.slip("ideal-from-list") else missing)
    best = work.let_each("g^*_#", sorted(pool, reverse=True)[: g.k])
    work.derive("ideal_order", f"g^* = ({slots(best)})", *best)
    ideal_gains = [grade * discount for grade, discount in zip(best, discounts, strict=True)]
    ideal = work.step("ideal_dcg", r"\mathrm{IDCG}", total(ideal_gains, over="i"))
    work.ask("ideal", ideal, points=2)

    ndcg = work.step("ndcg", r"\mathrm{NDCG}", dcg / ideal)
    work.figure("comparison", lambda: _bars(ranks, gains, ideal_gains))
    work.ask("ndcg", ndcg, points=1)

    listed = g.total_relevant - g.unlisted
    counted = listed if work.slip("past-the-cutoff") else sum(each.value > 0 for each in grades)
    hits = work.step("hits", "h", num(counted))
    precision = work.step("precision_at_k", "P", hits / work.let("k", g.k))
    relevant = work.let("n", listed if work.slip("recall-from-list") else g.total_relevant)
    work.ask(
        "precision_recall", precision, work.step("recall_at_k", "R", hits / relevant), points=2
    )


def _bars(ranks: list[Num], gains: list[Num], ideal: list[Num]) -> Plot:
    plot = Plot(x_ticks=ranks[:: 1 + len(ranks) // 15])
    return plot.bars(ranks, gains, "dark", "actual").bars(ranks, ideal, "white", "ideal")
