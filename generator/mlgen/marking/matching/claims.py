"""What is known about one submission while it is being matched."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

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
        return not (self.submission.name or any(self.submission.accounts))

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
