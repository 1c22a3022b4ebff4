from mlgen.author import Count, Draw, Givens, Num, PositiveCount, Work, ceil, floor


class Given(Givens, frozen=True):
    """The kernel is square, and `padding` is added on each of the four sides."""

    height: PositiveCount
    width: PositiveCount
    channels: PositiveCount
    filters: PositiveCount
    kernel: PositiveCount
    stride: PositiveCount = 1
    padding: Count = 0

    def validate(self) -> None:
        room = min(self.height, self.width) + 2 * self.padding
        self.need("kernel", self.kernel <= room, "fit inside the padded input")


def draw(random: Draw) -> Given:
    # At stride 2, it takes an odd side to tell a padding of 1 on one edge from 1 on both.
    height, width = sorted(random.sample((*range(20, 49, 4), 21, 25, 35, 45), 2))
    kernel = random.choice((3, 5, 7))
    return Given(
        height,
        width,
        channels=random.choice(
            {"signs": (3,), "fields": (4, 5, 6), "scans": (2, 3, 4)}[random.story]
        ),
        filters=random.choice((8, 10, 12, 16, 24, 32)),
        kernel=kernel,
        stride=random.choice((2, 2, 3)),
        padding=random.integer(1, kernel // 2),
    )


def solve(g: Given, work: Work) -> None:
    height, width = work.let("H", g.height), work.let("W", g.width)
    channels, filters = work.let("C", g.channels), work.let("F", g.filters)
    k, s, p = work.let("k", g.kernel), work.let("s", g.stride), work.let("p", g.padding)

    def positions(size: Num) -> Num:
        moves = (size + (p if work.slip("padded-once") else 2 * p) - k) / s
        whole = ceil(moves) if work.slip("rounded-up") else floor(moves)
        return whole if work.slip("first-position-missed") else whole + 1

    rows = work.step("output_height", "H'", positions(height))
    columns = work.step("output_width", "W'", positions(width))
    outputs = work.step("outputs", "N", rows * columns * filters)
    work.ask("shape", rows, columns, outputs, points=3)

    def with_bias(weights: Num) -> Num:
        return weights if work.slip("no-biases") else weights + 1

    window = work.step("window", "m", k**2 if work.slip("channels-left-out") else k**2 * channels)
    shared = work.step("conv_parameters", "P_C", with_bias(window) * filters)
    work.ask("convolution", shared, points=2)

    inputs = work.step("inputs", "n", height * width * channels)
    work.require(inputs.value != outputs.value, "the input and output are of one size")
    dense = work.step("dense_parameters", "P_D", with_bias(inputs) * outputs)
    work.ask("dense", dense, points=2)

    each = window + 1 if work.slip("bias-multiplied") else window
    work.ask("cost", work.step("multiplications", "M", each * outputs), points=2)
    work.check("by_weight", "M", (shared - filters) * rows * columns, equals=window * outputs)
