"""A PDF for each student: their answers, the right ones, and their own paper worked."""

from pathlib import Path

from msgspec.structs import replace

from mlgen.marking.reports.printing import legible, marking_pdf
from mlgen.model.manifest import StoredPaper
from mlgen.model.marks import StudentMarks
from mlgen.model.paper import PageSettings, Student
from mlgen.render.documents import in_language
from mlgen.render.names import with_printable_name
from mlgen.support.files import write_atomically


def print_feedback(design: PageSettings, job: tuple[StoredPaper, StudentMarks, Path]) -> None:
    stored, marks, to = job
    # In an exam, the id and name are whatever the student typed.
    student = Student(legible(marks.id), " ".join((marks.name or "").split())[:100])
    own = replace(stored.read(), student=student, role="student", code=marks.paper)
    paper, _ = with_printable_name(own)
    by_exercise = {
        number: [part for part in marks.parts if part.label[:-1] == str(number)]
        for number in range(1, len(paper.exercises) + 1)
    }
    design = in_language(design, paper.language)
    pdf = marking_pdf("feedback.html", design, paper=paper, marks=marks, by_exercise=by_exercise)
    write_atomically(to, pdf)
