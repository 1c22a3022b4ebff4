from mlgen.author import (
    Count,
    Draw,
    Fraction,
    Givens,
    Num,
    Work,
    choose,
    maximum,
    minimum,
    normal_cdf,
    sqrt,
    total,
    written,
)

# Past this many discordant cases, the binomial terms are too many and too long to print.
MOST_BY_HAND = 40


class Given(Givens, frozen=True):
    only_first_correct: Count
    only_second_correct: Count
    both_correct: Count = 0
    both_wrong: Count = 0
    alpha: Fraction = Fraction("0.05")

    def validate(self) -> None:
        discordant = self.only_first_correct + self.only_second_correct
        is_filled = discordant + self.both_correct + self.both_wrong > 0
        self.need("only_first_correct", is_filled, "be above 0 if the other counts are all 0")
        self.need_probability("alpha")


def draw(random: Draw) -> Given:
    cases = random.choice((100, 200, 250) if random.story == "scans" else (200, 250, 400, 500))
    alpha, fewer = random.among("0.05", "0.01"), random.integer(2, 6)
    # Near the level's critical value. With a smaller lead, the normal table could not tell the
    # approximate p-value from the exact one.
    lead = fewer + (random.integer(4, 7) if alpha == Fraction("0.05") else random.integer(5, 10))
    first, second = random.shuffled([fewer, fewer + lead])
    wrong = random.integer(cases // 25, cases // 5)
    return Given(first, second, cases - first - second - wrong, wrong, alpha)


def solve(g: Given, work: Work) -> None:
    a, b = work.let("a", g.both_correct), work.let("b", g.only_first_correct)
    c, d = work.let("c", g.only_second_correct), work.let("d", g.both_wrong)

    cases = work.step("cases", "N", a + b + c + d)
    shares = [(a + b) / cases, (a + c) / cases]
    first, second = work.steps("accuracies", r"\text{acc}_#", shares, at="AB")
    work.ask("accuracies", first, second, points=1)

    n = work.step("discordant", "n", b + c)
    if n.value:
        gap = abs(b - c) if work.slip("no-correction") else abs(b - c) - 1
        numerator = work.step("numerator", "s", (maximum(gap, 0) if gap.value < 0 else gap) ** 2)
        divisor = cases if work.slip("all-cases") else n
        statistic = work.step("chi_squared", r"\chi^2", numerator / divisor)
        work.ask("statistic", statistic, points=2)

        z = work.step("z", "z", sqrt(statistic))
        p_value = work.step("p_value", "p", _both_tails(normal_cdf(-z), work))
        work.ask("p_value", p_value, points=2)
    else:
        work.leave_out("statistic", "no-disagreement")
        work.leave_out("p_value", "no-statistic")

    doubled = _both_tails(_binomial_tail(n, work.step("fewer", "k", minimum(b, c)), work), work)
    capped = minimum(1, doubled) if doubled.value > 1 else doubled
    exact = work.step("exact_p_value", r"p_{\text{exact}}", capped)
    work.ask("exact", exact, points=2)

    significant = work.compare("significant", exact, "<=", work.let(r"\alpha", g.alpha))
    work.ask("verdict", significant, points=1)
    work.check("accuracy_gap", r"\text{acc}_A - \text{acc}_B", (b - c) / cases, first - second)


def _both_tails(tail: Num, work: Work) -> Num:
    return work.unless_slip(2 * tail, one_tail=tail)


def _binomial_tail(n: Num, fewer: Num, work: Work) -> Num:
    k = int(fewer)
    if n.value > MOST_BY_HAND:
        from scipy.special import betainc  # slow to import, and no drawn variant needs it

        chance = float(betainc(int(n) - k, k + 1, 0.5))
        return work.step("tail", "P", written(r"\Pr(X \le k)", chance))
    with work.table("ways_table", index="j", working=False):
        heads = work.steps("heads", "j", work.let_each("#", range(k + 1), at=range(k + 1)))
        ways = work.steps("ways", "w_#", [choose(n, j) for j in heads], at=range(k + 1))
    counted = ways[-1] if work.slip("one-term") else total(ways, over="j")
    return work.step("tail", "P", counted / 2**n)
