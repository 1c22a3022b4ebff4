from collections.abc import Callable

import numpy as np

from mlgen.author import Array, DataGivens, Draw, Work, as_csv, computed

# For each story: the first heading, and the mean, deviation and decimal places of each measurement.
# The outcome is the last, and its deviation is that of its noise.
SETTINGS = {
    "wines": (
        "wine",
        {
            "acidity": (6.8, 0.8, 1),
            "sugar": (9, 2, 1),
            "sulphites": (120, 25, 0),
            "alcohol": (12, 0.9, 1),
            "tannin": (1.6, 0.3, 2),
            "colour": (5.5, 1.2, 1),
            "rating": (70, 3, 1),
        },
    ),
    "soils": (
        "field",
        {
            "nitrogen": (42, 9, 0),
            "phosphorus": (26, 5, 1),
            "potassium": (180, 35, 0),
            "clay": (28, 6, 0),
            "humus": (3.4, 0.6, 1),
            "moisture": (24, 4, 1),
            "harvest": (52, 3, 1),
        },
    ),
}
PENALTIES = {"small": 3, "medium": 30, "large": 300}
FOLDS = 5


class Given(DataGivens, frozen=True):
    # The number of the row to predict.
    row: int


def draw(random: Draw) -> Given:
    first, measurements = SETTINGS[random.story]
    rows, arrays = FOLDS * random.integer(32, 48), random.arrays
    x = 0.75 * arrays.normal(size=(rows, 1)) + 0.66 * arrays.normal(size=(rows, 6))
    # The weaker the signal, the larger the best penalty.
    y = x @ arrays.normal(0, random.choice((0.65, 0.16, 0.14, 0.035)), 6) + arrays.normal(size=rows)
    values = zip(measurements.items(), [*x.clip(-3.5, 3.5).T, y], strict=True)
    columns = {
        name: (mean + spread * z).round(places) for (name, (mean, spread, places)), z in values
    }
    folds = 1 + arrays.permutation(rows) % FOLDS
    return Given(
        as_csv({first: 1 + np.arange(rows), "fold": folds} | columns), random.integer(1, rows)
    )


def _ridge(
    work: Work, x: Array, y: Array, penalty: float
) -> tuple[Array, Callable[[Array], Array]]:
    """The coefficients, and what predicts from unscaled rows."""
    deviations = x.std(0, ddof=work.unless_slip(0, sample_deviation=1))
    centres, scales = x.mean(0), work.unless_slip(deviations, unstandardised=1)
    z, weight = (x - centres) / scales, work.unless_slip(penalty, mean_loss=penalty * len(y))
    coefficients = np.linalg.solve(z.T @ z + weight * np.eye(x.shape[1]), z.T @ y)
    return coefficients, lambda rows: y.mean() + (rows - centres) / scales @ coefficients


def solve(g: Given, work: Work) -> None:
    ids, folds, *predictors, y = g.columns
    x = np.column_stack(predictors)
    coefficients = _ridge(work, x, y, PENALTIES["medium"])[0]
    work.ask(
        "coefficients", work.steps("coefficients", "b_#", map(computed, coefficients[:2])), points=3
    )

    def error(penalty: float, held: Array) -> float:
        kept = work.unless_slip(~held, not_held_out=held | ~held)
        return float(((y[held] - _ridge(work, x[kept], y[kept], penalty)[1](x[held])) ** 2).mean())

    means = [
        np.mean([error(each, folds == 1 + k) for k in range(FOLDS)]) for each in PENALTIES.values()
    ]
    errors = work.steps("errors", r"\text{CV}_#", map(computed, means), at=[*PENALTIES.values()])
    work.ask("validation", errors, points=5)

    (least, name), (second, _), _ = sorted(zip(map(float, errors), PENALTIES, strict=True))
    work.require(second > 1.002 * least, "two penalties nearly tie")
    work.ask("best", best := work.decide("best", name, PENALTIES), points=2)

    predicted = _ridge(work, x, y, PENALTIES[str(best.value)])[1](x[ids == g.row])[0]
    work.ask("prediction", work.step("prediction", r"\hat y", computed(predicted)), points=2)
