"""From a class's submissions to one sitting for each student, with all that is in doubt."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mlgen.marking.decisions import RowDecision
from mlgen.marking.issued import IssuedPapers
from mlgen.marking.matching import misfits
from mlgen.marking.matching.claims import Claim, MarkScripts, by_student
from mlgen.marking.matching.merging import doubt_several_senders, merged
from mlgen.marking.matching.papers import PaperMatcher, Trial, stated_paper
from mlgen.marking.matching.students import identify, is_mistyped
from mlgen.model.manifest import StoredPaper
from mlgen.model.marks import Doubt
from mlgen.model.paper import Student
from mlgen.model.submission import Batch
from mlgen.roster.directory import Directory

# Where ids run in sequence, a stray one is a digit away from too many to hold them all.
_FEW = 3


@dataclass
class Sitting:
    student: Student
    paper: StoredPaper
    # By the paper's columns. One that none of the student's submissions had is left out.
    answers: dict[str, str] = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)

    @property
    def has_answers(self) -> bool:
        return any(self.answers.values())


@dataclass
class Matching:
    sittings: dict[str, Sitting] = field(default_factory=dict)
    unknown: list[Doubt] = field(default_factory=list)
    # Files that seem not to be this assignment's at all, and why.
    misfits: list[tuple[Batch, str]] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def match_class(
    issued: IssuedPapers,
    batches: Sequence[Batch],
    decisions: Mapping[str, RowDecision],
    mark: MarkScripts,
    others: misfits.OtherAssignments,
) -> Matching:
    every = [Claim(row, batch, decisions.get(row.key)) for batch in batches for row in batch.rows]
    ignored = [claim for claim in every if claim.decision and claim.decision.is_ignored]
    every = [claim for claim in every if claim not in ignored]
    directory, matching = Directory(issued.known), Matching()
    if places := "; ".join(claim.submission.place for claim in ignored):
        matching.notices.append(
            f"Ignored, as you decided: {places}. To undo it, --forget the table and give it anew."
        )
    identify(every, directory)
    for claim in (each for each in every if each.received.now_under):
        claim.doubt(f"the file now has these answers under {claim.received.now_under}")
    claims = [claim for claim in every if claim.submission.filled]
    trials = PaperMatcher(issued, mark).match(claims)
    _place_strangers(claims, issued)
    _doubt_shared_spares(claims)
    elsewhere = misfits.doubt_other_assignments(trials, others, mark)
    for batch in batches:
        own = {claim: trial for claim, trial in trials.items() if claim.batch is batch}
        _judge_file(batch, own, elsewhere, issued, matching)
    groups = by_student(claims)
    absent = [student for student in issued.enrolled if student.id not in groups]
    for own_claims in groups.values():
        doubt_several_senders(own_claims, directory, absent)
    sittings = {name: _sitting(group, trials, issued, matching) for name, group in groups.items()}
    _doubt_other_lengths(sittings, groups, issued)
    for claim in every:
        if claim.student and claim.student.id not in matching.sittings:
            paper = stated_paper(claim, issued) if claim.student.id not in sittings else None
            empty = Sitting(claim.student, paper or issued.manifest.papers[0])
            matching.sittings[claim.student.id] = sittings.get(claim.student.id, empty)
    for claim in (each for each in claims if each.doubts):
        _file_doubt(claim, groups, issued, matching)
    return matching


def _place_strangers(claims: Sequence[Claim], issued: IssuedPapers) -> None:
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


def _doubt_shared_spares(claims: Sequence[Claim]) -> None:
    takers: defaultdict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        if claim.student and claim.paper and claim.paper.header.role == "spare":
            takers[claim.paper.header.student.id].append(claim)
    for spare, group in takers.items():
        for claim in group if len(ids := by_student(group)) > 1 else ():
            claim.doubt(f"{spare} is named by several students: {', '.join(list(ids)[:5])}")


def _judge_file(
    batch: Batch,
    trials: Mapping[Claim, Trial],
    elsewhere: Mapping[Claim, str],
    issued: IssuedPapers,
    matching: Matching,
) -> None:
    claims = list(trials)
    reason = misfits.misfit_of_file(trials, elsewhere, issued)
    strange, lacks_some = misfits.strange_columns(claims, issued)
    if strange and lacks_some:
        reason = f"no paper has a blank {', '.join(strange[:10])}"
    elif strange:
        matching.notices.append(
            f"{batch.name} has columns that no paper has: {', '.join(strange)}."
        )
    is_unnamed = [claim.typed_paper and not issued.named(claim.typed_paper) for claim in claims]
    if claims and all(
        not claim.student or (unnamed and claim.doubts)
        for claim, unnamed in zip(claims, is_unnamed, strict=True)
    ):
        first = f"in row {claims[0].submission.row}, {claims[0].doubts[0]}"
        reason = reason or f"it has no row that can be marked: {first}"
    if reason:
        matching.misfits.append((batch, reason))


def _sitting(
    own: Sequence[Claim], trials: Mapping[Claim, Trial], issued: IssuedPapers, matching: Matching
) -> Sitting:
    """Rows in doubt overwrite nothing, and give the points so far only if there are no others."""
    counted = [claim for claim in own if not claim.doubts]
    student = own[0].student
    assert student is not None
    if not counted:
        return Sitting(student, own[-1].paper or trials[own[-1]].paper, own[-1].submission.answers)
    paper, answers = merged(counted, trials, issued)
    if len(counted) > 1:
        matching.notices.append(
            f"{student.id} has {len(counted)} submissions. The newest answer to each blank counts."
        )
    if paper.header.slots != issued.manifest.header.slots:
        matching.notices.append(f"{student.id} is marked on {paper.header.code}, an earlier paper.")
    return Sitting(student, paper, answers)


def _doubt_other_lengths(
    sittings: Mapping[str, Sitting], groups: Mapping[str, list[Claim]], issued: IssuedPapers
) -> None:
    """An upload has one maximum, and scaling a shorter paper up to it is a person's choice."""
    usual = issued.layout(issued.usual([each.paper for each in sittings.values()])).worth
    for name, sitting in sittings.items():
        worth = issued.layout(sitting.paper).worth
        if worth != usual and not any(claim.decision for claim in groups[name]):
            groups[name][-1].doubt(
                f"it answers {issued.described(sitting.paper)}, which is out of {worth:g}, "
                f"while the class's paper is out of {usual:g}"
            )


def _file_doubt(
    claim: Claim, groups: Mapping[str, list[Claim]], issued: IssuedPapers, matching: Matching
) -> None:
    """What it suggests must be safe to accept: nobody is offered a classmate's paper."""
    submission, paper, student = (
        claim.submission,
        claim.suggested_paper or claim.paper,
        claim.student,
    )
    owner = paper.header.student if paper and paper.header.role == "student" else None
    is_second_row = bool(student and claim.is_anonymous and len(groups[student.id]) > 1)
    likeliest = owner if owner and is_second_row else student
    is_own_edition = owner and student and owner.id == student.id and claim.suggested_paper
    doubt = Doubt(
        key=claim.received.key,
        place=submission.place,
        row=submission.row,
        id=claim.typed_id,
        name=submission.name,
        reason="; ".join(claim.doubts),
        student=likeliest.id if likeliest else "",
        paper=issued.name_of(paper) if paper and (is_own_edition or not owner) else "",
    )
    (matching.sittings[student.id].doubts if student else matching.unknown).append(doubt)
    for other in filter(None, (*claim.candidates, owner)):
        empty = Sitting(other, issued.own(other) or issued.manifest.papers[0])
        sitting = matching.sittings.setdefault(other.id, empty)
        # The row may be this student's newest.
        is_news = not submission.filled.items() <= sitting.answers.items()
        would_count = is_news and (is_second_row or not student)
        if doubt not in sitting.doubts and (would_count or not sitting.has_answers):
            sitting.doubts.append(doubt)
