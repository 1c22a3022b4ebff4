"""How one assessment stands for one student."""

from collections.abc import Sequence

from mlgen.course.assessments import Assessment
from mlgen.course.members import Member
from mlgen.marking.decisions import EVERYONE
from mlgen.marking.late.adjusting import Timeline
from mlgen.marking.late.schedule import is_after
from mlgen.model.paper import Student
from mlgen.model.totals import AssignmentMark, State


class States:
    def __init__(self, assessments: Sequence[Assessment], members: Sequence[Member]) -> None:
        self._rostered = [each for each in assessments if each.roster]
        strangers = [each for each in members if not each.is_listed]
        # The ids in each table with no roster that are nobody's, and so may be mistyped.
        self.strangers = {
            each: ids
            for each in assessments
            if not each.roster and (ids := [m.student.id for m in strangers if each in m.selves])
        }

    def mark(self, member: Member, assessment: Assessment, category: str) -> AssignmentMark:
        own = member.selves.get(assessment)
        outcome = assessment.outcomes.get(own.id) if own else None
        if outcome and outcome.status != "missing":
            return AssignmentMark(
                assessment.name,
                category,
                outcome.status,
                outcome.points,
                outcome.max_points if outcome.status == "marked" else assessment.max_points,
                outcome.late_penalty,
                outcome.bonus,
            )
        state = self._without_work(member, assessment)
        points = 0.0 if state == "missing" else None
        return AssignmentMark(assessment.name, category, state, points, assessment.max_points)

    def _without_work(self, member: Member, assessment: Assessment) -> State:
        if assessment not in member.rosters and (away := self._away(member, assessment)):
            return away
        student = member.selves.get(assessment, member.student)
        state = _by_deadline(student, assessment.timeline) if assessment.timeline else None
        if state != "excused" and (assessment.unclaimed or assessment in self.strangers):
            return "to review"
        if state:
            return state
        if not assessment.is_marked:
            return "not marked yet"
        # No row in the teacher's own table may be a 0, or a mark that is still to come.
        return "to mark" if assessment.started is None else "missing"

    def _away(self, member: Member, assessment: Assessment) -> State | None:
        """What has no roster is for everyone, unless the rosters show that they were not there."""
        when = assessment.started
        times = [each.started or 0 for each in member.rosters]
        if when is not None and member.is_enrolled and all(when < each for each in times):
            without = (each for each in self._rostered if each not in member.rosters)
            first = min(times, default=float("inf"))
            if any(when <= (each.started or 0) < first for each in without):
                return "before joining"
        if not member.is_enrolled and times and (when is None or when > max(times)):
            return "after leaving"
        is_for_others = assessment.roster or not member.is_listed
        return "not on its roster" if is_for_others else None


def _by_deadline(student: Student, timeline: Timeline) -> State | None:
    """Why a student with no work is not missing it, if they are not."""
    terms = timeline.deadlines.terms(student)
    end = terms.cutoff or terms.on_time_until
    if terms.is_excused:
        return "excused"
    if terms.handed_in and terms.handed_in.student != EVERYONE:
        return "to mark"
    if timeline.joined_late(student, terms):
        return "before joining"
    has_time = not is_after(timeline.now, end) if end else terms.extension
    return "not yet due" if has_time else None
