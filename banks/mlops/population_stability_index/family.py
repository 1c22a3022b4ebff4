from mlgen.author import Draw, Fraction, Givens, Num, Plot, Work, ln, log10, total

BINS = 4
BANDS = ("stable", "watch", "act")


class Given(Givens, frozen=True):
    expected_shares: list[Fraction]
    actual_shares: list[Fraction]
    band_limits: tuple[Fraction, Fraction] = (Fraction("0.1"), Fraction("0.25"))

    def validate(self) -> None:
        self.need_length("expected_shares", 2, 50)
        self.need_same_length("expected_shares", "actual_shares")
        for field in ("expected_shares", "actual_shares"):
            shares = getattr(self, field)
            self.need(field, min(shares) > 0, "be above 0; merge an empty bin with its neighbour")
            self.need_sum_of_one(field)
        low, high = self.band_limits
        self.need("band_limits", 0 < low < high, "be above 0 and in increasing order")


def draw(random: Draw) -> Given:
    expected = [Fraction(twentieths, 20) for twentieths in random.split(20, BINS, least=3)]
    # Two bins lose this many percentage points between them, and the other two gain them.
    moved = random.integer(*random.choice([(7, 13), (14, 22), (22, 30)]))
    gains, losses = (random.split(moved, 2, least=moved // 4 + 1) for _ in range(2))
    shifts = random.shuffled([*gains, -min(losses)])
    shifts.insert(expected.index(max(expected)), -max(losses))
    actual = [share + Fraction(shift, 100) for share, shift in zip(expected, shifts, strict=True)]
    random.require(min(actual) >= Fraction("0.04"), "a bin is nearly empty")
    pairs = set(map(frozenset, zip(expected, actual, strict=True)))
    random.require(len(pairs) == BINS, "two bins contribute the same")
    random.require(abs(shifts[0] + shifts[1]) >= 2, "the merged bins hardly change")
    return Given(expected, actual)


def solve(g: Given, work: Work) -> None:
    expected, actual = (
        work.let_each("e_#", g.expected_shares),
        work.let_each("a_#", g.actual_shares),
    )
    bins = list(zip(actual, expected, strict=True))
    log = log10 if work.slip("common-log") else ln
    one_way = work.slip("one-direction")

    def term(a: Num, e: Num) -> Num:
        return (a if one_way else a - e) * log(a / e)

    with work.table("term_table"):
        differences = work.steps("differences", "d_#", [a - e for a, e in bins])
        logs = work.steps("log_ratios", "L_#", [log(a / e) for a, e in bins])
        factors = zip(actual if one_way else differences, logs, strict=True)
        terms = work.steps("terms", "T_#", [weight * ratio for weight, ratio in factors])
    work.ask("terms", terms, points=4)

    summed = total(terms, over="i")
    psi = work.step(
        "psi", r"\mathrm{PSI}", summed / len(terms) if work.slip("averaged") else summed
    )
    reached = [work.compare("limits_reached", psi, ">=", limit) for limit in g.band_limits]
    work.ask("psi", psi, work.decide("band", BANDS[sum(map(bool, reached))], BANDS), points=2)

    if len(bins) > 2:
        half = len(bins) // 2
        old = work.steps("merged_expected", "E_#", [total(expected[:half]), total(expected[half:])])
        new = work.steps("merged_actual", "A_#", [total(actual[:half]), total(actual[half:])])
        coarse = summed if work.slip("terms-merged") else total(map(term, new, old), over="j")
        merged = work.step("merged_psi", r"\mathrm{PSI}_2", coarse)
        work.require(float(merged) < 0.95 * float(psi), "merging the bins hardly matters")
        work.ask("merged", merged, points=2)
    else:
        work.leave_out("merged", "two-bins")

    work.figure("shares", lambda: _shares(g))


def _shares(g: Given) -> Plot:
    bins = range(1, len(g.expected_shares) + 1)
    return (
        Plot(x_ticks=bins[:: len(bins) // 12 + 1])
        .bars(bins, g.expected_shares, "light", "expected")
        .bars(bins, g.actual_shares, "dark", "actual")
    )
