from mlgen.author import Draw, Fraction, Givens, PositiveCount, Work, ceil, floor, sqrt, total


class Given(Givens, frozen=True):
    """`wanted_share` is the share that augmentation must give the rarest class."""

    class_counts: list[PositiveCount]
    batch_size: PositiveCount
    wanted_share: Fraction

    def validate(self) -> None:
        self.need_length("class_counts", 2, 20)
        self.need_probability("wanted_share")


def draw(random: Draw) -> Given:
    middle, rare = random.integer(300, 900, 50), random.integer(40, 150, 10)
    return Given(
        class_counts=[random.integer(1500, 4000, 100), *random.shuffled([middle, rare])],
        batch_size=random.choice((32, 64, 128, 256)),
        wanted_share=random.among("0.15", "0.2", "0.25", "0.3"),
    )


def solve(g: Given, work: Work) -> None:
    counts, classes = work.let_each("n_#", g.class_counts), work.let("K", len(g.class_counts))
    rarest = g.class_counts.index(min(g.class_counts))
    rare, common = counts[rarest], counts[g.class_counts.index(max(g.class_counts))]

    size = work.step("size", "N", total(counts, over="k"))
    grown, shrunk = classes * common - size, size - classes * rare
    if work.slip("two-classes-only"):
        grown = shrunk = common - rare
    if work.slip("new-sizes"):
        grown, shrunk = classes * common, classes * rare
    added, dropped = work.step("added", "N_+", grown), work.step("dropped", "N_-", shrunk)
    work.ask("counts", added, dropped, points=2)

    summed = total(1 / n for n in counts) if work.slip("normalised-over-classes") else classes
    chance = work.step(
        "pick_chance", "p", 1 / rare if work.slip("not-normalised") else 1 / (summed * rare)
    )
    work.ask("sampler", chance, work.step("repeats", "r", size * chance), points=2)

    per_example = work.slip("class-size-forgotten")
    masses = work.steps("masses", "W_#", [1 / sqrt(n) if per_example else sqrt(n) for n in counts])
    in_batch = work.let("B", g.batch_size) * masses[rarest] / total(masses, over="k")
    work.ask("batch", work.step("in_batch", "E", in_batch), points=2)

    share = work.let("s", g.wanted_share)
    needed = share * size if work.slip("total-not-grown") else share * (size - rare) / (1 - share)
    ratio = work.step("needed", "T", needed) / rare
    factor = work.step("factor", "m", floor(ratio) if work.slip("rounded-down") else ceil(ratio))
    work.ask("augmentation", factor, points=2)
    work.step("share_reached", "s'", factor * rare / (size - rare + factor * rare))
