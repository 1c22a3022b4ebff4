"""Count the rows of a multiple-choice exam that are held, with the right letter and a wrong one.

python benchmarks/wrong_version.py [--exercises 2] [--versions 2] [--exams 4] [--students 500]
"""

import random
from collections import Counter
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from mlgen import make_exam
from mlgen.assignment.manifest_file import read_manifest
from mlgen.families.bank import open_bank
from mlgen.marking.class_marks import mark_class, mark_script
from mlgen.marking.marker import Marker
from mlgen.marking.stored_tables import received
from mlgen.model.manifest import Manifest, StoredPaper
from mlgen.model.submission import Batch, Submission


def answers(paper: StoredPaper, dice: random.Random) -> dict[str, str]:
    """A student knows a share of the answers, half on average, and guesses the rest."""
    skill = dice.betavariate(2.5, 2.5)
    return {
        column: str(blank.answer if dice.random() < skill else dice.choice(blank.options).value)
        for column, blank, _ in paper.blanks()
    }


def tally_of(manifest: Manifest, students: int, dice: random.Random) -> Counter[str]:
    """Every tenth student gives a wrong letter."""
    rows, truth = [], {}
    for number in range(students):
        sat, other = dice.sample(manifest.papers, 2)
        typed, letter = answers(sat, dice), (sat if number % 10 else other).header.student.id
        right = sum(typed[column] == blank.answer for column, blank, _ in sat.blanks())
        truth[f"s{number}"] = right / len(typed)
        rows.append(
            Submission(source="a", row=number, ids=[f"s{number}"], paper=letter, answers=typed)
        )
    batch = Batch("a", list(received(rows, 0)))
    marking = mark_class(manifest, [batch], [], {}, partial(map, partial(mark_script, Marker())))
    tally = Counter[str]()
    for each in marking.marks.students:
        kind = "right letter" if int(each.id[1:]) % 10 else "wrong letter"
        tally.update([kind, *[f"{kind}, held"] * bool(each.doubts)])
        if kind == "wrong letter" and truth[each.id] >= 0.6:
            tally.update(
                [f"{kind}, 60% or more", *[f"{kind}, 60% or more, held"] * bool(each.doubts)]
            )
    return tally


@click.command(help=__doc__)
@click.option("--exercises", default=2)
@click.option("--versions", default=2)
@click.option("--exams", default=4)
@click.option("--students", default=500)
def main(exercises: int, versions: int, exams: int, students: int) -> None:
    dice, tally = random.Random(1), Counter[str]()
    bank = [listing.id for listing in open_bank(()).select(["all"], [])]
    for _ in range(exams):
        with TemporaryDirectory() as scratch:
            folder, families = Path(scratch, "exam"), dice.sample(bank, exercises)
            make_exam(families=families, format="choice", versions=versions, seed="1", out=folder)
            manifest = read_manifest(folder)
        tally += tally_of(manifest, students, dice)
        tally["questions"] += len([*manifest.papers[0].blanks()])
    for name, count in sorted(tally.items()):
        print(f"{name}: {count}")


if __name__ == "__main__":
    main()
