"""Files go to a student as a comment on their submission, and a mark as its grade."""

import time
from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from pathlib import Path

from mlgen.assignment.deliveries import Attempt, Kind
from mlgen.delivery.canvas import client, records
from mlgen.delivery.canvas.assignment import CanvasAssignment
from mlgen.delivery.canvas.client import RequestError
from mlgen.delivery.canvas.collecting import collected_folder, last_collected
from mlgen.delivery.routes import (
    Delivery,
    HeldError,
    Mark,
    NetworkRoute,
    Recipients,
    RefusedError,
    UncertainError,
)
from mlgen.marking.uploads.totals import Total
from mlgen.model.marks import SLACK, points_text
from mlgen.model.outcome import Outcome
from mlgen.model.paper import Student
from mlgen.support.errors import MlgenError

_EXCUSED = "excused"
# After these, Canvas has stopped work on the request. After a time-out it may not have.
_ENDED = (500, 503)
# So many students in a row for whom Canvas does not answer mean that it is down.
_MOST_UNANSWERED = 3


class CanvasRoute(NetworkRoute):
    name = "canvas"

    def __init__(self, assignment: CanvasAssignment, folder: Path, has_late_policy: bool) -> None:
        super().__init__(f"to {assignment.description}", assignment.settings)
        self._assignment, self._client = assignment, assignment.client
        self._has_late_policy = has_late_policy
        # By destination, which is the address of the submission.
        self._submissions = {
            self._destination(user): each for user, each in assignment.submissions().items()
        }
        self._collected = last_collected(collected_folder(folder, assignment))
        self._unanswered = 0

    def find(self, students: Sequence[Student], kinds: Collection[Kind]) -> Recipients:
        details = self._assignment.details
        if not details.published:
            raise MlgenError(f"Publish '{details.name}' in Canvas first, or nobody would see it.")
        if details.post_manually and "papers" in kinds:
            raise MlgenError(
                f"'{details.name}' posts grades manually, so Canvas would hide the papers. In the "
                "gradebook, set its Grade Posting Policy to Automatically."
            )
        if details.post_manually:
            self.notices.append("Students see this only once you choose Post Grades in Canvas.")
        found = self._assignment.match(students)
        for student, user in list(found.destinations.items()):
            found.destinations[student] = self._destination(user)
            if found.destinations[student] not in self._submissions:
                del found.destinations[student]
                found.unmatched[student] = "Canvas has not set them this assignment"
        return found

    def shown(self, destination: str) -> str:
        user = self._assignment.users[self._submissions[destination].user_id]
        return f"{user.name}, user {user.id}"

    def due(self, destination: str) -> datetime | None:
        return self._submissions[destination].cached_due_date

    def why_outdated(self, destination: str, outcome: Outcome) -> str:
        now = self._submissions[destination]
        seen = self._collected.get(str(now.user_id))
        is_new = now.submitted_at != seen if seen else outcome.status == "missing"
        why = "Canvas has newer work of theirs, which mlgen collect canvas will mark"
        return why if now.submitted_at and is_new else ""

    def mark(self, destination: str, outcome: Outcome) -> Mark:
        details, old = self._assignment.details, self._submissions[destination]
        if details.moderated_grading:
            raise HeldError("the assignment is moderated, so marks must be entered in Canvas")
        if outcome.points is None:
            return Mark(_EXCUSED)
        if old.excused:
            raise HeldError("they are excused in Canvas, which a mark would undo")
        if details.grading_type in ("pass_fail", "not_graded") or not details.points_possible:
            raise HeldError("the assignment takes no marks in points")
        if details.group_category_id and not details.grade_group_students_individually:
            raise HeldError("Canvas would give their mark to their whole group")
        total = Total(outcome.student, outcome.points, outcome.max_points)
        points, remarks = total.scaled_to(details.points_possible), []
        if old.entered_score is not None and abs(old.entered_score - float(points)) > 2 * SLACK:
            remarks.append(f"replaces {points_text(old.entered_score)} points")
        settles_lateness = self._has_late_policy or bool(outcome.late_penalty or outcome.sitting)
        if self._would_deduct(destination):
            if settles_lateness:
                remarks.append("no longer late in Canvas, which would deduct again")
            else:
                remarks.append("Canvas's late policy will lower it")
        # A grading scheme could take a bare number for the name of one of its grades.
        share = f"{100 * outcome.points / outcome.max_points:.4f}%"
        text = points if details.grading_type == "points" else share
        return Mark(text, "; ".join(remarks), settles_lateness)

    def deliver(self, delivery: Delivery, begin: Callable[[str], None]) -> None:
        path = self._path(delivery.destination)
        try:
            files = [
                self._client.upload(f"{path}/comments/files", name, place.read_bytes())
                for name, place in delivery.files
            ]
        except RequestError as error:
            self._unanswered = (self._unanswered + 1) * error.may_have_happened
            is_down = self._unanswered >= _MOST_UNANSWERED
            raise (MlgenError if is_down else RefusedError)(str(error)) from None
        self._unanswered = 0
        begin(reference := str(files[0]) if files else "")
        for wait in client.WAITS:
            try:
                self._client.put(path, self._body(delivery, files), records.Submission)
                return
            except RequestError as error:
                if not error.may_have_happened:
                    raise RefusedError(str(error)) from None
                failure = error
            time.sleep(wait)
            try:
                if self._has_file(delivery.destination, reference):
                    return
            except MlgenError:
                break
            if files and failure.status not in _ENDED:
                break
        raise UncertainError(f"{failure}. The next run will look whether it arrived")

    def has_arrived(self, attempt: Attempt) -> bool | None:
        """A mark alone counts as not there, since it does no harm to set it twice."""
        if attempt.destination not in self._submissions:
            return None
        return self._has_file(attempt.destination, attempt.reference)

    def close(self) -> None:
        self._client.session.close()

    def _destination(self, user: int | str) -> str:
        return f"{self._client.server}/{self._assignment.path}/{user}"

    def _path(self, destination: str) -> str:
        return destination.removeprefix(f"{self._client.server}/")

    def _would_deduct(self, destination: str) -> bool:
        return self._submissions[destination].late and self._assignment.deducts_for_lateness

    def _has_file(self, destination: str, file: str) -> bool:
        """Canvas saves the comment after the grade, so the one vouches for the other."""
        path = f"{self._path(destination)}?include[]=submission_comments"
        comments = self._client.get(path, records.Submission).submission_comments if file else []
        return any(str(each.id) == file for comment in comments for each in comment.attachments)

    def _body(self, delivery: Delivery, files: list[int]) -> dict[str, object]:
        body: dict[str, object] = {}
        if files:
            # A student sees only the comments of the attempt that they are looking at.
            attempt = self._submissions[delivery.destination].attempt
            body["comment"] = {"text_comment": delivery.text, "file_ids": files, "attempt": attempt}
        if mark := delivery.mark:
            grade = {"excuse": "true"} if mark.text == _EXCUSED else {"posted_grade": mark.text}
            is_settled = mark.settles_lateness and self._would_deduct(delivery.destination)
            body["submission"] = grade | ({"late_policy_status": "none"} if is_settled else {})
        return body
