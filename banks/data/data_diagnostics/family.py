import numpy as np
from scipy.special import chdtrc, stdtr

from mlgen.author import (
    DataGivens,
    Draw,
    Work,
    as_csv,
    computed,
    is_clearly_above,
    linear_fit,
    p_value,
)

# For each story: the headings, the predictor's mean and spread, and the outcome's mean and noise.
SETTINGS = {
    "flats": (("flat", "area", "price"), (75, 22), (260, 26)),
    "lorries": (("trip", "load", "fuel"), (12, 4.5), (30, 2.1)),
}
REMEDIES = ("square", "robust", "keep")


class Given(DataGivens, frozen=True):
    pass


def draw(random: Draw) -> Given:
    headings, (centre, spread), (mean, noise) = SETTINGS[random.story]
    rows, arrays, remedy = random.integer(180, 280), random.arrays, random.choice(REMEDIES)
    x = arrays.uniform(-1.7, 1.7, rows)
    errors = arrays.normal(0, np.exp(0.24 * x * (remedy == "robust")))
    errors += 0.27 * random.sign() * (x**2 - 1) * (remedy == "square")
    # One row is far out and pulls the line. Another has a larger residual, but little leverage.
    far, central = arrays.permutation(rows)[:2]
    x[far], errors[far] = arrays.uniform(3, 3.8), random.sign() * arrays.uniform(3.2, 4)
    x[central], errors[central] = (
        arrays.uniform(-0.2, 0.3),
        random.sign() * arrays.uniform(4.3, 4.8),
    )
    y = mean + noise * (arrays.uniform(1.5, 2.5) * x + errors)
    columns = 1 + np.arange(rows), (centre + spread * x).round(1), y.round(1)
    return Given(as_csv(dict(zip(headings, columns, strict=True))))


def solve(g: Given, work: Work) -> None:
    ids, x, y = g.columns
    fit, n = linear_fit(y, x), len(y)
    slope = work.step("slope", "b", computed(fit.coefficients[1]))
    share = work.unless_slip(fit.r_squared, adjusted=1 - (1 - fit.r_squared) * (n - 1) / (n - 2))
    work.ask("fit", slope, work.step("share", "R^2", computed(share)), points=2)

    squares, leverages = fit.residuals**2, fit.leverages
    cook = squares * leverages / (2 * squares.sum() / (n - 2) * (1 - leverages) ** 2)
    work.require(cook.max() > 1.5 * np.sort(cook)[-2], "two rows are nearly as influential")
    found = work.unless_slip(cook, largest_residual=squares).argmax()
    numbers = work.unless_slip(ids, counted_from_zero=np.arange(n))
    row = work.step("row", "i", computed(int(numbers[found])))
    place = [*numbers].index(row.value)
    leverage = work.step("leverage", "h_i", computed(leverages[place]))
    work.ask("influence", row, leverage, work.step("cook", "D_i", computed(cook[place])), points=3)

    x, y = np.delete(x, place), np.delete(y, place)
    fit = linear_fit(y, x)
    work.ask("refit", work.step("refitted", "b'", computed(fit.coefficients[1])), points=2)

    curved = linear_fit(y, x, x**2)
    t = work.step("t", "t", computed(curved.coefficients[2] / curved.errors[2]))
    curve = work.step("curve", r"p_\text{sq}", p_value(2 * stdtr(len(y) - 3, -abs(float(t)))))
    squares = fit.residuals**2
    scale = work.unless_slip(1, not_studentised=(squares / squares.mean()).var() / 2)
    statistic = computed(len(y) * linear_fit(squares, x).r_squared * scale)
    statistic = work.step("statistic", r"\chi^2", statistic)
    spread = work.step("spread", r"p_\text{BP}", p_value(chdtrc(1, float(statistic))))
    work.require(min(float(curve), float(spread)) > 1e-7, "a p-value is tiny")
    work.ask("tests", curve, spread, points=3)

    is_straight, is_even = (is_clearly_above(work, each, 0.05) for each in (curve, spread))
    work.require(is_straight or is_even, "two remedies are needed")
    remedy = "square" if not is_straight else "keep" if is_even else "robust"
    work.ask("remedy", work.decide("remedy", remedy, REMEDIES), points=2)
