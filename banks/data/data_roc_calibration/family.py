import numpy as np
from scipy.special import expit

from mlgen.author import Array, DataGivens, Draw, Fraction, Work, as_csv, computed, is_clearly_above

HEADINGS = {
    "claims": ("claim", "model_a", "model_b", "fraud"),
    "readmissions": ("patient", "model_a", "model_b", "readmitted"),
}
MODELS = ("A", "B")
LOG_ODDS = -0.85


class Given(DataGivens, frozen=True):
    threshold: Fraction


def draw(random: Draw) -> Given:
    rows, arrays = random.integer(280, 400), random.arrays
    outcome, shared = arrays.random_sample(rows) < expit(LOG_ODDS), arrays.normal(0, 0.9, rows)
    weaker = arrays.uniform(0.9, 1.3)
    # Which model ranks better, and which is miscalibrated, are drawn apart.
    shifts = random.shuffled([0, random.choice((-1.5, 1.2))])
    scores = []
    for gap, shift in zip(random.shuffled([weaker, weaker + 0.27]), shifts, strict=True):
        signal = gap * outcome + shared + arrays.normal(0, 0.44, rows)
        scores.append(expit(LOG_ODDS + gap * (signal - gap / 2) + shift).clip(0.01, 0.99).round(2))
    columns = random.integer(1001, 8000) + np.arange(rows), *scores, outcome
    text = as_csv(dict(zip(HEADINGS[random.story], columns, strict=True)))
    return Given(text, random.among("0.2", "0.25", "0.3"))


def _area(scores: Array, happened: Array) -> float:
    return float(np.sign(np.subtract.outer(scores[happened], scores[~happened])).mean() + 1) / 2


def solve(g: Given, work: Work) -> None:
    _, *scores, outcome = g.columns
    happened, threshold = outcome == 1, float(g.threshold)
    ranked = [1.0 * (each >= 0.5) for each in scores] if work.slip("hard-labels") else scores
    areas = [computed(_area(each, happened)) for each in ranked]
    areas = work.steps("areas", r"\text{AUC}_#", areas, at=MODELS)
    work.ask("ranking", areas, points=3)

    power = work.unless_slip(2, not_squared=1)
    errors = [computed((abs(each - outcome) ** power).mean()) for each in scores]
    errors = work.steps("brier", r"\text{BS}_#", errors, at=MODELS)
    work.ask("brier", errors, points=2)

    flagged = work.unless_slip(scores[0] >= threshold, strictly_above=scores[0] > threshold)
    work.require(flagged.sum() >= 20, "too few rows are flagged")
    hits = work.step("hits", r"\text{TP}", computed((flagged & happened).sum()))
    positives = work.step("positives", "P", computed(happened.sum()))
    count = work.step("flagged", "F", computed(flagged.sum()))
    recall = work.step("recall", r"\text{recall}", hits / positives)
    precision = work.step("precision", r"\text{precision}", hits / count)
    claimed = work.step("claimed", r"\bar s", computed(scores[0][flagged].mean()))
    work.ask("threshold", recall, precision, claimed, points=3)

    ranks = work.decide("ranks", MODELS[is_clearly_above(work, areas[1], areas[0])], MODELS)
    forecasts = work.decide(
        "forecasts", MODELS[is_clearly_above(work, errors[0], errors[1])], MODELS
    )
    work.ask("choice", ranks, forecasts, points=2)
