"""How an assignment ended for one student. This is a stored format."""

from mlgen.model.exercise import Record
from mlgen.model.marks import Status
from mlgen.model.paper import Student


class Outcome(Record, frozen=True):
    student: Student
    status: Status
    # What goes into a gradebook, after any penalty and bonus. None while there is no final mark.
    points: float | None
    max_points: float
    # The path of their feedback from the assignment's folder, if they have any.
    feedback: str = ""
    late_penalty: float = 0
    bonus: float = 0
    # The folder of the make-up in which they have work, if the outcome is from one.
    sitting: str = ""
    # Of what their feedback says, by which `mlgen send` knows that it has changed.
    digest: str = ""
