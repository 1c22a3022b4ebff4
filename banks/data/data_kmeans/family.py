import numpy as np

from mlgen.author import Array, DataGivens, Draw, Work, as_csv, computed

# For each story: the first heading, and the mean, scale and decimal places of each measurement.
SETTINGS: dict[str, tuple[str, dict[str, tuple[int, float, int]]]] = {
    "shoppers": ("customer", {"items": (18, 4, 1), "spend": (260, 60, 0)}),
    "beans": ("bean", {"length": (13, 1.6, 1), "mass": (520, 85, 0)}),
}
RUNS = ("A", "B")
CORNERS = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])


class Given(DataGivens, frozen=True):
    # For each run, the numbers of the rows at which its centres start.
    starts: list[list[int]]


def draw(random: Draw) -> Given:
    first, measurements = SETTINGS[random.story]
    rows, arrays = random.integer(200, 300), random.arrays
    # Three centres for four clumps, so that the start matters.
    weights = arrays.uniform(1, 2, 4)
    clump = arrays.choice(4, rows, p=weights / weights.sum())
    x = (CORNERS + arrays.normal(0, 0.2, (4, 2)))[clump] + arrays.normal(0, 0.45, (rows, 2))
    values = zip(measurements.items(), x.T, strict=True)
    columns = {
        name: (mean + scale * z).round(places) for (name, (mean, scale, places)), z in values
    }
    starts = [
        sorted(1 + int(arrays.choice(np.flatnonzero(clump == k))) for k in range(4) if k != without)
        for without in random.choice(((0, 3), (3, 0), (1, 2), (2, 1)))
    ]
    return Given(as_csv({first: 1 + np.arange(rows)} | columns), starts)


def _clusters(work: Work, z: Array, centres: Array) -> tuple[Array, float]:
    """Each row's cluster, and the sum of squares within them."""
    clusters = np.full(len(z), -1)
    for _ in range(work.unless_slip(100, one_pass=1)):
        distances = ((z[:, None] - centres) ** 2).sum(2)
        work.require(np.diff(np.sort(distances)[:, :2]).min() > 1e-7, "two centres are as near")
        if (clusters == (nearest := distances.argmin(1))).all():
            break
        clusters, members = nearest, np.equal.outer(range(3), nearest)
        if not members.any(1).all():
            work.require(False, "a cluster is empty")
            break
        centres = members @ z / members.sum(1, keepdims=True)
    return clusters, float(((z - centres[clusters]) ** 2).sum())


def solve(g: Given, work: Work) -> None:
    ids, *measurements = g.columns
    x = np.column_stack(measurements)
    deviations = x.std(0, ddof=work.unless_slip(1, divided_by_n=0))
    z = (x - x.mean(0)) / work.unless_slip(deviations, unstandardised=1)
    runs = [_clusters(work, z, z[np.searchsorted(ids, start)]) for start in g.starts]
    clusters = runs[0][0]
    sizes = work.steps("sizes", "n_#", map(computed, np.bincount(clusters, minlength=3)))
    work.ask("sizes", sizes, points=3)

    centre = work.unless_slip(x, standard_units=z)[clusters == 0].mean(0)
    work.ask("centre", work.steps("centre", "c_#", map(computed, centre)), points=2)

    squares = work.steps("squares", "W_#", [computed(each) for _, each in runs], at=RUNS)
    work.ask("squares", squares, points=3)

    first, second = map(float, squares)
    work.require(abs(first - second) > 0.005 * first, "the runs end alike")
    better = RUNS[first > second]
    work.ask("better", work.decide("better", better, RUNS), points=2)
