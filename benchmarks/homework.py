"""Homework with ten exercises, from a cold start, on two cores. See docs/performance.md.

python benchmarks/homework.py [--students 300] [--only released,css,heading,large-print] [--large N]
"""

import argparse
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

FAMILIES = (
    "cohen-kappa,hoeffding-bound,bootstrap,mcnemar-test,multiple-testing,kaplan-meier,"
    "two-proportion-z-test,cuped,adaboost-round,gradient-boosting-step"
)
RELEASE, ROOT = "541b367", Path(__file__).resolve().parent.parent
CSS = {
    "css": "body { font-family: sans-serif; font-size: 11pt } p { color: navy }",
    "much-css": """
        @page { margin: 22mm; @top-left { content: "Statistics 101" }
            @top-right { content: "Spring" } }
        body { counter-reset: n; hyphens: auto } p { text-align: justify }
        .exercise { border-left: 2pt solid teal; padding-left: 3mm }
        h2 { border-radius: 1mm; background: #def }
        h2::before { counter-increment: n; content: "Q" counter(n) }
        table { border-collapse: collapse } td, th { border: .5pt solid }
        tr:nth-child(even) { background: #eee }""",
}
HEADING = """{% import "heading.html" as heading with context %}
<style>.banner { display: flex; justify-content: space-between }</style>
<div class="banner"><u>Department of Statistics</u><span>{{ design.course }}</span></div>
<h1>{{ design.title }}</h1>{{ heading.identity(paper) }}
<p>{{ say("usual_precision") }}</p>"""


class Run(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float


def build(name, students, flags=(), source=ROOT):
    """The whole command. Its usage includes that of its workers."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "mlgen", "homework", "--families", FAMILIES, "--seed", "1"]
        command += ["--students", str(students), "--jobs", "2", "--allow-repeats", *flags]
        environment = {**os.environ, "PYTHONPATH": str(source / "generator")}
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=scratch, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        sys.exit(f"The build '{name}' failed.")
    largest = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    run = Run(seconds, usage.ru_utime + usage.ru_stime, largest)
    print(
        f"{name}, {students} students: {run.seconds:.1f} s, {run.cpu / students:.3f} CPU s a "
        f"student, largest process {run.megabytes:.0f} MB",
        flush=True,
    )
    return run


def released(folder):
    archive = folder / "released.tar"
    subprocess.run(["git", "archive", "--output", archive, RELEASE], cwd=ROOT, check=True)
    with tarfile.open(archive) as files:
        files.extractall(folder / "released")
    # Or its first run would pay for compiling.
    subprocess.run([sys.executable, "-m", "compileall", "-q", folder / "released"], check=True)
    return folder / "released"


def flags_for(name, folder):
    if name == "large-print":
        return ["--large-print"]
    if name == "heading":
        (folder / "templates").mkdir()
        (folder / "templates" / "paper_head.html").write_text(HEADING)
        return ["--templates", folder / "templates"]
    (folder / "extra.css").write_text(CSS[name])
    (folder / "homework.toml").write_text('css = "extra.css"')
    return [folder / "homework.toml"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--only", default="released,css,much-css,heading,large-print")
    parser.add_argument("--large", type=int, help="also build a class of this size")
    options = parser.parse_args()
    subprocess.run([sys.executable, "-m", "compileall", "-q", ROOT / "generator"], check=True)
    usual = build("usual", options.students)
    with tempfile.TemporaryDirectory() as scratch:
        for name in filter(None, options.only.split(",")):
            if name == "released":
                run = build(RELEASE, options.students, source=released(Path(scratch)))
            else:
                run = build(name, options.students, flags_for(name, Path(scratch)))
            print(
                f"  takes {run.seconds / usual.seconds:.2f} times as long as usual, "
                f"and {run.cpu / usual.cpu:.2f} times the CPU"
            )
    if options.large:
        build("usual", options.large)


if __name__ == "__main__":
    main()
