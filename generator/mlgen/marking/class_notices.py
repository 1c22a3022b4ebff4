"""What a marking tells the instructor of decisions that it passed over, and of what it assumed."""

from collections.abc import Iterator, Sequence

from mlgen.marking.decisions import (
    EVERYONE,
    PartDecision,
)
from mlgen.marking.issued_papers import IssuedPapers
from mlgen.marking.matching.sittings import Sitting
from mlgen.model.marks import some


def idle_notice(
    decision: PartDecision, concerned: Sequence[Sitting], issued: IssuedPapers
) -> Iterator[str]:
    passed_over = [
        each.student.id
        for each in concerned
        if not decision.questions.keys() & issued.layout(each.paper).questions.values()
    ]
    if passed_over and not decision.is_from_review:
        whom = ", ".join(passed_over[:5]) + " and others" * bool(passed_over[5:])
        yield (
            f"{decision.place} was written for a question that is not on the paper of {whom}, so "
            "it does not count for them. To apply it, put their paper's code in a column `paper`."
        )


def grid_notices(sittings: Sequence[Sitting], issued: IssuedPapers) -> Iterator[str]:
    by_hand = [each for each in sittings if each.grid_rows and not each.has_answers]
    slots = issued.manifest.header.slots
    if earlier := [each.student.id for each in by_hand if not each.paper.header.has_slots(slots)]:
        yield f"Marked on an earlier paper, which their grid was made for: {some(earlier)}."
    if unknown := [each.student.id for each in by_hand if not each.has_version]:
        yield f"No version in the grid, so marked but with no feedback: {some(unknown)}."


def assumed_notices(
    sittings: Sequence[Sitting], decisions: Sequence[PartDecision], issued: IssuedPapers
) -> Iterator[str]:
    voids = (each for each in decisions if each.action == "void")
    if void := [
        f"{x.paper}:" * bool(x.paper) + x.part + f" for {x.student}" * (x.student != EVERYONE)
        for x in voids
    ]:
        yield f"Void, and so out of the maximum: {some(void)}."
    if found := [
        f"{each.student.id} ({each.paper.header.student.id})"
        for each in sittings
        if len(issued.versions) > 1 and any(claim.is_version_inferred for claim in each.claims)
    ]:
        yield f"No version given, so marked on the one that the answers show: {some(found)}."
