"""Everyone who was ever in the course, and who each is in every assessment."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from mlgen.course.assessments import Assessment
from mlgen.model.paper import Student
from mlgen.roster import Roster
from mlgen.roster.directory import Directory
from mlgen.roster.id_changes import with_earlier_selves
from mlgen.roster.ids import own_accounts
from mlgen.roster.same_student import HAVE_BOTH, lacks_number, refuse_one_or_two
from mlgen.support.errors import MlgenError

_LIST_BOTH = "list both on that roster, and give one who has left the Status 'dropped'"


@dataclass(eq=False)
class Member:
    student: Student
    is_enrolled: bool
    # Whether any roster has them. If none does, their id may be another's, mistyped.
    is_listed: bool
    selves: dict[Assessment, Student] = field(default_factory=dict)
    # The assignments that have them on their rosters.
    rosters: list[Assessment] = field(default_factory=list)


def course_members(
    assessments: Sequence[Assessment], roster: Roster | None
) -> tuple[list[Member], Assessment | None]:
    """Also returns the assignment whose roster is taken for the class, if one is."""
    newest_first = sorted(assessments, key=lambda each: each.started or 0)[::-1]
    rostered = _of_this_class([each for each in newest_first if each.roster], roster)
    # A small roster is for a resit or an extra task, and does not say that all the others left.
    largest = max((len(each.roster) for each in rostered), default=0)
    newest = next((each for each in rostered if 2 * len(each.roster) >= largest), None)
    if roster:
        members = [Member(each, True, True) for each in roster.students]
        ids = {each.id for each in roster.students}
        members += [Member(each, False, True) for each in roster.left if each.id not in ids]
        current, newest = [], None
    else:
        members, current = [], rostered[: rostered.index(newest) + 1] if newest else []
    # The class comes first, so that its order, ids and names are the ones that are shown.
    for assessment in dict.fromkeys([*current[::-1], *rostered]):
        _add(members, assessment, assessment in current)
    for assessment in (each for each in newest_first if not each.roster):
        _add(members, assessment, not (roster or rostered))
    return members, newest


def _of_this_class(rostered: list[Assessment], roster: Roster | None) -> list[Assessment]:
    """Without those that were never marked and have only other people, such as a trial."""
    marked = [student for each in rostered if each.is_marked for student in each.roster]
    known = Directory([*marked, *(roster.students if roster else ())])
    return [
        each
        for each in rostered
        if not known.students
        or any(known.candidates(one) for s in each.roster for one in (s.id, *s.former_ids))
    ]


def _refuse_namesakes(members: list[Member], selves: list[Student | None], size: int) -> None:
    """A class whose ids have all changed is known by its names. Another section is not."""
    pairs = [(m.student, earlier) for m, earlier in zip(members, selves, strict=True) if earlier]
    for now, earlier in pairs if 2 * len(pairs) < min(size, len(members)) else ():
        is_by_id = Directory([now]).candidates(earlier.id) or Directory([earlier]).candidates(
            now.id
        )
        is_by_account = own_accounts(now) & own_accounts(earlier)
        if not (is_by_id or is_by_account or lacks_number(now) or lacks_number(earlier)):
            refuse_one_or_two(earlier, now)


def _add(members: list[Member], assessment: Assessment, enrols: bool) -> None:
    theirs, listed = assessment.students, {each.id for each in assessment.roster}
    try:
        pairs = with_earlier_selves([each.student for each in members], theirs)
        _refuse_namesakes(members, [earlier for _, earlier in pairs], len(theirs))
    except MlgenError as error:
        raise MlgenError(
            f"It is unclear who is who in {assessment.path}, 'the earlier roster' here. "
            f"{str(error).replace(HAVE_BOTH, _LIST_BOTH)} Name your roster with --roster or in the "
            "course file. An id that was mistyped is best corrected in its table of marks."
        ) from None
    found = {}
    for member, (fuller, earlier) in zip(members, pairs, strict=True):
        if earlier:
            found[earlier.id] = member
        # A roster may know an id's lost zeros or an email. What students typed knows no better.
        if earlier and (earlier.id in listed or enrols):
            former = dict.fromkeys((*member.student.former_ids, *fuller.former_ids))
            member.student = replace(fuller, former_ids=tuple(former))
    for student in theirs:
        if student.id not in found:
            found[student.id] = Member(student, enrols and not listed, enrols)
            members.append(found[student.id])
        member = found[student.id]
        member.selves[assessment] = student
        member.student = replace(member.student, name=member.student.name or student.name)
        if student.id in listed:
            member.rosters.append(assessment)
            member.is_listed, member.is_enrolled = True, member.is_enrolled or enrols
