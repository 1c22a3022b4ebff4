"""Rows whose student is not on the roster, or who sat a spare."""

from collections import defaultdict
from collections.abc import Sequence

from mlgen.marking.issued_papers import IssuedPapers
from mlgen.marking.matching.claims import Claim, by_student
from mlgen.marking.matching.students import is_mistyped
from mlgen.model.paper import Student

# Where ids run in sequence, a stray one is a digit away from too many to hold them all.
_FEW = 3


def place_strangers(claims: Sequence[Claim], issued: IssuedPapers) -> None:
    """A row with an unknown id is offered as the work of a student who seems to have sent none."""
    present = by_student(claims)
    absent = {student.id: student for student in issued.known if student.id not in present}
    for claim in claims:
        typed, paper = claim.typed_id, claim.paper or claim.suggested_paper
        if claim.student is None and not claim.doubts and claim.paper:
            is_spare = claim.paper.header.role == "spare"
            is_close = any(is_mistyped(typed, each) for each in absent)
            if (claim.decision and typed) or (is_spare and not is_close):
                name = claim.submission.name or None
                claim.student = Student(typed or claim.paper.header.student.id, name)
        if claim.student is None:
            reason = f"the id {typed[:60]} is not on the roster" if typed else "it has no id"
            claim.doubts = claim.doubts or [reason]
            alike = [student for student in issued.known if is_mistyped(typed, student.id)]
            near = [student for student in alike if student.id in absent]
            claim.candidates = claim.candidates or (alike if len(alike) <= _FEW else [])
            if paper and paper.header.role == "student":
                claim.doubts.append(f"it seems to answer {issued.described(paper)}")
                claim.student, claim.paper = absent.get(paper.header.student.id), paper
            elif len(near) == 1:
                claim.student, claim.paper = near[0], paper or issued.own(near[0])
        elif claim.paper is None:
            named = f"no paper is called '{claim.typed_paper[:40]}'"
            claim.doubts.append(
                named if claim.typed_paper else "it needs its version under `paper`"
            )


def doubt_shared_spares(claims: Sequence[Claim]) -> None:
    takers: defaultdict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        if claim.student and claim.paper and claim.paper.header.role == "spare":
            takers[claim.paper.header.student.id].append(claim)
    for spare, group in takers.items():
        for claim in group if len(ids := by_student(group)) > 1 else ():
            claim.doubt(f"{spare} is named by several students: {', '.join(list(ids)[:5])}")
