"""The fields that mlgen reads from Canvas's answers."""

from datetime import datetime

from msgspec import Struct


class Course(Struct):
    name: str = ""


class Assignment(Struct):
    id: int
    name: str
    points_possible: float | None = None
    grading_type: str = "points"
    published: bool = True
    post_manually: bool = False
    moderated_grading: bool = False
    group_category_id: int | None = None
    grade_group_students_individually: bool | None = False


class User(Struct):
    id: int
    name: str = ""
    # Each of these needs a permission of its own.
    email: str | None = None
    login_id: str | None = None
    sis_user_id: str | None = None


class File(Struct):
    id: int
    display_name: str = ""
    size: int | None = None
    url: str | None = None


class Comment(Struct):
    attachments: list[File] = []


class Submission(Struct):
    """Canvas has one for each student who is set the assignment, even before they hand in."""

    user_id: int = 0
    attempt: int | None = None
    submitted_at: datetime | None = None
    submission_type: str | None = None
    # Their own due time, after any override.
    cached_due_date: datetime | None = None
    late: bool = False
    excused: bool | None = None
    # Before the late policy's deduction.
    entered_score: float | None = None
    body: str | None = None
    url: str | None = None
    attachments: list[File] = []
    submission_comments: list[Comment] = []
    submission_history: list["Submission"] = []


class LatePolicy(Struct):
    late_submission_deduction_enabled: bool = False


class CoursePolicies(Struct):
    late_policy: LatePolicy
