"""Finding an assignment in Canvas, and which of its students is which on the roster."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from mlgen.delivery.canvas import records
from mlgen.delivery.canvas.client import Client, RequestError, is_secure
from mlgen.delivery.recipients import email_key, paired
from mlgen.delivery.routes import Recipients
from mlgen.delivery.settings import Connection
from mlgen.marking.uploads.totals import student_number
from mlgen.model.manifest import ManifestHeader
from mlgen.model.marks import some
from mlgen.model.paper import Student
from mlgen.roster.directory import id_key
from mlgen.roster.full_names import names_agree
from mlgen.support.errors import MlgenError

_ADDRESS = re.compile(
    r"(?:(https?)://)?([\w-]+(?:\.[\w-]+)*|\[[0-9a-f:]+\])(:\d{1,5})?"
    r"(?:/courses/(\d+)(?:/assignments/(\d+))?)?(?:[/?#].*)?",
    re.ASCII,
)


def address_parts(typed: str) -> dict[str, str]:
    """The server, and the course and assignment too if this is the address of their page."""
    found = _ADDRESS.fullmatch(typed.strip().lower())
    port = found[3] if found and found[3] not in (None, ":443") else ""
    if not found or not is_secure(server := f"{found[1] or 'https'}://{found[2]}{port}"):
        raise MlgenError("Give Canvas's address with https, such as https://canvas.b.edu.")
    parts = {"server": server, "course_id": found[4], "assignment": found[5]}
    return {name: value for name, value in parts.items() if value}


class CanvasAssignment:
    def __init__(self, connection: Connection, token: str, header: ManifestHeader) -> None:
        server, course = address_parts(connection.needed("server")), connection.needed("course_id")
        if not re.fullmatch("[0-9]+", course):
            raise MlgenError("--course-id is the number after /courses/ in the course's address.")
        self.client = Client(server["server"], token)
        self._course = f"courses/{course}"
        try:
            title = self.client.get(self._course, records.Course).name
        except RequestError as error:
            raise MlgenError(f"Course {course} cannot be opened: {error}.") from None
        self.details = self._chosen(connection.values.get("assignment"), header)
        self.path = f"{self._course}/assignments/{self.details.id}/submissions"
        self.description = f"'{self.details.name}' in '{title}', at {self.client.server}"
        self.settings = {
            "server": self.client.server,
            "course_id": course,
            "assignment": str(self.details.id),
        }

    @cached_property
    def users(self) -> dict[int, records.User]:
        query = "enrollment_type[]=student&include[]=email"
        found = self.client.pages(f"{self._course}/users?{query}", list[records.User])
        return {each.id: each for each in found}

    @cached_property
    def deducts_for_lateness(self) -> bool:
        try:
            policies = self.client.get(f"{self._course}/late_policy", records.CoursePolicies)
        except RequestError as error:
            if error.status == 404:  # the course has none
                return False
            raise
        return policies.late_policy.late_submission_deduction_enabled

    def submissions(self, query: str = "") -> dict[int, records.Submission]:
        found = self.client.pages(self.path + query, list[records.Submission])
        return {each.user_id: each for each in found}

    def match(self, students: Sequence[Student]) -> Recipients:
        """The destinations are users' ids."""
        accounts = ((key, str(user.id)) for user in self.users.values() for key in _user_keys(user))
        found = paired(students, _student_keys, accounts, "account in Canvas")
        for each in students:
            to = found.destinations.get(each.id)
            if to and _is_somebody_else(each, self.users[int(to)]):
                del found.destinations[each.id]
                found.unmatched[each.id] = "their id belongs to another name or account in Canvas"
        return found

    def _chosen(self, typed: str | None, header: ManifestHeader) -> records.Assignment:
        known = list(self.client.pages(f"{self._course}/assignments", list[records.Assignment]))
        titles = [typed] if typed else [*dict.fromkeys([header.design.title, header.name])]
        fitting = [each for each in known if str(each.id) == typed] or [
            each for each in known if _plain(each.name) in map(_plain, titles)
        ]
        if len(fitting) != 1:
            listed = some([f"{each.id} ({each.name})" for each in fitting or known]) or "none"
            raise MlgenError(
                f"{'Several assignments' if fitting else 'No assignment'} in Canvas "
                f"{'are' if fitting else 'is'} called {' or '.join(map(repr, titles))}. Make it "
                f"there, or give its number with --assignment. Canvas has: {listed}."
            )
        return fitting[0]


def _plain(title: str) -> str:
    return " ".join(re.split(r"[\s_-]+", title.casefold())).strip()


def _user_keys(user: records.User) -> Iterator[str]:
    yield f"canvas {user.id}"
    yield from (f"name {each.lower()}" for each in (user.email, user.login_id) if each)
    yield from (f"number {id_key(each)}" for each in (user.sis_user_id, user.login_id) if each)


def _student_keys(student: Student) -> Iterator[str]:
    yield f"canvas {student.accounts.get('canvas_id', '')}"
    yield f"name {email_key(student)}"
    yield f"name {student.accounts.get('login', '').lower()}"
    yield f"number {id_key(student_number(student))}"


def _is_somebody_else(student: Student, user: records.User) -> bool:
    """Two lists may number their students differently, and share a number by chance."""
    if own := student.accounts.get("canvas_id"):
        return own != str(user.id)
    shared = set(_student_keys(student)).intersection(_user_keys(user))
    is_by_number = all(key.startswith("number") for key in shared)
    return is_by_number and bool(student.name) and not names_agree(student.name, user.name)
