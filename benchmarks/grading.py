"""Time `mlgen grade` on a simulated class, PDFs aside; or count whom it holds or flags.

python benchmarks/grading.py [--students 1000] [--classes 0] [--held 0] [--pdfs] [--out DIR]
"""

import random
import resource
import shutil
import subprocess
import sys
import time
import zipfile
from collections import Counter
from fractions import Fraction
from functools import partial
from io import BytesIO
from pathlib import Path
from string import ascii_uppercase
from tempfile import TemporaryDirectory

import click
import pikepdf
from msgspec.structs import replace

from mlgen import __version__
from mlgen.assignment.manifest_file import write_manifest
from mlgen.assignment.responses import blank_table
from mlgen.checks.marking import Script, erring_script, honest_script, perfect_script, typed_script
from mlgen.families.bank import open_bank
from mlgen.families.exercise_builder import compose
from mlgen.families.variant import Variant, draw_variants
from mlgen.marking.class_marks import mark_class, mark_script
from mlgen.marking.marker import Marker, family_finder
from mlgen.marking.matching.sittings import Sitting
from mlgen.marking.reports.copying import find_matches
from mlgen.marking.stored_tables import received
from mlgen.model.acceptance import flat
from mlgen.model.exercise import Exercise, Json
from mlgen.model.manifest import FILE_NAME, FORMAT, Manifest, ManifestHeader, StoredPaper
from mlgen.model.marks import PartMark, StudentMarks
from mlgen.model.paper import PageSettings, Paper, Slot, Student
from mlgen.model.submission import Batch, Submission
from mlgen.questions.views import paper_view
from mlgen.render.documents import paper_pdf
from mlgen.spreadsheets import csv_bytes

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
STORY_NAMES = {"person": "Ada", "colleague": "Ben", "firm": "Cole & Dunn", "town": "Easton"}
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
        # A box that the script leaves out is empty, not missing from the table.
        typed |= dict.fromkeys(typed_script(exercise, number, perfect_script(exercise), 1), "")
        digits = max(map(exercise.precision_of, exercise.parts)) - 1
        typed |= typed_script(exercise, number, script, digits)
    return typed


def draw_class(
    size: int, families: tuple[str, ...], versions: int = 0
) -> tuple[Manifest, list[Work]]:
    streams = [draw_variants(family_finder()(each), "benchmark") for each in families]
    works = [
        [(each, compose(each, STORY_NAMES)) for each in map(next, streams)] for _ in range(size)
    ]
    slots = [Slot(each) for each in families]
    papers = [
        Paper(Student(f"s{n}", f"Student {n}"), f"P{n}", slots, exercises=[e for _, e in work])
        for n, work in enumerate(works, 1)
    ]
    if versions:
        papers = [
            replace(paper, student=Student(letter, None), role="version")
            for paper, letter in zip(papers, ascii_uppercase, strict=False)
        ]
    header = ManifestHeader(
        FORMAT, __version__, "marking", "1", PageSettings(title="Homework 3"), None, slots
    )
    return Manifest(header, [*map(StoredPaper.of, papers)]), works


def time_marking(manifest: Manifest, works: list[Work], folder: Path, pdfs: bool) -> None:
    write_manifest(manifest, folder / FILE_NAME)
    dice, (header, *rows) = random.Random(1), blank_table(manifest)
    for row, work in zip(rows, works, strict=True):
        typed = answers(work, dice)
        row[:] = [typed.get(column, cell) for column, cell in zip(header, row, strict=True)]
    (folder / "responses.csv").write_bytes(csv_bytes([header, *rows]))
    print(f"{len(rows)} students, {len(typed)} blanks each")
    from_table = timed_grade(folder, "responses.csv")
    if pdfs:
        with zipfile.ZipFile(folder / "moodle.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for number, (paper, row) in enumerate(zip(manifest.papers, rows, strict=True)):
                name = f"{paper.header.student.name}_{number}_assignsubmission_file/paper.pdf"
                archive.writestr(name, filled_pdf(paper, dict(zip(header, row, strict=True))))
        (folder / "marking.json").unlink()
        shutil.rmtree(folder / "marks")
        if timed_grade(folder, "moodle.zip") != from_table:
            raise click.ClickException("The PDFs and the table give different marks.")


def filled_pdf(paper: StoredPaper, typed: dict[str, str]) -> bytes:
    printed = paper_pdf(paper_view(paper.read()), PageSettings(fillable=True))
    with pikepdf.open(BytesIO(printed)) as pdf:
        for field in pdf.Root.AcroForm.Fields.as_list():
            field.V = typed[str(field.T)]
        pdf.save(out := BytesIO())
    return out.getvalue()


def timed_grade(folder: Path, responses: str) -> bytes:
    """Returns the gradebook."""
    command = [sys.executable, "-m", "mlgen", "grade", str(folder), "--no-feedback", "--no-report"]
    start, before = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([*command, "--responses", str(folder / responses)], check=True)
    elapsed, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{responses}: {elapsed:.1f} s elapsed, {sum(after[:2]) - before:.1f} s of CPU")
    return (folder / "marks/gradebook.csv").read_bytes()


def marked(work: Work, typed: dict[str, str]) -> list[list[PartMark]]:
    return [Marker().mark(exercise, number, typed) for number, (_, exercise) in enumerate(work, 1)]


def screen_classes(papers: list[StoredPaper], works: list[Work], classes: int) -> None:
    """Each class is honest; then one student in it copies another's answers, errors and all."""
    dice, tally = random.Random(2), Counter[str]()

    def entry(place: int, source: int) -> tuple[Sitting, StudentMarks]:
        parts = flat(marked(works[place], answers(works[source], dice)))
        student = papers[place].header.student
        return Sitting(student, papers[place], {}), StudentMarks(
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


def count_held(classes: int, size: int, exercises: int, versions: int) -> None:
    """Honest classes, each on families drawn from the whole bank."""
    dice, tally = random.Random(3), Counter[str]()
    bank = [listing.id for listing in open_bank(()).select(["all"], [])]
    for _ in range(classes):
        manifest, works = draw_class(
            versions or size, tuple(dice.sample(bank, exercises)), versions
        )
        rows = [
            Submission(
                source="answers.csv",
                row=n + 2,
                ids=[f"s{n + 1}"],
                paper=ascii_uppercase[n % versions] if versions else "",
                answers=answers(works[n % len(works)], dice),
            )
            for n in range(size)
        ]
        batch = Batch("answers.csv", list(received(rows, 0)))
        marking = mark_class(
            manifest, [batch], [], {}, partial(map, partial(mark_script, Marker()))
        )
        tally["tables refused"] += len(marking.misfits)
        for student in marking.marks.students:
            tally["students held"] += student.status != "marked"
            tally["of them, for their paper"] += bool(student.doubts)
    print(f"{classes} classes of {size}, {exercises} exercises: {dict(tally)}")


@click.command(help=__doc__)
@click.option("--students", default=1000)
@click.option("--exercises", default=len(FAMILIES))
@click.option("--classes", default=0, help="Screen this many classes of 300, and time nothing.")
@click.option("--held", default=0, help="Count who is held for review in this many classes.")
@click.option("--versions", default=0, help="Screen an exam with this many versions.")
@click.option("--pdfs", is_flag=True, help="Time the same answers as a zip of filled PDFs too.")
@click.option("--out", type=click.Path(path_type=Path), help="Keep the timed class here.")
def main(
    students: int,
    exercises: int,
    classes: int,
    held: int,
    versions: int,
    pdfs: bool,
    out: Path | None,
) -> None:
    if held:
        count_held(held, students, exercises, versions)
        return
    manifest, works = draw_class((versions or 300) if classes else students, FAMILIES[:exercises])
    if classes:
        screen_classes(manifest.papers, works, classes)
        return
    with TemporaryDirectory() as scratch:
        time_marking(manifest, works, out or Path(scratch), pdfs)


if __name__ == "__main__":
    main()
