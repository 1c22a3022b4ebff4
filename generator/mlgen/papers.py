"""Papers and how they are printed. Like the records, these are a stored format."""

from typing import Literal

from mlgen.records import Exercise, Record

PageSize = Literal["a4", "letter"]
FormulaPlace = Literal["given", "sheet", "none"]


class Design(Record, frozen=True):
    """What every paper of an assignment shares, apart from its exercises."""

    course: str = "Machine Learning and Statistics"
    title: str = "Exam"
    date: str = ""
    duration: str = ""
    instructions: str = ""
    page: PageSize = "a4"
    formulas: FormulaPlace = "given"


class Student(Record, frozen=True):
    id: str | None
    name: str | None


class Paper(Record, frozen=True):
    student: Student
    exercises: list[Exercise]

    @property
    def points(self) -> float:
        return sum(exercise.points for exercise in self.exercises)

    @property
    def minutes(self) -> int:
        """The estimate, rounded up to five minutes."""
        return -(-sum(exercise.minutes for exercise in self.exercises) // 5) * 5
