from typing import Literal

from mlgen.author import Draw, Fraction, Givens, Num, Work, exp, ln, log2, log10, total

_LOGARITHMS = {"2": log2, "e": ln, "10": log10}


class Given(Givens, frozen=True):
    truth: list[Fraction]
    model: list[Fraction]
    unit: Literal["bits", "nats"] = "bits"

    def validate(self) -> None:
        self.need_length("truth", 2, 30)
        self.need_same_length("truth", "model")
        self.need_non_negative("truth", "model")
        self.need_sum_of_one("truth", "model")


def draw(random: Draw) -> Given:
    # The two directions differ visibly only where one distribution is much the more lopsided.
    rare, middle = random.integer(1, 2), random.integer(2, 8)
    lopsided, even = random.shuffled([rare, middle, 20 - rare - middle]), random.split(20, 3, 3)
    truth, model = ([Fraction(n, 20) for n in each] for each in random.shuffled([lopsided, even]))
    return Given(truth, model, "bits" if random.chance(0.5) else "nats")


def solve(g: Given, work: Work) -> None:
    p, q = work.let_each("p_#", g.truth), work.let_each("q_#", g.model)
    base, other = ("2", "e") if g.unit == "bits" else ("e", "2")
    base = work.unless_slip(base, other_unit=other, base_ten="10")
    log = _LOGARITHMS[base]

    def mean(weights: list[Num], values: dict[int, Num]) -> Num:
        """An outcome of probability 0 adds nothing."""
        terms = (weight * values[i] for i, weight in enumerate(weights) if weight.value)
        return total(terms, over="i")

    def surprises(name: str, symbol: str, shares: list[Num]) -> dict[int, Num]:
        possible = ((i, each) for i, each in enumerate(shares) if each.value)
        return {i: work.step(name, symbol, -log(each), at=i + 1) for i, each in possible}

    own = surprises("true_surprises", "a_#", p)
    entropy = work.step("entropy", "H(p)", mean(p, own))
    work.ask("entropy", entropy, points=2)

    covers = all(q[i].value for i in own)
    is_covered = all(i in own for i, each in enumerate(q) if each.value)
    modelled = surprises("model_surprises", "b_#", q) if covers or is_covered else {}
    if covers:
        crossed = mean(q, own) if work.slip("roles-swapped") else mean(p, modelled)
        cross = work.step("cross_entropy", "H(p, q)", crossed)
        work.ask("cross_entropy", cross, points=2)

        gap = entropy - cross if work.slip("ratio-upside-down") else cross - entropy
        forward = work.step("divergence", r"D(p \parallel q)", gap)
        work.require(forward.value > 0.1, "the model is too close to the truth")
        work.ask("divergence", forward, points=1)
    else:
        work.leave_out("cross_entropy", "infinite")
        work.leave_out("divergence", "infinite")

    if is_covered:
        flipped = work.slip("ratio-upside-down")
        back = mean(q, {i: b - own[i] if flipped else own[i] - b for i, b in modelled.items()})
        symmetric = covers and work.slip("symmetric")
        reverse = work.step("reverse", r"D(q \parallel p)", forward if symmetric else back)
        differs = covers and abs(float(forward - reverse)) > 0.03
        work.require(differs, "the two directions nearly agree")
        work.ask("reverse", reverse, points=2)
    else:
        work.leave_out("reverse", "infinite")

    if covers:
        power = entropy if work.slip("perplexity-of-truth") else cross
        base = work.unless_slip(base, mixed_bases=other)
        raised = exp(power) if base == "e" else int(base) ** power
        perplexity = work.step("perplexity", r"\mathit{PP}", raised)
        work.ask("perplexity", perplexity, points=1)
        direct = mean(p, {i: log(p[i] / q[i]) for i in own})
        work.check("directly", r"D(p \parallel q)", direct, equals=forward)
    else:
        work.leave_out("perplexity", "infinite")
