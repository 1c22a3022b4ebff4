"""The cost of a class with ten exercises, paper and key. docs/performance.md has the figures.

python benchmarks/homework.py [--students 300] [--large 3000] [--only stock,workers,large]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

FAMILIES = (
    "cohen-kappa,hoeffding-bound,bootstrap,mcnemar-test,multiple-testing,kaplan-meier,"
    "two-proportion-z-test,cuped,adaboost-round,gradient-boosting-step"
)
STOCK_PAPERS = 2


@dataclass
class Run:
    students: int
    seconds: float
    cpu: float
    megabytes: float

    @property
    def cpu_each(self):
        return self.cpu / self.students


def build(folder, students, jobs):
    """The whole command, from a cold start. Its usage includes that of its workers."""
    command = [sys.executable, "-m", "mlgen", "homework", "--families", FAMILIES, "--seed", "1"]
    command += ["--students", str(students), "--jobs", str(jobs), "--out", str(folder)]
    start = time.perf_counter()
    process = subprocess.Popen([*command, "--allow-repeats"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The build failed.")
    largest = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    run = Run(students, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, largest)
    print(
        f"{students} students, {jobs} jobs: {run.seconds:.0f} s, "
        f"{run.cpu_each:.3f} CPU s a student, largest process {run.megabytes:.0f} MB",
        flush=True,
    )
    return run


def stock_seconds(folder):
    """CPU seconds a student, for rendering alone."""
    from mlgen.assignment.manifest_file import read_manifest
    from mlgen.questions.views import paper_view
    from stock import stock_pdf

    manifest = read_manifest(folder)
    design = manifest.header.design
    warm_up, *papers = (paper.read() for paper in manifest.papers[: STOCK_PAPERS + 1])
    stock_pdf("paper.html", design, paper=paper_view(warm_up))
    start = time.process_time()
    for paper in papers:
        stock_pdf("paper.html", design, paper=paper_view(paper))
        stock_pdf("key.html", design, paper=paper)
    return (time.process_time() - start) / len(papers)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--large", type=int, default=3000)
    parser.add_argument("--only", default="stock,workers,large")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        usual = build(Path(scratch, "usual"), options.students, 2)
        if "workers" in options.only:
            alone = build(Path(scratch, "alone"), options.students, 1)
            print(f"two workers against one: {alone.seconds / usual.seconds:.2f} times as fast")
        if "large" in options.only:
            large = build(Path(scratch, "large"), options.large, 2)
            print(f"cost a student, large against usual: {large.cpu_each / usual.cpu_each:.2f}")
        if "stock" in options.only:
            stock = stock_seconds(Path(scratch, "usual"))
            print(f"stock: {stock:.1f} CPU s a student, {stock / usual.cpu_each:.0f} times ours")


if __name__ == "__main__":
    main()
