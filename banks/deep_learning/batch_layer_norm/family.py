from math import isclose

from mlgen.author import (
    Diagram,
    Draw,
    Fraction,
    Givens,
    Num,
    PositiveCount,
    Work,
    in_any_order,
    sqrt,
    sum_of_squares,
    total,
)

MOST_DRAWN_ROWS = 16


class Given(Givens, frozen=True):
    """Rows are examples. `entry` and `other_entry` are each a row and a column, from 1."""

    activations: list[list[Fraction]]
    entry: list[PositiveCount]
    other_entry: list[PositiveCount]
    running_mean: Fraction
    running_variance: Fraction
    scale: Fraction = Fraction(1)
    shift: Fraction = Fraction(0)
    epsilon: Fraction = Fraction(0)

    def validate(self) -> None:
        self.need_length("activations", 1, 32)
        rows, columns = len(self.activations), len(self.activations[0])
        self.need("activations", 1 <= columns <= 9, "have rows of 1 to 9 numbers")
        self.need_shape("activations", rows, columns)
        for name, place in (("entry", self.entry), ("other_entry", self.other_entry)):
            inside = len(place) == 2 and place[0] <= rows and place[1] <= columns
            self.need(name, inside, f"be a row from 1 to {rows} and a column from 1 to {columns}")
        self.need("other_entry", self.other_entry != self.entry, "differ from 'entry'")
        self.need_non_negative("running_variance", "epsilon")
        padded = self.running_variance + self.epsilon
        self.need("running_variance", padded > 0, "be above 0 when 'epsilon' is 0")


def draw(random: Draw) -> Given:
    rows = [[Fraction(random.integer(-4, 8)) for _ in range(5)] for _ in range(4)]
    (i, other_row), (j, other_column) = random.sample(range(4), 2), random.sample(range(5), 2)
    # Whole means keep the deviations tidy.
    rows[other_row][j] -= sum(row[j] for row in rows) % 4
    rows[i][other_column] -= sum(rows[i]) % 5
    column_mean, row_mean = sum(row[j] for row in rows) / Fraction(4), sum(rows[i]) / Fraction(5)
    running_mean = column_mean + random.among("-1.5", "-0.5", "0.5", "1.5")
    random.require(len({rows[i][j], column_mean, row_mean}) == 3, "the entry or its means coincide")
    # Each of the two answers is yes for two students in five.
    other = random.choice([(i, other_column), (other_row, j)] * 2 + [(other_row, other_column)])
    return Given(
        rows,
        [i + 1, j + 1],
        [index + 1 for index in other],
        running_mean,
        running_variance=random.among("6.25", 9, "12.25", 16),
        scale=random.among("0.5", "1.5", 2, 3),
        shift=random.among(-1, "-0.5", "0.5", 1, 2),
    )


def solve(g: Given, work: Work) -> None:
    (i, j), (column, row) = g.entry, _column_and_row(g)
    x = work.let(f"x_{{{i},{j}}}", column[i - 1])
    scale, shift = work.let(r"\gamma", g.scale), work.let(r"\beta", g.shift)
    down, across = work.let_each(f"x_{{#,{j}}}", column), work.let_each(f"x_{{{i},#}}", row)
    lines = [(down, "i", "m"), (across, "j", "d")]
    if work.slip("axes-swapped"):
        lines.reverse()

    def output(mean: Num, variance: Num) -> Num:
        padded = variance + work.let(r"\epsilon", g.epsilon) if g.epsilon else variance
        normalised = (x - mean) / (padded if work.slip("no-root") else sqrt(padded))
        return in_any_order(
            work.unless_slip(scale * normalised + shift, no_scale_or_shift=normalised)
        )

    if len(column) <= MOST_DRAWN_ROWS:
        work.figure("axes", lambda: _axes(g))
    moments, outputs = {}, {}
    for kind, (values, index, size) in zip(("batch", "layer"), lines, strict=True):
        count, letter = work.let(size, len(values)), kind[0].upper()
        mean = work.step(f"{kind}_mean", rf"\mu_{letter}", total(values, over=index) / count)
        squares = sum_of_squares([value - mean for value in values], over=index)
        divisor = work.unless_slip(count, sample_variance=count - 1)
        variance = work.step(f"{kind}_variance", f"v_{letter}", squares / divisor)
        work.ask(f"{kind}_moments", mean, variance, points=2)
        if g.epsilon or len(set(column if kind == "batch" else row)) > 1:
            outputs[kind] = work.step(f"{kind}_output", f"y_{letter}", output(mean, variance))
            work.ask(f"{kind}_output", outputs[kind], points=1)
        else:
            work.leave_out(f"{kind}_output", "flat")
        moments[kind] = mean, variance

    running = work.let(r"\mu_R", g.running_mean), work.let("v_R", g.running_variance)
    used = work.unless_slip(running, batch_at_inference=moments["batch"])
    inferred = work.step("inference_output", "y_R", output(*used))
    work.ask("inference", inferred, points=2)
    if "batch" in outputs:
        work.fact("modes_agree", isclose(outputs["batch"], inferred, rel_tol=0.05, abs_tol=1e-9))

    other_row, other_column = g.other_entry
    batch, layer = (other_column, j), (other_row, i)
    if work.slip("axes-swapped"):
        batch, layer = layer, batch
    in_batch = work.compare("enters_batch", batch[0], "==", batch[1])
    in_layer = work.compare("enters_layer", layer[0], "==", layer[1])
    work.ask("dependence", in_batch, in_layer, points=2)

    mean, variance = moments["batch"]
    mean_square = sum_of_squares(down, over="i") / work.let("m", len(down))
    work.check("from_squares", "v_B", mean_square - mean**2, equals=variance)


def _column_and_row(g: Given) -> tuple[list[Fraction], list[Fraction]]:
    i, j = g.entry
    return [row[j - 1] for row in g.activations], g.activations[i - 1]


def _axes(g: Given) -> Diagram:
    (i, j), rows = g.entry, g.activations
    return (
        Diagram()
        .grid(rows, caption="batch", shaded=[(each, j - 1) for each in range(len(rows))])
        .grid(rows, caption="layer", shaded=[(i - 1, each) for each in range(len(rows[0]))])
    )
