from itertools import compress

from mlgen.author import (
    Count,
    Draw,
    Fraction,
    Givens,
    Num,
    PositiveCount,
    Work,
    num,
    product,
    total,
    vector,
    written,
)

CLASSES = "AB"
VERDICTS = ("first", "second", "tie")


class Given(Givens, frozen=True):
    """`word_counts` has a row for each of two classes; `message` counts the same words."""

    documents: list[PositiveCount]
    word_counts: list[list[Count]]
    message: list[Count]
    smoothing: Fraction = Fraction(1)

    def validate(self) -> None:
        self.need_length("documents", 2, 2)
        self.need_length("message", 2, 40)
        self.need_shape("word_counts", 2, len(self.message))
        self.need("word_counts", all(map(any, self.word_counts)), "have a word in each class")
        self.need("message", 1 <= sum(self.message) <= 30, "hold 1 to 30 words in all")
        self.need("message", sum(map(bool, self.message)) <= 12, "hold at most 12 different words")
        self.need_non_negative("smoothing")
        possible = any(all(compress(row, self.message)) for row in self.word_counts)
        self.need(
            "smoothing",
            possible or self.smoothing > 0,
            "be above 0 when each class lacks a word of the message, or both scores are 0",
        )


def draw(random: Draw) -> Given:
    # Words 0 and 1 lean to the first class, and words 3 and 4 to the second.
    unseen = random.choice((0, 1, 3, 4))
    rows = []
    for own, size in zip(((0, 1), (3, 4)), random.sample((20, 25, 35), 2), strict=True):
        row = [random.integer(2, 5) if word == 2 else random.integer(1, 3) for word in range(5)]
        if unseen not in own:
            row[unseen] = 0
        left = size - sum(count for word, count in enumerate(row) if word not in own)
        row[own[0]], row[own[1]] = random.split(left, 2, least=4)
        rows.append(row)
    # A word that leans the other way keeps the verdict open.
    rival = random.choice((3, 4) if unseen < 2 else (0, 1))
    third = random.choice([word for word in range(5) if word not in (unseen, rival)])
    message = [int(word in (unseen, rival, third)) for word in range(5)]
    message[random.choice((rival, rival, third))] = 2
    first = random.choice((12, 14, 16, 24, 26, 28))
    return Given([first, 40 - first], rows, message)


def solve(g: Given, work: Work) -> None:
    alpha, vocabulary = work.let(r"\alpha", g.smoothing), work.let("V", len(g.message))
    used = [word for word, times in enumerate(g.message) if times]
    counts = [
        work.let_each(f"n_{{{c}#}}", row) for c, row in zip(CLASSES, g.word_counts, strict=True)
    ]
    sizes = work.steps(
        "sizes",
        "N_#",
        [
            written(rf"\sum_j n_{{{c}j}}", total(row))
            for c, row in zip(CLASSES, counts, strict=True)
        ],
        at=CLASSES,
    )
    added = work.unless_slip(alpha * vocabulary, one_added_below=alpha)
    padded = sizes if work.slip("nothing-added-below") else [size + added for size in sizes]
    below = work.steps("denominators", "Z_#", padded, at=CLASSES)
    thetas = [
        work.step(
            "likelihoods",
            r"\theta_#",
            vector((row[j] + alpha) / z for j in used),
            at=c,
            fraction=True,
        )
        for c, row, z in zip(CLASSES, counts, below, strict=True)
    ]
    work.ask("likelihoods", thetas, points=3)

    documents = work.let_each("D_#", g.documents, CLASSES)
    basis = work.unless_slip(documents, prior_from_words=sizes)
    priors = work.steps("priors", "P(#)", [each / total(basis) for each in basis], at=CLASSES)
    repeats = [1 if work.slip("repeat-ignored") else g.message[j] for j in used]

    def score(c: int, chances: list[Num]) -> Num:
        powers = [p**times if times > 1 else p for p, times in zip(chances, repeats, strict=True)]
        return product(powers if work.slip("prior-left-out") else [priors[c], *powers])

    general = r"P(%s) \prod_j P(w_j \mid %s)^{x_j}"
    smoothed = [
        written(general % (name, name), score(c, list(thetas[c]))) for c, name in enumerate(CLASSES)
    ]
    a, b = work.steps("scores", "S_#", smoothed, at=CLASSES)
    work.ask("scores", a, b, points=3)

    posterior = work.step("posterior", r"P(A \mid x)", a / work.unless_slip(a + b, odds=b))
    work.require(
        0.03 < posterior.value < 0.97 and a.value != b.value, "the verdict is lopsided or tied"
    )
    work.ask("posterior", posterior, work.decide("verdict", _verdict(a, b), VERDICTS), points=2)

    if g.smoothing:
        raw = [score(c, [counts[c][j] / sizes[c] for j in used]) for c in range(2)]
        raw_a, raw_b = work.steps("raw_scores", "R_#", raw, at=CLASSES)
        raw_verdict = work.decide("raw_verdict", _verdict(raw_a, raw_b), VERDICTS)
        work.ask("unsmoothed", raw_verdict, points=1)

    rest = total((num(n) + alpha) / below[0] for n in g.word_counts[0])
    work.check(
        "whole", r"\sum_j P(w_j \mid A)", written(r"\sum_j (n_{Aj} + \alpha) / Z_A", rest), equals=1
    )


def _verdict(first: Num, second: Num) -> str:
    if first == second:
        return "tie"
    return "first" if first > second else "second"
