from mlgen.author import Draw, Fraction, Givens, Work, maximum, minimum, sqrt, total

# For each story: the feature's unit, and ranges for its mean (in units), the weight and the bias.
SCALES = {
    "flats": (5, (13, 19), (120, 300, 10), (900, 1500, 50)),
    "deliveries": (1, (9, 15), (5, 12, 1), (40, 60, 1)),
    "batteries": (20, (12, 22), (-5, -2, 1), (70, 80, 1)),
}


class Given(Givens, frozen=True):
    """The model is weight * z + bias, where z is the standardised feature."""

    training_values: list[Fraction]
    test_value: Fraction
    weight: Fraction = Fraction(1)
    bias: Fraction = Fraction(0)

    def validate(self) -> None:
        self.need_length("training_values", 2, 100)
        self.need("training_values", len(set(self.training_values)) > 1, "not all be equal")


def draw(random: Draw) -> Given:
    unit, centres, weights, biases = SCALES[random.story]
    deviations = random.sample(range(-6, 7), 4)
    deviations.append(-sum(deviations))
    random.require(abs(deviations[-1]) <= 7, "one value is far from the rest")
    low, high = min(deviations), max(deviations)
    # Beyond the training range, where clipping or a leak would change the min-max value.
    outside = [each for each in (low - 2, low - 1, high + 1, high + 2, high + 3) if each > -9]
    test = random.choice(outside)
    centre = random.decimal(*centres)
    values = [unit * (centre + each) for each in random.shuffled(deviations)]
    return Given(values, unit * (centre + test), random.decimal(*weights), random.decimal(*biases))


def solve(g: Given, work: Work) -> None:
    training, x = work.let_each("x_#", g.training_values), work.let("x", g.test_value)
    values = [*training, x] if work.slip("test-leaked") else training
    n = work.let("n", len(values))
    mean = work.step("mean", r"\mu", total(values, over="i") / n)
    squares = total(((each - mean) ** 2 for each in values), over="i")
    divisor = n - 1 if work.slip("sample-deviation") else n
    variance = work.step("variance", r"\sigma^2", squares / divisor)
    spread = work.step("spread", r"\sigma", sqrt(variance))
    work.ask("statistics", mean, spread, points=2)

    z = work.step("z", "z", (x - mean) / (variance if work.slip("by-variance") else spread))
    work.ask("standardised", z, points=1)

    low = work.step("lowest", r"x_{\min}", minimum(*training))
    high = work.step("highest", r"x_{\max}", maximum(*training))
    scaled = (x - low) / (high if work.slip("by-maximum") else high - low)
    clipped = minimum(1, maximum(0, scaled)) if work.slip("clipped") else scaled
    work.ask("min_max", work.step("min_max", "m", clipped), points=2)

    w, b = work.let("w", g.weight), work.let("b", g.bias)
    slope = work.step("raw_weight", "w'", w * spread if work.slip("times-spread") else w / spread)
    intercept = work.step("raw_bias", "b'", b if work.slip("bias-kept") else b - slope * mean)
    work.ask("raw_model", slope, intercept, points=3)

    prediction = work.step("prediction", r"\hat y", w * z + b)
    work.check("same_prediction", r"\hat y", slope * x + intercept, equals=prediction)
