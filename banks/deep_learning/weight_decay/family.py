from mlgen.author import Draw, Fraction, Givens, PositiveCount, Work, dot, squared_norm


class Given(Givens, frozen=True):
    """`idle_steps` is the length of a run of updates in which one weight's input is 0."""

    weights: list[Fraction]
    bias: Fraction
    inputs: list[Fraction]
    target: Fraction
    decay: Fraction
    learning_rate: Fraction
    idle_steps: PositiveCount = 10

    def validate(self) -> None:
        self.need_length("weights", 1, 20)
        self.need_same_length("weights", "inputs")
        self.need_non_negative("decay")
        self.need_positive("learning_rate")
        self.need("idle_steps", self.idle_steps <= 200, "be at most 200")


def draw(random: Draw) -> Given:
    weights = [random.sign() * random.decimal("0.5", 3, "0.5") for _ in range(2)]
    inputs = [random.sign() * Fraction(n, 2) for n in random.sample(range(1, 5), 2)]
    bias = random.sign() * random.decimal("0.5", 2, "0.5")
    prediction = sum(w * x for w, x in zip(weights, inputs, strict=True)) + bias
    return Given(
        weights,
        bias,
        inputs,
        target=prediction + random.sign() * random.among("0.5", "1.5", 2),
        decay=random.among("0.1", "0.2", "0.4", "0.5"),
        learning_rate=random.among("0.1", "0.2"),
        idle_steps=random.integer(10, 30, 5),
    )


def solve(g: Given, work: Work) -> None:
    w, x = work.let_vector("w", g.weights), work.let_vector("x", g.inputs)
    b, y = work.let("b", g.bias), work.let("y", g.target)
    decay, rate = work.let(r"\lambda", g.decay), work.let(r"\eta", g.learning_rate)

    error = work.step("error", "r", dot(w, x) + b - y)
    size = squared_norm(w) + b**2 if work.slip("bias-penalised") else squared_norm(w)
    size = work.step("squared_size", "S", size)
    penalty = decay * size if work.slip("no-half") else decay * size / 2
    work.ask("objective", work.step("objective", "J", error**2 / 2 + penalty), points=2)

    pull = 2 * decay * w if work.slip("no-half") else decay * w
    slope = error * x if work.slip("penalty-left-out") else error * x + pull
    gradient = work.step("gradient", "g", slope)
    work.ask("gradient", gradient, points=2)

    updated = work.step("new_weights", "w'", w - rate * gradient)
    bias_slope = error + decay * b if work.slip("bias-penalised") else error
    work.ask("update", updated, work.step("new_bias", "b'", b - rate * bias_slope), points=3)

    strength = 2 * decay if work.slip("no-half") else decay
    shrinkage = strength if work.slip("rate-left-out") else rate * strength
    factor = work.step("factor", "c", 1 - shrinkage)
    steps = work.let("T", g.idle_steps)
    left = 1 - steps * (1 - factor) if work.slip("linear-decay") else factor**steps
    work.ask("idle", work.step("share_left", "q", left), points=2)

    work.check("shrink_first", "w'", factor * w - rate * error * x, equals=updated)
