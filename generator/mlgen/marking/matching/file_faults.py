"""Files whose answers cannot be read, or not all of them. Each waits for a person."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from msgspec.structs import replace

from mlgen.marking.inputs.files.walking import LISTING, MOST_MEGABYTES
from mlgen.marking.inputs.submission_order import oldest_first
from mlgen.marking.issued_papers import IssuedPapers
from mlgen.marking.matching.claims import Claim
from mlgen.marking.matching.downloads import is_newer
from mlgen.model.manifest import StoredPaper
from mlgen.model.marks import some
from mlgen.model.submission import Batch, Fault

_REASONS: dict[Fault, str] = {
    "not a PDF": "it is not a PDF",
    "flattened": "it has no answer boxes to read, as in a scan or a flattened or printed copy",
    "written over": "answers seem to be written over its boxes, not typed into them",
    "unfilled": "all its boxes are empty",
    "damaged": "it is damaged",
    "locked": "it needs a password",
    "too large": f"it is over {MOST_MEGABYTES} MB, or is a zip that holds too much",
    "a link": "it is a link to something outside the folder",
    "absent": f"{LISTING} lists it, but it is not there",
    "several papers": "it holds several papers",
    "another assignment": "it is a paper of another assignment",
}
_NOTHING_TO_COPY = ("unfilled", "damaged", "a link", "absent", "another assignment")
_TO_SETTLE = "give its answers in a table or its marks in a grid, and type ok; or type ignore"
_BESIDE_WORK = "if the student's other answers are all that there is to mark, type ok"
_IF_UNFILLED = "type ok to count it as handed in with no answers, or type ignore"


class Work(Protocol):
    """What a `Sitting` holds of a student's work."""

    paper: StoredPaper
    answers: dict[str, str]
    claims: list[Claim]
    grid_rows: list[Claim]


def doubt_doubtful_forms(claims: Sequence[Claim], issued: IssuedPapers) -> None:
    """Of those that have answers. An ok counts them as they are."""
    for claim in (each for each in claims if each.submission.file):
        submission, paper = claim.submission, issued.by_code(claim.submission.paper)
        if submission.fault:
            claim.doubt(f"{_REASONS[submission.fault]}, so some of its answers may be unread")
        if not paper:
            claim.doubt("it no longer says which paper it is")
        elif lacking := [c for c in issued.layout(paper).blanks if c not in submission.answers]:
            claim.doubt(f"it has lost the boxes for {some(lacking)}")


def weigh_unread_files(
    unread: Sequence[Claim],
    sittings: Mapping[str, Work],
    batches: Sequence[Batch],
    issued: IssuedPapers,
) -> list[str]:
    """Doubt each file with no answers, unless other work stands in for it. Returns notices."""
    passed_over = []
    for claim in unread:
        sitting = sittings.get(claim.student.id) if claim.student else None
        work = [*sitting.claims, *sitting.grid_rows] if sitting else []
        is_unfilled = claim.submission.fault == "unfilled"
        if sitting and claim.decision and (work or is_unfilled):
            if not work:
                sitting.answers = dict.fromkeys(issued.layout(sitting.paper).blanks, "-")
            _lend_time(claim, sitting)
        elif sitting and not claim.doubts and _is_replaced(claim, sitting, batches, issued):
            passed_over.append(claim.submission.file)
            _lend_time(claim, sitting)
        else:
            elsewhere = f" ({claim.other_assignment})" * bool(claim.other_assignment)
            advice = _BESIDE_WORK if work else _IF_UNFILLED if is_unfilled else _TO_SETTLE
            claim.doubts = [_REASONS[claim.submission.fault] + elsewhere, *claim.doubts, advice]
    notices = [f"Not read, as their students' answers are elsewhere: {some(passed_over)}."]
    nobodys = some([each.submission.file for each in unread if not each.student])
    warning = f"A student who is shown as missing may have sent one of these: {nobodys}."
    return notices * bool(passed_over) + [warning] * bool(nobodys and issued.enrolled)


def _lend_time(unread: Claim, sitting: Work) -> None:
    """What the instructor copies from a file is as late as the file was."""
    sent = unread.submission
    is_from_platform = sent.sender.key and sent.fault != "unfilled"
    if not (sent.time or sent.is_late or is_from_platform):
        return
    if any(each.submission.file for each in sitting.claims):
        return
    for claim in (each for each in sitting.claims if not each.submission.time):
        timed = replace(
            claim.submission, time=sent.time, day_first=sent.day_first, is_late=sent.is_late
        )
        claim.received = replace(claim.received, submission=replace(timed, sender=sent.sender))
        claim.is_newer_than_time = sent.fault in _NOTHING_TO_COPY
    sitting.claims = sitting.claims or [unread]


def _is_replaced(
    unread: Claim, sitting: Work, batches: Sequence[Batch], issued: IssuedPapers
) -> bool:
    layout = issued.layout(sitting.paper)
    marked = {
        question
        for row in sitting.grid_rows
        for column in row.submission.filled
        for question in layout.parts_in(column)
    }
    is_complete = all(sitting.answers.get(c) or q in marked for c, (q, _) in layout.blanks.items())
    return any(
        unread.submission.fault == "unfilled" or _replaces(each, unread, is_complete, batches)
        for each in (*sitting.claims, *sitting.grid_rows)
    )


def _replaces(other: Claim, unread: Claim, is_complete: bool, batches: Sequence[Batch]) -> bool:
    """A later form does. So does whatever else leaves no box empty, unless it is an earlier one."""
    times = {unread.submission.time, other.submission.time}
    is_beside = other.batch is unread.batch and not is_newer(unread, other)
    # Moodle keeps the form when a photo is added, and tells only the time of the photo.
    is_added = is_beside and unread.submission.sender.participant
    if len(times) > 1 and all(times) and other.submission.file and not is_added:
        ordered = oldest_first([other.submission, unread.submission])
        return bool(ordered and ordered[-1] is other.submission)
    if other.batch is unread.batch:  # such as a photo of the working, beside the form
        is_photo = unread.submission.fault == "not a PDF"
        return is_complete and is_photo and (is_beside or unread.submission.is_late)
    earlier = batches[: [id(each) for each in batches].index(id(unread.batch))]
    return is_complete and not any(other.batch is each for each in earlier)
