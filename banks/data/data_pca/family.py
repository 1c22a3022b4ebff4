import numpy as np

from mlgen.author import DataGivens, Draw, Work, as_csv, computed

# For each story: the first heading, and the mean, deviation and decimal places of each measurement.
SETTINGS = {
    "rivers": (
        "site",
        {
            "nitrate": (14, 3.5, 1),
            "phosphate": (0.42, 0.1, 2),
            "chloride": (58, 13, 0),
            "sulphate": (85, 19, 0),
            "sediment": (31, 7, 1),
        },
    ),
    "athletes": (
        "athlete",
        {
            "jump": (48, 7, 1),
            "throw": (9.5, 1.4, 2),
            "speed": (7.9, 0.5, 2),
            "grip": (46, 8, 1),
            "power": (820, 120, 0),
        },
    ),
}
COUNTS = ("two", "three", "four")
PLACES = ("first", "second", "third", "fourth", "fifth")
ENOUGH = 0.8


class Given(DataGivens, frozen=True):
    # The number of the row whose score is asked for.
    row: int


def draw(random: Draw) -> Given:
    first, measurements = SETTINGS[random.story]
    rows, arrays = random.integer(180, 300), random.arrays
    contrast = arrays.permutation([0.9, 0.35, 0, -0.35, -0.55]) + arrays.normal(0, 0.1, 5)
    x = arrays.normal(size=(rows, 2)) @ [arrays.uniform(0.6, 1, 5), contrast]
    # The more noise, the more components are needed.
    x += arrays.normal(0, random.choice((0.45, 0.78, 1.3)), (rows, 5))
    values = zip(measurements.items(), (x / x.std(0)).clip(-3.5, 3.5).T, strict=True)
    columns = {
        name: (mean + spread * z).round(places) for (name, (mean, spread, places)), z in values
    }
    return Given(as_csv({first: 1 + np.arange(rows)} | columns), random.integer(1, rows))


def solve(g: Given, work: Work) -> None:
    ids, *measurements = g.columns
    x = np.column_stack(measurements)
    deviations = x.std(0, ddof=work.unless_slip(1, divided_by_n=0))
    z = (x - x.mean(0)) / work.unless_slip(deviations, unstandardised=1)
    _, sizes, axes = np.linalg.svd(z, full_matrices=False)
    work.require(sizes[0] > 1.05 * sizes[1] > 1.1 * sizes[2], "two components nearly tie")
    variances = work.unless_slip(sizes**2, deviations=sizes)
    proportions = variances / variances.sum()
    shares = work.steps("shares", "f_#", map(computed, proportions[:2]))
    work.ask("shares", shares, points=3)

    axis = axes[0] * np.sign(axes[0, 0]) * work.unless_slip(1, other_sign=-1)
    work.require(abs(axis[0]) > 0.1, "the sign of the component is in doubt")
    loading = work.step("loading", "w", computed(axis[-1]))
    score = work.step("score", "z", computed(z[ids == g.row][0] @ axis))
    work.require(abs(float(score)) > 0.1, "the score is near 0")
    work.ask("score", loading, score, points=3)

    running = sum(map(float, shares)) + np.cumsum([0, *proportions[2:4]])
    work.steps("running", "F_#", map(computed, running), at=[2, 3, 4])
    work.require(abs(running - ENOUGH).min() > 0.003, "a total is too near the target")
    work.require(proportions[0] < ENOUGH - 0.02, "one component is enough")
    work.ask("keep", work.decide("keep", COUNTS[(running < ENOUGH).sum()], COUNTS), points=2)

    weights = abs(axes[1])
    work.steps("weights", r"\lvert v_# \rvert", map(computed, weights))
    work.require(weights.max() > 1.03 * np.sort(weights)[-2], "two loadings nearly tie")
    work.ask("meaning", work.decide("heaviest", PLACES[weights.argmax()], PLACES), points=2)
