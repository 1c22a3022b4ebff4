from math import isclose
from statistics import NormalDist, fmean

from mlgen.author import Draw, Fraction, Givens, Num, Plot, Work, exp, normal_density, total

POINTS = 4


class Given(Givens, frozen=True):
    """The wider bandwidth is twice the first unless it is given."""

    data: list[Fraction]
    query: Fraction
    bandwidth: Fraction
    wider_bandwidth: Fraction | None = None

    def validate(self) -> None:
        self.need_length("data", 2)
        self.need_positive("bandwidth")
        is_wider = self.wider_bandwidth is None or self.wider_bandwidth > self.bandwidth
        self.need("wider_bandwidth", is_wider, "be above 'bandwidth'")


def draw(random: Draw) -> Given:
    # All in steps of the unit. No bandwidth is 1 or the number of points, which would hide a slip.
    unit, low, high, bandwidths = {
        "deliveries": (Fraction(1), 35, 55, [(5, 8), (5, 10)]),
        "rents": (Fraction(10), 90, 140, [(4, 8), (4, 10), (5, 10), (5, 20)]),
        "temperatures": (Fraction(1, 2), 110, 160, [(4, 10), (5, 10)]),
    }[random.story]
    narrow, wide = random.choice(bandwidths)
    reach, query = narrow * 5 // 2, random.integer(low, high)
    distances = random.sample(range(1, reach + 1), POINTS)
    data = sorted(unit * (query + random.sign() * distance) for distance in distances)
    return Given(data, unit * query, unit * narrow, unit * wide)


def solve(g: Given, work: Work) -> None:
    x, n = work.let("x", g.query), work.let("n", len(g.data))
    data = work.let_each("x_#", g.data)

    def kernel(u: Num) -> Num:
        return exp(-(u**2) / 2) if work.slip("no-constant") else normal_density(u)

    def density(kernel_sum: Num, bandwidth: Num) -> Num:
        if work.slip("no-bandwidth-factor"):
            return kernel_sum / n
        return kernel_sum / (bandwidth if work.slip("not-averaged") else n * bandwidth)

    h = work.let("h", g.bandwidth)
    with work.table("narrow_table"):
        distances = work.steps("scaled_distances", "u_#", [(x - xi) / h for xi in data])
        kernels = work.steps("kernel_values", "K_#", map(kernel, distances))
    work.ask("kernels", kernels, points=2)

    kernel_sum = work.step("kernel_sum", "S", total(kernels, over="i"))
    narrow = work.step("density", r"\hat f_h(x)", density(kernel_sum, h))
    work.ask("density", narrow, points=2)

    wider = work.step("wider_bandwidth", "w", work.let("w", g.wider_bandwidth or 2 * g.bandwidth))
    with work.table("wide_table"):
        distances = work.steps("wider_distances", "v_#", [(x - xi) / wider for xi in data])
        kernels = work.steps("wider_kernel_values", "J_#", map(kernel, distances))
    kernel_sum = work.step("wider_kernel_sum", "T", total(kernels, over="i"))
    wide = work.step("wider_density", r"\hat f_w(x)", density(kernel_sum, wider))
    work.ask("wider", wide, points=3)
    is_level = isclose(wide, narrow, rel_tol=1e-4)
    work.fact("change", "none" if is_level else "down" if wide.value < narrow.value else "up")
    work.require(not isclose(wide, narrow, rel_tol=0.03), "the bandwidth hardly matters")

    work.figure("estimates", lambda: _estimates(g, float(wider), [narrow, wide]))


def _estimates(g: Given, wider: float, densities: list[Num]) -> Plot:
    data = [float(x) for x in g.data]
    start, end = min(data) - 2 * wider, max(data) + 2 * wider
    # The data are on the grid, so that no narrow peak is missed.
    grid = sorted([*data, *(start + (end - start) * i / 120 for i in range(121))])

    def estimate(bandwidth: float) -> list[float]:
        bumps = [NormalDist(centre, bandwidth) for centre in data]
        return [fmean(bump.pdf(x) for bump in bumps) for x in grid]

    return (
        Plot()
        .line(grid, estimate(float(g.bandwidth)), "solid", "narrow")
        .line(grid, estimate(wider), "dashed", "wide")
        .points(data, [0] * len(data), "plus", "data")
        .points([g.query] * 2, densities, "dot", "answers")
    )
