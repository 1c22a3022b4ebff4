"""The files of marks/, staged so that they replace the last marking's all together."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec.structs import replace

from mlgen.assignment.file_names import paper_file_names
from mlgen.assignment.folder import Folder
from mlgen.assignment.recipes import design_recipe, recipe_of
from mlgen.marking import uploads
from mlgen.marking.class_marks import Marking
from mlgen.marking.record import RESULTS
from mlgen.spreadsheets import csv_bytes
from mlgen.support.workers import WorkerPool


@dataclass(frozen=True)
class Download:
    """The instructor's own gradebook, with the column to fill and that column's maximum."""

    path: Path
    column: str | None
    column_max: float | None


class ResultsFolder:
    def __init__(self, folder: Folder, marking: Marking) -> None:
        self._folder, self._marking = folder, marking
        self._design = marking.issued.manifest.header.design
        self.recipes: dict[str, str] = {}
        self.notices: list[str] = []

    def add(self, name: str, content: bytes) -> None:
        self.recipes[f"{RESULTS}/{name}"] = self._folder.stage(f"{RESULTS}/{name}", content)

    def add_table(self, name: str, rows: Sequence[Sequence[str]]) -> None:
        self.add(name, csv_bytes(rows))

    def add_uploads(self, column: str, download: Download | None) -> None:
        marking = self._marking
        # One user whom Moodle does not know aborts its whole import.
        enrolled = {student.id for student in marking.issued.enrolled}
        totals, held, strangers = [], [], []
        for sitting, marks in zip(marking.sittings, marking.marks.students, strict=True):
            if enrolled and marks.id not in enrolled:
                strangers += [marks.id] * marks.handed_in
            elif marks.status == "marked":
                totals.append(uploads.Total(sitting.student, marks.points, marks.max_points))
            elif marks.status == "to review":
                held.append(sitting.student)
        if strangers:
            self.notices.append(
                f"Not on the roster, so not in the uploads: {', '.join(strangers)}."
            )
        maxima = [marks.max_points for _, marks in marking.present]
        out_of = max(set(maxima), key=lambda each: (maxima.count(each), each), default=0)
        self.add(
            "canvas.csv", uploads.canvas_upload(totals, column, out_of, marking.issued.enrolled)
        )
        self.add("moodle.csv", uploads.moodle_upload(totals, column, out_of))
        self.notices += uploads.moodle_notices(totals)
        if download:
            filled = uploads.filled_gradebook(
                download.path, totals, held, column, out_of, download.column, download.column_max
            )
            self.add(filled.file_name, filled.content)
            self.notices += filled.notices

    def add_report(self, is_wanted: bool) -> None:
        marking = self._marking
        papers = (paper.content for paper in marking.issued.manifest.papers)
        marks = msgspec.json.encode(marking.marks.students)
        recipe = recipe_of(design_recipe(self._design), marks, *papers)
        if target := self._target("report.pdf", recipe, is_wanted and bool(marking.present)):
            from mlgen.marking.reports.report import print_report  # needs Pango

            print_report(marking.issued.manifest, marking.present, target)

    def add_feedback(self, is_wanted: bool, workers: WorkerPool) -> None:
        """A submission in doubt gets none: it might show one student's key to another."""
        present = self._marking.present
        # Students share a version's code, so their place in the table tells like names apart.
        headers = [
            replace(sitting.paper.header, student=sitting.student, code=str(place))
            for place, (sitting, _) in enumerate(present, 1)
        ]
        design, wanted = design_recipe(self._design), []
        for (sitting, marks), name in zip(present, paper_file_names(headers), strict=True):
            recipe = recipe_of(design, sitting.paper.content, msgspec.json.encode(marks))
            if not marks.doubts and (to := self._target(f"feedback/{name}", recipe, is_wanted)):
                wanted.append((sitting.paper, marks, to))
        if wanted:
            from mlgen.marking.reports.feedback import FeedbackJob, print_feedback  # needs Pango

            jobs = (FeedbackJob(bytes(p.content), self._design, m, to) for p, m, to in wanted)
            list(workers.map(print_feedback, jobs, "Feedback", len(wanted)))

    def _target(self, name: str, recipe: str, is_wanted: bool) -> Path | None:
        """Where to print it, if at all. One that is not wanted stays only while it is true."""
        is_made = self._folder.find(f"{RESULTS}/{name}", recipe)
        if is_made or is_wanted:
            self.recipes[f"{RESULTS}/{name}"] = recipe
        return self._folder.staged(recipe) if is_wanted and not is_made else None
