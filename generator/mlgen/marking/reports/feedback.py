"""A PDF for each student: their answers, the right ones, and their own paper worked."""

from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec.structs import replace

from mlgen.marking.reports.printing import legible, marking_pdf
from mlgen.model.marks import StudentMarks
from mlgen.model.paper import PageSettings, Paper, Student
from mlgen.render.documents import in_language
from mlgen.render.names import with_printable_name
from mlgen.support.files import write_atomically


@dataclass(frozen=True)
class FeedbackJob:
    content: bytes
    design: PageSettings
    marks: StudentMarks
    to: Path


def print_feedback(job: FeedbackJob) -> None:
    paper, marks = msgspec.json.decode(job.content, type=Paper), job.marks
    # In an exam, the id and name are whatever the student typed.
    student = Student(legible(marks.id), " ".join((marks.name or "").split())[:100])
    paper, _ = with_printable_name(replace(paper, student=student, role="student"))
    by_exercise = {
        number: [part for part in marks.parts if part.label[:-1] == str(number)]
        for number in range(1, len(paper.exercises) + 1)
    }
    design = in_language(job.design, paper.language)
    pdf = marking_pdf("feedback.html", design, paper=paper, marks=marks, by_exercise=by_exercise)
    write_atomically(job.to, pdf)
