"""Marks a class, and writes the results."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from mlgen.bank.index import open_bank
from mlgen.build.folder import locked
from mlgen.errors import MlgenError
from mlgen.files import write_atomically
from mlgen.manifest import FILE_NAME, Manifest, StoredPaper, read_manifest
from mlgen.marking import gradebooks, overrides
from mlgen.marking.marker import Marker, family_finder
from mlgen.marking.marks import ClassMarks, PartMark, StudentMarks
from mlgen.marking.reading import BY_RUBRIC
from mlgen.marking.seating import Directory, Seat, seat_class
from mlgen.marking.submissions import read_submissions
from mlgen.papers import Policy, Student
from mlgen.sheets import write_csv
from mlgen.workers import Crew, Progress, crew_for

RESULTS = "marks"
# Marking this many students takes about as long as printing one paper.
_STUDENTS_A_PAPER = 50


@dataclass(frozen=True)
class Order:
    folder: Path
    responses: Path
    slip_credit: float
    feedback: bool
    report: bool
    jobs: int
    own_banks: Sequence[Path]


def grade_class(order: Order, progress: Progress | None) -> ClassMarks:
    folder = order.folder.parent if order.folder.name == FILE_NAME else order.folder
    results = folder / RESULTS
    if not 0 <= order.slip_credit <= 1:
        raise MlgenError("The credit for a slip is a share from 0 to 1, such as 0.5.")
    if order.responses.resolve().parent == results.resolve():
        raise MlgenError(f"Marking rewrites {results}. Move {order.responses.name} out of it.")
    open_bank(order.own_banks)  # refuses a folder that is no bank
    if not (folder / FILE_NAME).is_file():
        read_manifest(folder)  # refuses, before the lock leaves anything behind
    with locked(folder):
        manifest = read_manifest(folder)
        rulings = overrides.read_overrides(folder / overrides.FILE_NAME)
        seats, marks, columns = _seated(manifest, order.responses, rulings)
        load = len(seats) if order.feedback else len(seats) // _STUDENTS_A_PAPER
        with crew_for(load, order.jobs, progress) as crew:
            marks.students = _marked(seats, order, crew)
            overrides.apply_overrides(marks.students, rulings)
            for student in marks.students:
                _add_up(student)
            marks.notices += _bank_notices(manifest, order.own_banks)
            marks.notices += _column_notices(marks.students, columns, order.responses)
            present = [
                pair for pair in zip(seats, marks.students, strict=True) if pair[1].handed_in
            ]
            _write_tables(results, manifest, marks, present)
            if not (folder / overrides.FILE_NAME).exists():
                write_csv(folder / overrides.FILE_NAME, [overrides.HEADER])
            marks.notices += _write_pdfs(results, manifest, present, order, crew)
    return marks


def _seated(
    manifest: Manifest, responses: Path, rulings: Sequence[overrides.Override]
) -> tuple[list[Seat], ClassMarks, set[str]]:
    submissions, columns = read_submissions(responses)
    seating = seat_class(manifest, submissions)
    enrolled = {p.cover.student.id: p for p in manifest.papers if p.cover.role == "student"}
    directory = Directory(paper.cover.student for paper in enrolled.values())
    for ruling in rulings:  # work marked wholly by hand needs no row of responses
        if student_id := directory.find(ruling.student):
            paper = enrolled[student_id]
            seating.seats.setdefault(student_id, Seat(paper.cover.student, paper, {}))
    if not seating.seats:
        first = next((f" Row {each.row}: {each.reason}." for each in seating.unknown), "")
        advice = "Fill in the responses.csv of this assignment."
        raise MlgenError(f"{responses} has no row that can be marked.{first} {advice}")
    marks = ClassMarks([], seating.unknown, [], seating.notices)
    return list(seating.seats.values()), marks, columns


def _marked(seats: Sequence[Seat], order: Order, crew: Crew) -> list[StudentMarks]:
    jobs = ((bytes(seat.paper.content), seat.answers, order) for seat in seats)
    marked = crew.map(_mark_paper, jobs, "Marking", len(seats))
    return [
        StudentMarks(
            seat.student.id,
            seat.student.name,
            seat.paper.cover.code,
            0,
            0,
            parts,
            bool(seat.answers),
        )
        for seat, parts in zip(seats, marked, strict=True)
    ]


def _mark_paper(job: tuple[bytes, dict[str, str], Order]) -> list[PartMark]:
    content, answers, order = job
    marker = Marker(Policy(order.slip_credit), family_finder(order.own_banks))
    paper = StoredPaper(msgspec.Raw(content)).read()
    return [
        part
        for number, exercise in enumerate(paper.exercises, 1)
        for part in marker.mark(exercise, number, answers)
    ]


def _add_up(student: StudentMarks) -> None:
    # Rounded only enough to shed float noise, so that thirds of a point still add up.
    student.points = round(sum(part.points for part in student.parts), 9)
    student.max_points = round(sum(part.max_points for part in student.parts), 9)


def _bank_notices(manifest: Manifest, own_banks: Sequence[Path]) -> Iterator[str]:
    families = {slot.family: None for slot in manifest.header.slots if not slot.concept}
    if lacking := [family for family in families if family not in open_bank(own_banks)]:
        yield f"Follow-through in {', '.join(lacking)} goes to review. To mark it, add --bank."


def _column_notices(
    students: Sequence[StudentMarks], columns: set[str], responses: Path
) -> Iterator[str]:
    parts = [part for student in students for part in student.parts]
    wanted = {blank.column: None for part in parts for blank in part.blanks}
    unruled = (blank for part in parts if not part.override for blank in part.blanks)
    needed = {blank.column: None for blank in unruled if blank.note != BY_RUBRIC}
    if lacking := [column for column in needed if column not in columns]:
        yield f"{responses.name} has no column {', '.join(lacking)}, so those answers score 0."
    if spare := sorted(columns - wanted.keys()):
        yield f"No paper has a blank {', '.join(spare)}. Is {responses.name} for this assignment?"


def _write_tables(
    results: Path, manifest: Manifest, marks: ClassMarks, present: list[tuple[Seat, StudentMarks]]
) -> None:
    here = {student.id for _, student in present}
    enrolled = [
        paper.cover.student for paper in manifest.current() if paper.cover.role == "student"
    ]
    absent = [student for student in enrolled if student.id not in here]
    if not enrolled:  # an exam has no roster, but its table may list students with no answers
        absent = [Student(each.id, each.name) for each in marks.students if not each.handed_in]
    marks.missing = [student.id for student in absent]
    write_csv(results / "gradebook.csv", gradebooks.gradebook(marks, absent))
    write_csv(results / "review.csv", gradebooks.review_list(marks))
    # One user whom Moodle does not know aborts its whole import.
    known = {student.id for student in enrolled} or here
    entries = [(seat.student, each) for seat, each in present if each.id in known]
    if left_out := sorted(here - known):
        marks.notices.append(f"Not on the roster, so not in the uploads: {', '.join(left_out)}.")
    title = manifest.header.design.title
    write_csv(results / "canvas.csv", gradebooks.canvas_upload(entries, title), bom=False)
    write_csv(results / "moodle.csv", gradebooks.moodle_upload(entries, title), bom=False)


def _write_pdfs(
    results: Path,
    manifest: Manifest,
    present: list[tuple[Seat, StudentMarks]],
    order: Order,
    crew: Crew,
) -> Iterator[str]:
    """Yields notices. The printers are imported only if asked for, since they need Pango."""
    report, feedback = results / "report.pdf", results / "feedback"
    if order.report and present:
        from mlgen.marking.report import report_pdf

        write_atomically(report, report_pdf(manifest, present))
    elif report.exists():
        yield f"{report} is from an earlier marking."
    if order.feedback and present:
        from mlgen.marking.feedback import write_feedback

        write_feedback(feedback, manifest.header.design, present, crew)
    elif feedback.exists():
        yield f"{feedback} is from an earlier marking."
