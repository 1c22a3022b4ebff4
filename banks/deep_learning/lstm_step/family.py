from mlgen.author import Draw, Fraction, Givens, PositiveCount, Work, ln, sigmoid, tanh

UNITS = "fiog"


class Given(Givens, frozen=True):
    """Each list is in the order forget gate, input gate, output gate, candidate."""

    input: Fraction
    hidden_state: Fraction
    cell_state: Fraction
    input_weights: list[Fraction]
    recurrent_weights: list[Fraction]
    biases: list[Fraction]
    horizon: PositiveCount = 5
    wanted_forget_gate: Fraction = Fraction("0.95")

    def validate(self) -> None:
        for field in ("input_weights", "recurrent_weights", "biases"):
            self.need_length(field, 4, 4)
        self.need_between("horizon", 1, 1000)
        self.need_probability("wanted_forget_gate")
        rows = zip(self.input_weights, self.recurrent_weights, self.biases, strict=True)
        sums = [w * self.input + u * self.hidden_state + b for w, u, b in rows]
        moderate = max(map(abs, sums)) <= 20
        self.need("input", moderate, "keep each weighted sum, with its bias, from -20 to 20")
        retained = float(sigmoid(sums[0])) ** self.horizon
        self.need("horizon", retained > 1e-300, "be shorter: the memory left is too small to print")


def draw(random: Draw) -> Given:
    def weights() -> list[Fraction]:
        return [random.sign() * random.decimal("0.2", 1, "0.2") for _ in UNITS]

    # The hidden state is a share of tanh(c), so it has the cell's sign and is smaller.
    sign = random.sign()
    biases = [random.among("0.5", 1, "1.5"), *(random.decimal("-0.5", "0.5", "0.1") for _ in "iog")]
    return Given(
        input=random.sign() * random.among("0.5", 1, "1.5"),
        hidden_state=sign * random.among("0.2", "0.4", "0.5"),
        cell_state=sign * random.decimal("0.8", 2, "0.1"),
        input_weights=weights(),
        recurrent_weights=weights(),
        biases=biases,
        horizon=random.integer(4, 10),
        wanted_forget_gate=random.among("0.95", "0.96", "0.98", "0.99"),
    )


def solve(g: Given, work: Work) -> None:
    x, h = work.let("x_t", g.input), work.let("h_{t-1}", g.hidden_state)
    old = work.let("c_{t-1}", g.cell_state)
    w, u = (
        work.let_each("w_#", g.input_weights, UNITS),
        work.let_each("u_#", g.recurrent_weights, UNITS),
    )
    b = work.let_each("b_#", g.biases, UNITS)

    fed_back = old if work.slip("cell-fed-to-gates") else h
    a = work.steps("sums", "a_#", [w[k] * x + u[k] * fed_back + b[k] for k in range(4)], at=UNITS)
    work.require(len({each.value for each in a} - {0}) == 4, "a sum is 0, or two are equal")
    opened = [sigmoid(each) for each in a[:3]]
    f, i, o = work.steps("gates", "#", opened, at=UNITS)
    squash = sigmoid if work.slip("sigmoid-candidate") else tanh
    candidate = work.step("candidate", "g", squash(a[3]))
    work.ask("gates", f, i, o, candidate, points=3)

    keep = 1 - f if work.slip("forget-reversed") else f
    admit = 1 - f if work.slip("coupled-gates") else i
    cell = work.step("cell", "c_t", keep * old + admit * candidate)
    work.require(abs(float(cell)) > 0.3, "the cell is so small that its tanh is much the same")
    work.ask("cell", cell, points=2)

    hidden = work.step(
        "hidden", "h_t", o * (cell if work.slip("cell-not-squashed") else tanh(cell))
    )
    work.ask("hidden", hidden, points=1)

    retained = work.step("retained", "R", keep ** work.let("n", g.horizon))
    work.require(retained.value > 0.001, "next to nothing is remembered")
    work.ask("memory", retained, points=1)

    p = work.let("p", g.wanted_forget_gate)
    needed = work.step(
        "needed_sum", "a^*", p if work.slip("sigmoid-not-inverted") else ln(p / (1 - p))
    )
    shifted = needed if work.slip("sum-as-bias") else needed - w[0] * x - u[0] * fed_back
    bias = work.step("needed_bias", "b^*", shifted)
    work.ask("bias", bias, points=2)
    work.check("reopened", "p", sigmoid(w[0] * x + u[0] * h + bias), equals=p)
