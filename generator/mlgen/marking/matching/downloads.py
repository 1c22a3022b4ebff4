"""Which of two files is the newer, where only the downloads that held them can tell."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from mlgen.marking.decisions import RowDecision
from mlgen.marking.matching.claims import Claim
from mlgen.marking.stored_files import handed_by, place_of


def is_newer(claim: Claim, other: Claim) -> bool:
    """In one download, Canvas calls all of a sender's files late, or none."""
    one, two = claim.submission, other.submission
    if claim.batch is other.batch:
        return claim.received.download > other.received.download
    return one.sender.key == two.sender.key and one.is_late and not (two.is_late or two.time)


def without_mended(claims: Sequence[Claim], decided: Mapping[str, RowDecision]) -> list[Claim]:
    """A faulty file needs no decision while a sound one from a newer download counts."""
    ignored = {key.partition("-")[0] for key, each in decided.items() if each.is_ignored}
    sound: defaultdict[object, list[Claim]] = defaultdict(list)
    for claim in (each for each in claims if each.submission.file and each.submission.filled):
        if not claim.doubts and claim.received.key not in ignored:
            sound[handed_by(claim.submission)].append(claim)
            sound[place_of(claim.submission)].append(claim)

    def is_mended(claim: Claim) -> bool:
        sent = claim.submission
        if claim.decision or not sent.file or (sent.filled and not claim.doubts):
            return False
        rivals = [*sound[handed_by(sent)], *sound[place_of(sent)] * (not sent.filled)]
        return any(each.batch is claim.batch and is_newer(each, claim) for each in rivals)

    return [claim for claim in claims if not is_mended(claim)]
