"""A zip of feedback files, and the worksheet with marks, for the instructor to upload."""

import io
import zipfile
from collections.abc import Collection, Sequence
from pathlib import Path

from mlgen.assignment.deliveries import Kind
from mlgen.assignment.file_names import slug
from mlgen.assignment.recipes import recipe_of
from mlgen.delivery.moodle.checks import WorksheetChecks
from mlgen.delivery.recipients import paired_by_email
from mlgen.delivery.routes import Delivery, FileRoute, HeldError, Mark, Recipients
from mlgen.marking.inputs.moodle_worksheet import Worksheet
from mlgen.marking.uploads.download import number_in
from mlgen.marking.uploads.totals import Total
from mlgen.model.manifest import Manifest
from mlgen.model.outcome import Outcome
from mlgen.model.paper import Student
from mlgen.support.errors import MlgenError
from mlgen.support.outputs import Output, OutputKind

# The digest of the worksheet that was written with it follows.
_COMMENT = b"mlgen feedback files "


class MoodleRoute(FileRoute):
    name = "moodle"

    def __init__(
        self, folder: Path, manifest: Manifest, worksheet: Path, out: Path, is_new: bool
    ) -> None:
        super().__init__(f"for Moodle, in {out}")
        if out.suffix.lower() != ".zip":
            raise MlgenError(f"Moodle takes a zip, so end --out in .zip: {out.stem}.zip.")
        self._worksheet, self._out = Worksheet(worksheet), out
        self._checks = WorksheetChecks(folder, manifest, self._worksheet)
        self._is_new = is_new
        self._marks_path = out.with_name(f"{out.stem}-marks.csv")
        self._zip = Output(out, OutputKind("a zip for Moodle", lambda path: bool(_comment(path))))

    def find(self, students: Sequence[Student], kinds: Collection[Kind]) -> Recipients:
        found = paired_by_email(students, self._worksheet.emails(), "row of the worksheet")
        if not self._is_new:
            self._checks.refuse_other_assignment(found.destinations)
        return found

    def shown(self, destination: str) -> str:
        return f"participant {destination}"

    def why_outdated(self, destination: str, outcome: Outcome) -> str:
        return self._checks.why_outdated(destination, outcome)

    def mark(self, destination: str, outcome: Outcome) -> Mark:
        if outcome.points is None:
            raise HeldError("they are excused, which you must set in Moodle's gradebook")
        if not self._worksheet.maximum:
            raise HeldError("the worksheet has no maximum grade: it has a scale, or was edited")
        total = Total(outcome.student, outcome.points, outcome.max_points)
        # Moodle skips a grade above the maximum. It reads a decimal point in every language.
        text = total.scaled_to(self._worksheet.maximum, may_exceed=False)
        remarks = ["Moodle takes no more than full marks"] * total.is_over_full
        if (old := self._worksheet.grade_of(destination)) and number_in(old) != float(text):
            remarks.append(f"replaces {old}")
        return Mark(text, "; ".join(remarks))

    def write(self, deliveries: Sequence[Delivery]) -> list[str]:
        """The zip is written even with no files, as it tells whose the worksheet beside it is."""
        marks = {each.destination: each.mark.text for each in deliveries if each.mark}
        steps, digest = [], _comment(self._out).removeprefix(_COMMENT).decode()
        if marks:
            kind = OutputKind("a worksheet", lambda path: recipe_of(path.read_bytes()) == digest)
            Output(self._marks_path, kind).write(filled := self._worksheet.filled(marks))
            digest = recipe_of(filled)
            steps.append(
                f"In Moodle, give {self._marks_path} to 'Upload grading worksheet', and tick "
                "'Allow updating records that have been modified more recently'."
            )
        with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
            archive.comment = _COMMENT + digest.encode()
            for each in deliveries:
                # Moodle splits a name at underscores, and reads only the number.
                start = f"{slug(each.student.name or '') or 'Participant'}_{each.destination}"
                for name, path in each.files:
                    entry = zipfile.ZipInfo(f"{start}_assignsubmission_file_{name}")
                    archive.writestr(entry, path.read_bytes())
        self._zip.write(content.getvalue())
        if any(each.files for each in deliveries):
            steps.append(
                f"In Moodle, give {self._out} to 'Upload multiple feedback files in a zip'."
            )
        return steps


def _comment(path: Path) -> bytes:
    """Empty unless mlgen wrote the zip."""
    if not zipfile.is_zipfile(path):
        return b""
    with zipfile.ZipFile(path) as archive:
        return archive.comment if archive.comment.startswith(_COMMENT) else b""
