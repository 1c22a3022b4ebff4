"""A term: its assessments, its students and their totals."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from mlgen.course.arithmetic import added, letter_for, rounded, score_of, weigh
from mlgen.course.assessments import Assessment
from mlgen.course.course_file import Category, Course
from mlgen.course.members import Member, course_members
from mlgen.course.states import States
from mlgen.model.paper import Student
from mlgen.model.totals import (
    AWAITED,
    HELD,
    UPLOADED,
    AssignmentMark,
    CategoryMark,
    Standing,
    StudentTotal,
)
from mlgen.roster import Roster

# For folders that are named with no course file.
PLAIN_SUM = Course(name="", category=(Category(name="", weight=100),))


@dataclass(frozen=True)
class Term:
    course: Course
    # Those of each category.
    groups: Sequence[Sequence[Assessment]]
    students: list[Student]
    totals: list[StudentTotal]
    # The assignment whose roster was taken for the class.
    newest: Assessment | None
    # The ids in an assessment that no roster has.
    strangers: dict[Assessment, list[str]]

    @property
    def assessments(self) -> list[Assessment]:
        return [each for group in self.groups for each in group]

    @property
    def is_weighted(self) -> bool:
        return self.course is not PLAIN_SUM

    @property
    def uploaded_percents(self) -> list[float]:
        return [t.percent for t in self.totals if t.status in UPLOADED and t.percent is not None]


def add_up(course: Course, groups: Sequence[Sequence[Assessment]], roster: Roster | None) -> Term:
    assessments = [each for group in groups for each in group]
    members, newest = course_members(assessments, roster)
    members = [each for each in members if each.is_enrolled or each.selves]
    members.sort(key=lambda each: not each.is_enrolled)
    states, totals = States(assessments, members), []
    for member in members:
        marks = [
            [states.mark(member, each, category.name) for each in group]
            for category, group in zip(course.category, groups, strict=True)
        ]
        totals.append(_total(course, member, marks))
    students = [each.student for each in members]
    return Term(course, groups, students, totals, newest, states.strangers)


def _total(course: Course, member: Member, groups: list[list[AssignmentMark]]) -> StudentTotal:
    percent, categories = weigh(course, groups)
    marks = [each for group in groups for each in group]
    if course is PLAIN_SUM:
        points, most = added([score_of(each) for each in marks if each.points is not None])
        categories = []
    else:
        points, most = percent or Fraction(), Fraction(0 if percent is None else 100)
    shown = None if percent is None else rounded(percent, course.decimals)
    is_unfinished = any(c.weight and not g for c, g in zip(course.category, groups, strict=True))
    status = _standing(member, marks, is_unfinished or percent is None)
    return StudentTotal(
        member.student.id,
        member.student.name,
        status,
        float(points),
        float(most),
        None if shown is None else float(shown),
        letter_for(shown, course.letters) if shown is not None and status in UPLOADED else None,
        any(each.status == "before joining" for each in marks),
        [*_notes(marks, categories)],
        categories,
        marks,
    )


def _standing(member: Member, marks: Sequence[AssignmentMark], is_unfinished: bool) -> Standing:
    if not member.is_enrolled:
        return "dropped out" if member.is_listed else "not enrolled"
    if any(each.status in HELD for each in marks):
        return "provisional"
    return "so far" if is_unfinished or any(each.status in AWAITED for each in marks) else "final"


def _notes(marks: Sequence[AssignmentMark], categories: Sequence[CategoryMark]) -> Iterator[str]:
    names: defaultdict[str, list[str]] = defaultdict(list)
    for mark in marks:
        if mark.status != "marked":
            names[mark.status].append(mark.name)
        if mark.is_dropped:
            names["lowest, and dropped"].append(mark.name)
    for category in categories:
        if category.percent is None:
            names["weight shared out, as nothing in it counts"].append(category.name)
    return (f"{what.capitalize()}: {', '.join(each)}." for what, each in names.items())
