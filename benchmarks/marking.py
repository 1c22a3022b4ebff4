"""Time `mlgen grade` on a simulated class, PDFs aside, and test the copying screen on it.

python benchmarks/marking.py [--students 1000] [--classes 0] [--out DIR]
"""

import random
import resource
import subprocess
import sys
import time
from collections import Counter
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from mlgen import __version__
from mlgen.acceptance import flat
from mlgen.bank.compose import compose
from mlgen.bank.variant import Variant, draw_variants
from mlgen.build.responses import blank_table
from mlgen.checks.marking import Script, erring_script, honest_script, perfect_script, typed_script
from mlgen.manifest import FILE_NAME, FORMAT, Header, Manifest, StoredPaper, write_manifest
from mlgen.marking.copying import find_matches
from mlgen.marking.marker import Marker, family_finder
from mlgen.marking.marks import PartMark, StudentMarks
from mlgen.marking.seating import Seat
from mlgen.papers import Design, Paper, Slot, Student
from mlgen.records import Exercise, Json
from mlgen.sheets import write_csv

FAMILIES = (
    "cohen-kappa",
    "kaplan-meier",
    "multiple-testing",
    "adam",
    "svd-low-rank",
    "cuped",
    "mcnemar-test",
    "two-proportion-z-test",
    "gmm-em-step",
    "kernel-density",
)
CAST = {"person": "Ada", "colleague": "Ben", "firm": "Cole & Dunn", "town": "Easton"}
Work = list[tuple[Variant, Exercise]]


def attempt(variant: Variant, exercise: Exercise, skill: float, dice: random.Random) -> Script:
    """Honest work, a named slip, an error carried on, or several unrelated errors."""
    if dice.random() < skill:
        return honest_script(variant)
    kind, parts = dice.random(), exercise.parts
    script = perfect_script(exercise)
    if kind < 0.35 and (names := [slip.name for part in parts for slip in part.slips]):
        name = dice.choice(names)
        made = {p.name: p.by_blank(s.answer) for p in parts for s in p.slips if s.name == name}
        return script | made
    if kind < 0.7:
        return erring_script(variant, dice.choice(parts), Fraction(dice.randint(500, 950), 1000))
    for part in (part for part in parts if dice.random() > skill):
        script[part.name] = [
            dice.choice(blank.options).value if blank.options else astray(blank.answer, dice)
            for blank in part.blanks
        ]
    return script


def astray(value: Json, dice: random.Random) -> Json:
    if isinstance(value, list):
        return [astray(item, dice) for item in value]
    return value + dice.randint(-2, 2) if isinstance(value, int) else value * dice.uniform(0.5, 1.5)


def answers(work: Work, dice: random.Random) -> dict[str, str]:
    skill = dice.betavariate(2.5, 2.5)
    typed: dict[str, str] = {}
    for number, (variant, exercise) in enumerate(work, 1):
        script = attempt(variant, exercise, skill, dice)
        typed |= typed_script(exercise, number, script, exercise.precision - 1)
    return typed


def draw_class(size: int, families: tuple[str, ...]) -> tuple[Manifest, list[Work]]:
    streams = [draw_variants(family_finder()(each), "benchmark") for each in families]
    works = [[(each, compose(each, CAST)) for each in map(next, streams)] for _ in range(size)]
    slots = [Slot(each) for each in families]
    papers = [
        Paper(Student(f"s{n}", f"Student {n}"), f"P{n}", slots, exercises=[e for _, e in work])
        for n, work in enumerate(works, 1)
    ]
    header = Header(FORMAT, __version__, "marking", "1", Design(title="Homework 3"), None, slots)
    return Manifest(header, [*map(StoredPaper.of, papers)]), works


def time_marking(manifest: Manifest, works: list[Work], folder: Path) -> None:
    write_manifest(manifest, folder / FILE_NAME)
    dice, (header, *rows) = random.Random(1), blank_table(manifest)
    for row, work in zip(rows, works, strict=True):
        typed = answers(work, dice)
        row[2:] = [typed.get(column, "") for column in header[2:]]
    write_csv(folder / "responses.csv", [header, *rows])
    command = [sys.executable, "-m", "mlgen", "grade", str(folder), "--no-feedback", "--no-report"]
    start = time.perf_counter()
    subprocess.run([*command, "--responses", str(folder / "responses.csv")], check=True)
    elapsed, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"{len(rows)} students, {len(header) - 2} blanks each: {elapsed:.1f} s elapsed, "
        f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU"
    )


def marked(work: Work, typed: dict[str, str]) -> list[list[PartMark]]:
    return [Marker().mark(exercise, number, typed) for number, (_, exercise) in enumerate(work, 1)]


def screen_classes(papers: list[StoredPaper], works: list[Work], classes: int) -> None:
    """Each class is honest; then one student in it copies another's answers, errors and all."""
    dice, tally = random.Random(2), Counter[str]()

    def entry(place: int, source: int) -> tuple[Seat, StudentMarks]:
        parts = flat(marked(works[place], answers(works[source], dice)))
        student = papers[place].cover.student
        return Seat(student, papers[place], {}), StudentMarks(
            student.id, None, "", 0, 0, parts, True
        )

    for _ in range(classes):
        # Fewer papers than 300 are an exam's versions, which the class shares.
        present = [entry(n % len(papers), n % len(papers)) for n in range(300)]
        tally["honest classes with a flag"] += bool(find_matches(papers, present))
        copier, source = dice.sample(range(len(papers)), 2)
        present[copier] = entry(copier, source)
        found = find_matches(papers, present)
        tally["copiers found"] += any(each.student is present[copier][1] for each in found)
    print(f"{classes} classes of 300 on {len(papers)} papers: {dict(tally)}")


@click.command(help=__doc__)
@click.option("--students", default=1000)
@click.option("--exercises", default=len(FAMILIES))
@click.option("--classes", default=0, help="Screen this many classes of 300, and time nothing.")
@click.option("--versions", default=0, help="Screen an exam with this many versions.")
@click.option("--out", type=click.Path(path_type=Path), help="Keep the timed class here.")
def main(students: int, exercises: int, classes: int, versions: int, out: Path | None) -> None:
    manifest, works = draw_class((versions or 300) if classes else students, FAMILIES[:exercises])
    if classes:
        screen_classes(manifest.papers, works, classes)
        return
    with TemporaryDirectory() as scratch:
        time_marking(manifest, works, out or Path(scratch))


if __name__ == "__main__":
    main()
