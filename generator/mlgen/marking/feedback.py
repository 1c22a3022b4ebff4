"""A PDF for each student: their answers, the right ones, and their own paper worked."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec.structs import replace

from mlgen.build.file_names import paper_file_names
from mlgen.files import write_atomically
from mlgen.marking.marks import StudentMarks
from mlgen.marking.printing import legible, marking_pdf
from mlgen.marking.seating import Seat
from mlgen.papers import Design, Paper, Student
from mlgen.render.documents import in_language
from mlgen.render.names import with_printable_name
from mlgen.workers import Crew


@dataclass(frozen=True)
class _Job:
    content: bytes
    design: Design
    marks: StudentMarks
    to: Path


def write_feedback(
    folder: Path, design: Design, present: Sequence[tuple[Seat, StudentMarks]], crew: Crew
) -> None:
    # Students share a version's code, so their place in the table tells like names apart.
    covers = [
        replace(seat.paper.cover, student=seat.student, code=str(place))
        for place, (seat, _) in enumerate(present, 1)
    ]
    names = paper_file_names(covers)
    jobs = (
        _Job(bytes(seat.paper.content), design, marks, folder / name)
        for (seat, marks), name in zip(present, names, strict=True)
    )
    list(crew.map(_print, jobs, "Feedback", len(names)))
    for stale in set(folder.glob("*.pdf")) - {folder / name for name in names}:
        stale.unlink()


def _print(job: _Job) -> None:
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
