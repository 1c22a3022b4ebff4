"""What is known about one submission while it is being matched."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from mlgen.marking.decisions import RowDecision
from mlgen.marking.matching.fit import Trial
from mlgen.model.manifest import StoredPaper
from mlgen.model.marks import PartMark
from mlgen.model.paper import Student
from mlgen.model.submission import Batch, Received, Submission

Script = tuple[StoredPaper, Mapping[str, str]]
# Marks each paper from the answers beside it.
MarkScripts = Callable[[Sequence[Script]], Iterable[list[PartMark]]]


@dataclass(eq=False)
class Claim:
    received: Received
    batch: Batch
    decision: RowDecision | None
    typed_id: str = ""
    student: Student | None = None
    # Others whose work it may be.
    candidates: list[Student] = field(default_factory=list)
    paper: StoredPaper | None = None
    # A paper that the answers fit better, for a person to confirm.
    suggested_paper: StoredPaper | None = None
    # On the paper that it fits best. Every claim with answers gets one when papers are matched.
    trial: Trial = field(init=False)
    # The name of another assignment that it fits better.
    other_assignment: str = ""
    # Another's paper that it is, or that its answers fit better than the one that it is marked on.
    answered_paper: StoredPaper | None = None
    # Whether it has the time of a file that its answers cannot have been copied from.
    is_newer_than_time: bool = False
    is_version_inferred: bool = False
    # Why it needs a person.
    doubts: list[str] = field(default_factory=list)

    @property
    def submission(self) -> Submission:
        return self.received.submission

    @property
    def typed_paper(self) -> str:
        return self.decision.paper if self.decision else self.submission.paper

    @property
    def is_anonymous(self) -> bool:
        """Whether one slip in a typed id could make it somebody else's."""
        submission = self.submission
        return not (submission.name or any(submission.accounts) or submission.file)

    def doubt(self, reason: str) -> None:
        """Nothing is doubted about a submission that a person has already looked at."""
        if self.decision is None and reason not in self.doubts:
            self.doubts.append(reason)


def by_student(claims: Iterable[Claim]) -> dict[str, list[Claim]]:
    groups: dict[str, list[Claim]] = {}
    for claim in claims:
        if claim.student:
            groups.setdefault(claim.student.id, []).append(claim)
    return groups


def without_repeats(claims: Sequence[Claim]) -> list[Claim]:
    """A file in two downloads counts once, and is late only if both say so."""
    first: dict[object, Claim] = {}
    for claim in claims:
        submission = claim.submission
        same = (claim.received.key, submission.time) if submission.file else claim
        if (kept := first.setdefault(same, claim)) is not claim:
            described = replace(
                kept.submission, is_late=kept.submission.is_late and submission.is_late
            )
            kept.received = replace(kept.received, submission=described)
    return list(first.values())
