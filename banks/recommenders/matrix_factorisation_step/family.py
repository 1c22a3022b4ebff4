from mlgen.author import Draw, Fraction, Givens, Matrix, Work, dot

FACTORS = 2


class Given(Givens, frozen=True):
    global_mean: Fraction
    user_bias: Fraction
    item_bias: Fraction
    user_factors: list[Fraction]
    item_factors: list[Fraction]
    rating: Fraction
    learning_rate: Fraction
    penalty: Fraction

    def validate(self) -> None:
        self.need_length("user_factors", 1, 20)
        self.need_same_length("user_factors", "item_factors")
        self.need_positive("learning_rate")
        self.need_non_negative("penalty")


def draw(random: Draw) -> Given:
    low, high, best = {
        "films": ("3.1", "3.7", 5),
        "hotels": ("6.8", "7.8", 10),
        "recipes": ("4.2", "5", 7),
    }[random.story]

    def signed(most: str) -> Fraction:
        return random.sign() * random.decimal("0.2", most, "0.1")

    mean, user_bias, item_bias = random.decimal(low, high, "0.1"), signed("0.6"), signed("0.6")
    random.require(abs(user_bias) != abs(item_bias), "the two biases are equal, or cancel")
    p, q = ([signed("1.2") for _ in range(FACTORS)] for _ in range(2))
    prediction = mean + user_bias + item_bias + sum(a * b for a, b in zip(p, q, strict=True))
    random.require(1 <= prediction <= best, "the prediction is off the scale")
    ratings = [r for r in range(1, best + 1) if Fraction("0.4") <= abs(r - prediction) <= 2]
    rate, penalty = random.among("0.05", "0.1", "0.1", "0.2"), random.among("0.1", "0.2", "0.5")
    return Given(mean, user_bias, item_bias, p, q, Fraction(random.choice(ratings)), rate, penalty)


def solve(g: Given, work: Work) -> None:
    mean, rating = work.let(r"\mu", g.global_mean), work.let("r", g.rating)
    biases = [work.let("b", g.user_bias), work.let("c", g.item_bias)]
    p, q = work.let_vector("p", g.user_factors), work.let_vector("q", g.item_factors)
    rate = work.let(r"\eta", g.learning_rate)
    penalty = work.let(r"\lambda", 0 if work.slip("no-penalty") else g.penalty)

    match = work.step("dot_product", "m", dot(p, q))
    baseline = mean if work.slip("no-biases") else mean + biases[0] + biases[1]
    prediction = work.step("prediction", r"\hat r", baseline + match)
    error = work.step("error", "e", rating - prediction)
    work.ask("prediction", prediction, error, points=2)

    pull = 2 * error if work.slip("no-half") else error
    decay = 2 * penalty if work.slip("no-half") else penalty

    def descend(name: str, symbol: str, own: Matrix, other: Matrix) -> Matrix:
        gradient = work.step(f"{name}_gradient", rf"\nabla_{symbol} L", decay * own - pull * other)
        return work.step(f"new_{name}_factors", f"{symbol}'", own - rate * gradient)

    new_p = descend("user", "p", p, q)
    work.ask("user", new_p, points=2)
    new_q = descend("item", "q", q, new_p if work.slip("updated-user-factors") else p)
    work.ask("item", new_q, points=2)

    b, c = (
        work.step("new_biases", symbol, bias - rate * (decay * bias - pull))
        for symbol, bias in zip(("b'", "c'"), biases, strict=True)
    )
    work.ask("biases", b, c, points=2)

    work.step("new_error", "e'", rating - (mean + b + c + dot(new_p, new_q)))
