"""The time to draw and solve a variant, and to start. docs/performance.md has the figures."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from mlgen.families.bank import open_bank
from mlgen.families.family import load_family
from mlgen.families.variant import draw_variants

VARIANTS = 50
STARTS = 5


def milliseconds(listing):
    """Redraws, tolerances and every slip are included; wording is not."""
    stream = draw_variants(load_family(listing), "benchmark")
    next(stream)
    start = time.process_time()
    slips = [next(stream).slips for _ in range(VARIANTS)]
    return 1000 * (time.process_time() - start) / len(slips)


def seconds(*arguments):
    """CPU time of the command and its workers."""
    times = []
    for _ in range(STARTS):
        with tempfile.TemporaryDirectory() as scratch:
            start = sum(os.times()[2:4])
            command = [sys.executable, "-m", "mlgen", *arguments]
            subprocess.run(command, cwd=scratch, check=True, capture_output=True)
            times.append(sum(os.times()[2:4]) - start)
    return statistics.median(times)


def main():
    times = {listing.id: milliseconds(listing) for listing in open_bank()}
    slowest = sorted(times, key=times.get, reverse=True)[:5]
    print(f"{len(times)} families: median {statistics.median(times.values()):.1f} ms")
    print("slowest: " + ", ".join(f"{name} {times[name]:.1f} ms" for name in slowest))
    print(f"mlgen --help: {seconds('--help'):.2f} s")
    print(f"mlgen list, which reads every family's facts: {seconds('list'):.2f} s")
    print(
        f"the main command: {seconds('exam', '--seed', '42', '--topics', 'stats,boosting'):.2f} s"
    )


if __name__ == "__main__":
    main()
