from mlgen.author import Count, Draw, Fraction, Givens, Work, num


class Given(Givens, frozen=True):
    both_positive: Count
    only_first_positive: Count
    only_second_positive: Count
    both_negative: Count

    def validate(self) -> None:
        mixed = self.only_first_positive + self.only_second_positive > 0
        self.need(
            "both_negative" if self.both_positive else "both_positive",
            mixed or min(self.both_positive, self.both_negative) > 0,
            "be above 0 when the raters never disagree, or kappa is 0/0",
        )


def draw(random: Draw) -> Given:
    items = random.choice((50, 100, 200))
    disagreements = random.integer(items // 12, items * 2 // 5)
    first, second = random.split(disagreements, 2, least=2)
    agreements = items - disagreements
    positive = random.integer(agreements // 6, agreements * 2 // 5)
    return Given(positive, first, second, agreements - positive)


def solve(g: Given, work: Work) -> None:
    a, b = work.let("a", g.both_positive), work.let("b", g.only_first_positive)
    c, d = work.let("c", g.only_second_positive), work.let("d", g.both_negative)

    n = work.step("items", "n", a + b + c + d)
    agreed = a if work.slip("positives-only") else a + d
    observed = work.step("observed_agreement", "p_o", agreed / n)
    work.ask("observed", observed, points=1)

    first, second = work.steps("positive_rates", "p_#", [(a + b) / n, (a + c) / n])
    both_yes = work.step("chance_positive", "p_+", first * second)
    both_no = work.step("chance_negative", "p_-", (1 - first) * (1 - second))
    by_chance = both_yes if work.slip("one-chance-term") else both_yes + both_no
    if work.slip("assumed-half"):
        by_chance = num(Fraction(1, 2))
    chance = work.step("chance_agreement", "p_e", by_chance)
    work.ask("chance", chance, points=3)

    room = chance if work.slip("divided-by-chance") else 1 - chance
    kappa = work.step("kappa", r"\kappa", (observed - chance) / room)
    work.require(kappa.value > Fraction(1, 20), "the raters do no better than chance")
    work.ask("kappa", kappa, points=2)

    work.check("from_disagreements", r"\kappa", 1 - (b + c) / (n * (1 - chance)), equals=kappa)
