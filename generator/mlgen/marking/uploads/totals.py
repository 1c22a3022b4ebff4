"""A student's total, the ids by which a platform may know them, and a file of totals."""

from collections.abc import Iterable
from dataclasses import dataclass

from mlgen.model.marks import SLACK, points_text
from mlgen.model.paper import Student
from mlgen.roster.ids import has_made_id


@dataclass(frozen=True)
class Total:
    """A voided part lowers `max_points`. At 0 there is no mark."""

    student: Student
    points: float
    max_points: float
    is_excused: bool = False

    @property
    def is_over_full(self) -> bool:
        return self.points > self.max_points + SLACK

    def scaled_to(self, out_of: float, may_exceed: bool = True) -> str:
        if self.is_excused:
            return "EX"
        points = self.points if may_exceed else min(self.points, self.max_points)
        return points_text(points * out_of / self.max_points)


@dataclass(frozen=True)
class Upload:
    file_name: str
    content: bytes
    notices: list[str]


def with_marks(totals: Iterable[Total], takes_excused: bool = False) -> list[Total]:
    """The others get no row, since an empty cell erases a mark that is already there."""
    return [total for total in totals if (takes_excused if total.is_excused else total.max_points)]


def student_number(student: Student) -> str:
    """Empty if the id only stands in for one, and so could be somebody else's number."""
    accounts = {student.accounts.get(kind) for kind in ("canvas_id", "login")}
    return "" if student.id in accounts or "@" in student.id or has_made_id(student) else student.id


def email_address(student: Student) -> str:
    return student.accounts.get("email") or (student.id if "@" in student.id else "")
