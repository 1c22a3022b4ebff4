from mlgen.author import Draw, Fraction, Givens, Work, ceil, floor, num


class Given(Givens, frozen=True):
    """Rates are per second, and the time is in seconds."""

    arrival_rate: Fraction
    time_in_system: Fraction
    worker_rate: Fraction
    target_utilisation: Fraction

    def validate(self) -> None:
        self.need_positive("arrival_rate", "time_in_system", "worker_rate")
        target = self.target_utilisation
        self.need("target_utilisation", 0 < target <= 1, "be above 0 and at most 1")


def draw(random: Draw) -> Given:
    rates, rate_step, time_step = {
        "fraud": (range(60, 160, 10), 10, 1),
        "images": (range(15, 45, 5), 5, 5),
        "translation": (range(4, 13), 1, 10),
    }[random.story]
    worker = random.choice(rates)
    arrivals = rate_step * random.integer(2 * worker // rate_step, 12 * worker // rate_step)
    # A request spends longer in the system than a worker spends on it.
    service_steps = 1000 // (worker * time_step) + 1
    milliseconds = time_step * random.integer(service_steps + 2, 4 * service_steps)
    target = random.among("0.6", "0.65", "0.7", "0.75", "0.8", "0.85")
    return Given(Fraction(arrivals), Fraction(milliseconds, 1000), Fraction(worker), target)


def solve(g: Given, work: Work) -> None:
    arrivals, rate = work.let(r"\lambda", g.arrival_rate), work.let(r"\mu", g.worker_rate)
    target = work.let("u", g.target_utilisation)

    milliseconds = work.step("milliseconds", r"W_{\text{ms}}", num(1000 * g.time_in_system))
    time = work.step("seconds", "W", milliseconds / (1 if work.slip("ms-as-seconds") else 1000))
    work.ask("in_flight", work.step("in_flight", "L", arrivals * time), points=2)

    usable = work.step("usable_rate", "r", rate if work.slip("target-ignored") else target * rate)
    needed = work.step("workers_unrounded", "x", arrivals / usable)
    workers = work.step(
        "workers", "c", floor(needed) if work.slip("rounded-down") else ceil(needed)
    )
    work.ask("workers", workers, points=2)

    capacity = rate if work.slip("one-worker") else workers * rate
    utilisation = work.step("utilisation", r"\rho", arrivals / capacity)
    work.ask("utilisation", utilisation, points=1)

    spare = work.step("spare_rate", r"\Delta", workers * usable - arrivals)
    work.fact("is_nearly_full", spare.value < g.arrival_rate / 20)
    work.ask("spare", spare, points=1)

    work.check("at_the_limit", "u", (arrivals + spare) / (workers * rate), equals=target)
