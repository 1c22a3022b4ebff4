from math import prod
from string import ascii_uppercase

from mlgen.author import (
    Count,
    Draw,
    Fraction,
    Givens,
    Num,
    Work,
    exp,
    normal_cdf,
    normal_density,
    sqrt,
    total,
)

ARMS = ascii_uppercase
# For each story: the shares that arm A may be meant to get, and the range of the total.
SETTINGS = {
    "website": (("0.5", "0.5", "0.6"), (10_000, 60_000, 1000)),
    "rollout": (("0.75", "0.8", "0.9"), (20_000, 90_000, 1000)),
    "coupons": (("0.2", "0.25", "0.3", "0.4"), (4000, 16_000, 200)),
}


class Given(Givens, frozen=True):
    observed: list[Count]
    intended_shares: list[Fraction]
    alpha: Fraction = Fraction("0.01")

    def validate(self) -> None:
        self.need_length("observed", 2, len(ARMS))
        self.need_same_length("observed", "intended_shares")
        self.need("observed", sum(self.observed) > 0, "hold a count above 0")
        self.need_probability("intended_shares", "alpha")
        whole = sum(self.intended_shares) == 1
        self.need("intended_shares", whole, 'add up to 1; write a third as "1/3"')


def draw(random: Draw) -> Given:
    shares, totals = SETTINGS[random.story]
    share, users = random.among(*shares), random.integer(*totals)
    # Beyond z = 3, the four-place table leaves too few figures of the p-value.
    z = random.decimal(*random.choice((("1.2", "2.5"), ("2.6", "2.95"))), "0.01")
    gap = random.sign() * round(float(z) * float(users * share * (1 - share)) ** 0.5)
    first = int(users * share) + gap
    return Given([first, users - first], [share, 1 - share], random.among("0.01", "0.01", "0.02"))


def solve(g: Given, work: Work) -> None:
    observed = work.let_each("O_#", g.observed, at=ARMS)
    shares = work.let_each("s_#", g.intended_shares, at=ARMS)

    users = work.step("users", "N", total(observed, over="i"))
    is_even = len(set(g.intended_shares)) > 1 and work.slip("even-split")
    due = [users / len(shares) if is_even else share * users for share in shares]
    expected = work.steps("expected", "E_#", due, at=ARMS)
    work.ask("expected", expected, points=1)

    pairs = zip(observed, expected, strict=True)
    terms = work.steps("terms", "t_#", [(o - e) ** 2 / e for o, e in pairs], at=ARMS)
    summed = terms[0] if work.slip("one-arm") else total(terms, over="i")
    statistic = work.step("chi_squared", r"\chi^2", summed)
    work.ask("statistic", statistic, points=2)

    p_value = work.step("p_value", "p", _upper_tail(statistic, len(shares) - 1, work))
    work.ask("p_value", p_value, points=2)

    mismatch = work.compare("mismatch", p_value, "<", work.let(r"\alpha", g.alpha))
    work.ask("verdict", mismatch, points=1)

    work.step("observed_share", r"\hat s_A", observed[0] / users)
    if len(shares) == 2:
        binomial = (observed[0] - expected[0]) ** 2 / (users * shares[0] * shares[1])
        work.check("from_binomial", "z^2", binomial, equals=statistic)


def _upper_tail(statistic: Num, freedom: int, work: Work) -> Num:
    """The chi-squared tail in closed form: each two further degrees of freedom add a term."""
    if freedom % 2 == 0:
        tail = exp(-statistic / 2)
        return tail * (1 + _series(statistic, range(2, freedom, 2))) if freedom > 2 else tail
    z = work.step("z", "z", sqrt(statistic))
    tail = 2 * normal_cdf(-z)
    if freedom == 1:
        return work.unless_slip(tail, one_tail=normal_cdf(-z))
    further = 2 * z * normal_density(z)
    if freedom > 3:
        further = further * (1 + _series(statistic, range(3, freedom, 2)))
    return tail + further


def _series(x: Num, factors: range) -> Num:
    """Such as x/2 + x^2/(2 * 4), for the factors 2 and 4."""
    return total((x**j if j > 1 else x) / prod(factors[:j]) for j in range(1, len(factors) + 1))
