"""An assignment's folder, with students who answer it and an instructor who marks it."""

import csv

import pypdfium2

from mlgen import grade, make_exam, make_homework
from mlgen.assignment.manifest_file import read_manifest
from mlgen.checks.marking import perfect_script, typed_script

ROSTER = "id,name,email\n007,Ada Bell,ada@x.org\n008,রিনা,rina@x.org\n009,=Cy,cy@x.org\n"
FAMILIES = ["cohen-kappa", "svd-low-rank"]


def answers_to(paper):
    return {
        column: text
        for number, exercise in enumerate(paper.exercises, 1)
        for column, text in typed_script(exercise, number, perfect_script(exercise), 6).items()
    }


def write_rows(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
        writer.writeheader()
        writer.writerows(rows)
    return path


def build(folder, roster=ROSTER, make=make_homework, **options):
    path = folder.parent / f"{folder.name}-roster.csv"
    if roster:
        path.write_text(roster, "utf-8")
    make(roster=path if roster else None, out=folder, **{"seed": "1"} | options)
    return Classroom(folder)


def build_exam(folder, roster=None, **options):
    return build(folder, roster, make_exam, **{"families": FAMILIES} | options)


def lost(marks):
    """The points that each student lacks, or None while they are in review."""
    return {
        each.id: each.max_points - each.points if each.status == "marked" else None
        for each in marks.students
        if each.status != "missing"
    }


class Classroom:
    def __init__(self, folder):
        self.folder = folder
        self.manifest = read_manifest(folder)
        self.papers = {paper.header.student.id: paper.read() for paper in self.manifest.papers}

    def perfect(self, owner, **about):
        return {"id": owner} | about | answers_to(self.papers[owner])

    def everyone(self):
        return [self.perfect(name) for name, p in self.papers.items() if p.role == "student"]

    def write(self, rows, name="filled.csv"):
        return write_rows(self.folder / name, rows)

    def grade(self, rows=None, name="filled.csv", **options):
        responses = () if rows is None else self.write(rows, name)
        return grade(self.folder, responses, **{"feedback": False, "report": False} | options)

    def rebuild(self, **options):
        return build(self.folder, **options)

    def override(self, *lines):
        (self.folder / "overrides.csv").write_text("\n".join(["id,part,points,note", *lines]))

    def settle(self, *edits):
        """Type into the rows of the review list, in order, and mark again."""
        rows = self.table("marks/review.csv")
        rows[: len(edits)] = [row | edit for row, edit in zip(rows, edits, strict=False)]
        write_rows(self.folder / "marks/review.csv", rows)
        return self.grade()

    def table(self, name):
        with (self.folder / name).open(newline="", encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    def uploaded(self):
        """The ids that have a total, which must be the same for both platforms."""
        canvas = [row["SIS User ID"] for row in self.table("marks/canvas.csv")[1:]]
        assert canvas == [row["ID number"] for row in self.table("marks/moodle.csv")]
        return canvas

    def reasons(self):
        return " | ".join(row["why"] for row in self.table("marks/review.csv"))

    def text(self, name):
        pages = pypdfium2.PdfDocument((self.folder / name).read_bytes())
        return " ".join(" ".join(page.get_textpage().get_text_range() for page in pages).split())
