"""One student's submissions put together: for each blank, the newest answer counts."""

from collections.abc import Sequence
from itertools import combinations

from mlgen.marking.inputs.submission_order import oldest_first
from mlgen.marking.issued_papers import IssuedPapers, owner_of
from mlgen.marking.matching.claims import Claim
from mlgen.marking.matching.downloads import is_newer
from mlgen.marking.matching.students import are_alike, email_of, is_mistyped
from mlgen.model.manifest import StoredPaper
from mlgen.model.paper import Student
from mlgen.roster.directory import Directory


def doubt_several_senders(
    own: Sequence[Claim], directory: Directory, absent: Sequence[Student]
) -> None:
    """Rows under one id may be two students', of whom one must not overwrite the other."""
    sound = [claim for claim in own if not claim.doubts]
    # The student's own email vouches for a row.
    vouched = [claim for claim in sound if directory.find(email_of(claim))]
    for one, other in combinations(sound[-20:], 2):
        if reason := _why_two_people(one, other, absent):
            for claim, second in ((one, other), (other, one)):
                if claim not in vouched:
                    claim.doubt(f"{second.submission.place} has the same id and {reason}")


def _why_two_people(one: Claim, other: Claim, absent: Sequence[Student]) -> str:
    names, emails = (one.submission.name, other.submission.name), (email_of(one), email_of(other))
    if all(emails):
        return "another email" * (emails[0] != emails[1])
    if not are_alike(*names):
        return "another name"
    if not (one.paper and one.paper.header.role == "version"):
        return ""  # on a paper of one's own, the answers show whose they are
    is_untimed = one.batch is other.batch and one.submission.time is None
    changed = 0 if all(names) else len(_disagreements(one, other))
    if (is_untimed and changed) or (absent and changed > 1):
        return "other answers" + ", and may be those of someone who is missing" * bool(absent)
    for each in absent:
        if is_mistyped(each.id, one.typed_id) and are_alike(each.name or "", max(names, key=len)):
            other.candidates.append(each)
            return f"{each.id}, which is like it, has sent nothing"
    return ""


def merged(own: Sequence[Claim], issued: IssuedPapers) -> tuple[StoredPaper, dict[str, str]]:
    """The paper to mark, and the answers under its columns. Each claim must have a paper."""
    papers = {claim: claim.paper for claim in own if claim.paper}
    ordered = _in_order(own)
    newest = ordered[-1]
    paper = issued.to_mark_on(papers[newest])
    layout = issued.layout(paper)
    answers: dict[str, str] = {}
    for claim in ordered:
        if owner_of(papers[claim].header) != owner_of(paper.header):
            for one, other in ((claim, newest), (newest, claim)):
                one.doubt(f"{other.submission.place} answers {issued.described(papers[other])}")
            continue
        sat = issued.layout(papers[claim])
        blanks = (blank for part in claim.trial.parts for blank in part.blanks)
        # A form may insist on something in every box, so a dash or n/a replaces no answer.
        skipped = {blank.column: "" for blank in blanks if blank.verdict == "unanswered"}
        given = layout.moved_here(claim.submission.filled | skipped, sat)
        for column, text in layout.moved_here(claim.submission.answers, sat).items():
            answers[column] = given.get(column) or answers.get(column) or text
    for claim in ordered[:-1]:
        asked = issued.layout(papers[claim]).blanks
        replaced = (
            c for c in claim.submission.filled if asked.get(c) not in layout.blanks.values()
        )
        if any(column in layout.blanks and not answers.get(column) for column in replaced):
            newest.doubt(
                f"it answers questions that have changed since {claim.submission.place} was sent; "
                "if it counts, the earlier answers to those questions do not"
            )
    return paper, answers


def _in_order(own: Sequence[Claim]) -> list[Claim]:
    is_one_paper = len({claim.paper for claim in own}) == 1
    if is_one_paper and not any(_disagreements(*pair) for pair in combinations(own, 2)):
        return list(own)
    for first, second in combinations([claim for claim in own[-20:] if claim.submission.file], 2):
        sent = {first.submission.time, second.submission.time}
        is_unordered = (len(sent) == 1 or None in sent) and not is_newer(second, first)
        if is_unordered and _disagreements(first, second):
            for one, other in ((first, second), (second, first)):
                one.doubt(
                    f"{other.submission.place} has other answers, and no time shows which is "
                    "newer; type ok for the one that counts, and ignore for the other"
                )
    if any(claim.doubts and claim.submission.file for claim in own):
        return list(own)
    ordered = oldest_first([claim.submission for claim in own])
    if ordered is None:
        times = " and ".join(f"'{(claim.submission.time or '')[:40]}'" for claim in own[:4])
        for claim in own:
            claim.doubt(f"the times {times} do not show which submission is the newest")
        return list(own)
    claims = {id(claim.submission): claim for claim in own}
    return [claims[id(submission)] for submission in ordered]


def _disagreements(one: Claim, other: Claim) -> list[str]:
    theirs = other.submission.filled
    return [c for c, text in one.submission.filled.items() if theirs.get(c, text) != text]
