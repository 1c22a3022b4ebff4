from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    PositiveCount,
    Work,
    choose,
    dot,
    exp,
    num,
    sqrt,
    total,
    vector,
    written,
)


class Given(Givens, frozen=True):
    """The query belongs to the token at `position`, which counts from 1."""

    query: list[Fraction]
    keys: list[list[Fraction]]
    values: list[list[Fraction]]
    position: PositiveCount
    context_length: PositiveCount = 128

    def validate(self) -> None:
        self.need_length("query", 1, 8)
        self.need_length("keys", 2, 10)
        self.need_shape("keys", len(self.keys), len(self.query))
        self.need_same_length("keys", "values")
        self.need("values", 1 <= len(self.values[0]) <= 8, "have 1 to 8 numbers in each row")
        self.need_shape("values", len(self.keys), len(self.values[0]))
        self.need("position", self.position <= len(self.keys), f"be from 1 to {len(self.keys)}")
        products = [sum(q * k for q, k in zip(self.query, key, strict=True)) for key in self.keys]
        self.need(
            "keys",
            all(-50 <= each <= 50 for each in products),
            "have dot products with 'query' from -50 to 50",
        )


def draw(random: Draw) -> Given:
    query = [random.sign() * size for size in random.shuffled(map(Fraction, (1, 1, 2)))]

    def key_for(product: int) -> list[Fraction]:
        keys = [(a, b, c) for a in range(-2, 3) for b in range(-2, 3) for c in range(-2, 3)]
        q_1, q_2, q_3 = map(int, query)
        fitting = [k for k in keys if q_1 * k[0] + q_2 * k[1] + q_3 * k[2] == product]
        return list(map(Fraction, random.choice(fitting)))

    keys = [key_for(product) for product in random.sample((-2, -1, 1, 2, 3, 4), 4)]
    columns = [random.sample(map(Fraction, range(-2, 6)), 4) for _ in range(2)]
    values = [list(row) for row in zip(*columns, strict=True)]
    return Given(query, keys, values, 3, random.choice((16, 20, 32, 40, 50, 64, 100, 128, 256)))


def solve(g: Given, work: Work) -> None:
    q, width, tokens = work.let_vector("q", g.query), work.let("d_k", len(g.query)), len(g.keys)
    scale = width if work.slip("no-root") else sqrt(width)
    with work.table("score_table", index="j"):
        work.steps("tokens", "j", range(1, tokens + 1))
        dots = work.steps(
            "products", "r_#", [written(r"q \cdot k_j", dot(q, vector(k))) for k in g.keys]
        )
        scores = work.steps(
            "scores", "s_#", dots if work.slip("unscaled") else [r / scale for r in dots]
        )
    work.ask("scores", scores, points=2)

    powers = work.steps("exponentials", "u_#", map(exp, scores))
    seen = powers[: g.position - 1 if work.slip("self-masked") else g.position]
    if work.slip("masked-with-zero"):
        seen += [exp(0)] * (tokens - len(seen))
    whole = work.step(
        "visible_sum", "Z", total(powers if work.slip("masked-after-softmax") else seen)
    )
    shares = [u / whole for u in seen] + [num(Fraction(0))] * (tokens - len(seen))
    weights = work.step("weights", r"\alpha", vector(shares))
    work.ask("weights", weights, points=3)

    reach = tokens if work.slip("masked-with-zero") else g.position
    mixed = scores if work.slip("scores-as-weights") else list(weights)
    entries = [
        total(weight * value for weight, value in zip(mixed[:reach], column, strict=False))
        for column in zip(*g.values, strict=True)
    ]
    general = [written(rf"\sum_j \alpha_j v_{{j{i}}}", each) for i, each in enumerate(entries, 1)]
    output = work.steps("output", "o_#", general)
    work.require(all(abs(float(each)) > 0.1 for each in output), "an output nearly cancels")
    work.ask("output", output, points=2)

    unmasked = powers[-1] / (whole if work.slip("old-sum") else total(powers, over="j"))
    work.ask("unmasked", work.step("unmasked_weight", r"\beta", unmasked), points=1)

    n = work.let("n", g.context_length)
    pairs = choose(n, 2) if work.slip("diagonal-left-out") else choose(n, 2) + n
    work.ask("pairs", work.step("visible_pairs", "M", pairs), points=1)
    work.check("weight_sum", r"\sum_j \alpha_j", total(weights), equals=1)
