from itertools import combinations
from string import ascii_uppercase

from mlgen.author import Draw, Fraction, Givens, Label, Num, Plot, Work, choose, total, written

# For each story: the range of the baseline, and the unit in which the effects come.
_SCALES = {"rent": (70, 120, 10), "credit": (50, 65, 1), "delivery": (35, 60, 1)}


class Given(Givens, frozen=True):
    """A coalition's key is its players' letters in order, such as "AC"; the empty one's is ""."""

    players: list[Label]
    coalition_values: dict[str, Fraction]

    def validate(self) -> None:
        self.need_length("players", 2, 5)
        letters = set(self.players) & set(ascii_uppercase)
        self.need("players", len(letters) == len(self.players), "be different capital letters")
        keys = coalitions(self.players)
        listing = ", ".join(f'"{key}"' for key in keys)
        is_whole = set(self.coalition_values) == set(keys)
        self.need("coalition_values", is_whole, f"have just the keys {listing}")


def coalitions(players: list[str]) -> list[str]:
    sizes = range(len(players) + 1)
    return ["".join(members) for size in sizes for members in combinations(players, size)]


def draw(random: Draw) -> Given:
    low, high, unit = _SCALES[random.story]
    effects = {"": random.integer(low, high)}
    effects |= {player: random.choice((-1, 1, 1)) * random.integer(2, 9) for player in "ABC"}
    effects |= {pair: random.integer(-4, 4) for pair in ("AB", "AC", "BC")}
    # Equal weights go wrong only through the three-way effect. Its third is whole.
    effects["ABC"] = random.choice((-6, -3, 3, 6))
    values = {
        key: Fraction(unit * sum(effects[part] for part in coalitions(list(key))))
        for key in effects
    }
    random.require(values["ABC"] != values[""], "the prediction is the baseline")
    random.require(min(values.values()) > 0, "a prediction is not positive")
    return Given(list("ABC"), values)


def solve(g: Given, work: Work) -> None:
    def value(members: str) -> Num:
        key = "".join(player for player in g.players if player in members)
        return work.let(f"v({_tex(key)})", g.coalition_values[key])

    def contributions(name: str, player: str) -> dict[str, Num]:
        keys = coalitions([other for other in g.players if other != player])
        gains = [
            value(key + player) - value("" if work.slip("from-baseline") else key) for key in keys
        ]
        steps = work.steps(name, rf"\Delta_{player}(#)", gains, at=[_tex(key) for key in keys])
        return dict(zip(keys, steps, strict=True))

    def shapley(player: str, gains: dict[str, Num]) -> Num:
        mean = total(weights[len(key)] * gain for key, gain in gains.items())
        if work.slip("equal-weights"):
            mean = total(gains.values()) / len(gains)
        formula = rf"\sum_S w_{{\lvert S \rvert}} \Delta_{player}(S)"
        return work.step("shapley_values", r"\phi_#", written(formula, mean), at=player)

    first, *others = g.players
    first_gains = contributions("first_contributions", first)
    work.ask("contributions", list(first_gains.values()), points=2)

    n = len(g.players)
    shares = [1 / (n * choose(n - 1, size)) for size in range(n)]
    weights = work.steps("weights_by_size", "w_#", shares, at=range(n), fraction=True)
    first_value = shapley(first, first_gains)
    work.ask("first", first_value, points=2)

    other_gains = [contributions("other_contributions", player) for player in others]
    other_values = list(map(shapley, others, other_gains))
    values = [first_value, *other_values]
    work.require(all(each.value for each in values), "a feature's effects cancel")
    work.ask("others", other_values, points=3)

    everyone = value("".join(g.players))
    gap = work.step("total", "T", everyone if work.slip("no-baseline") else everyone - value(""))
    work.ask("total", gap, points=1)
    work.check("sum_of_values", "T", total(values), equals=gap)
    work.figure("bars", lambda: _bars(g.players, values))


def _bars(players: list[str], values: list[Num]) -> Plot:
    places = range(len(players))
    return Plot(x_ticks=places, x_tick_labels=players).bars(places, values).level(0, "solid")


def _tex(key: str) -> str:
    return key or r"\emptyset"
