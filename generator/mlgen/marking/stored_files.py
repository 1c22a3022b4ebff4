"""Folders and zips add up. A newer one under the same name has each sender's newest files."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from mlgen.model.marks import some
from mlgen.model.submission import Batch, Received, Submission


def with_files(batches: Sequence[Batch], new: Batch) -> tuple[list[Batch], list[str]]:
    """The batches with this one added, and notices. Earlier files stay, as newer may be late."""
    old = next((each for each in batches if each.has_files and each.name == new.name), None)
    if old is None:
        return [*batches, new], []
    rows = list(_following(old.rows, new.rows))
    same = {(row.key, row.submission.time) for row in rows} | {(row.key, None) for row in rows}
    # Another file at the very same time is a correction.
    corrected = {
        (handed_by(each), each.time, had_answers)
        for each in (row.submission for row in rows if row.submission.time)
        for had_answers in (False, bool(each.filled))
    }
    kept = [
        row
        for row in old.rows
        if (row.key, row.submission.time) not in same
        and (handed_by(row.submission), row.submission.time, bool(row.submission.filled))
        not in corrected
    ]
    revised = Batch(new.name, [*kept, *rows], new.is_trusted or old.is_trusted)
    here = {who for row in rows for who in (handed_by(row.submission), place_of(row.submission))}
    gone = [
        each.file
        for each in (row.submission for row in kept)
        if here.isdisjoint([handed_by(each), place_of(each)]) and each.file != new.name
    ]
    notice = (
        f"Files that {new.name} no longer has still count: {some(gone)}. "
        f"To count only what it has now, add --forget {new.name}."
    )
    return [revised if each is old else each for each in batches], [notice] * bool(gone)


def _following(old: Sequence[Received], new: Sequence[Received]) -> Iterator[Received]:
    """A file that was there last time stays what it was. One that comes back is a new one."""
    number = 1 + max(row.download for row in old)
    newest = {handed_by(row.submission): row.download for row in old}
    known = {row.key.partition("n")[0]: row for row in old}
    for row in (replace(each, download=number) for each in new):
        if (was := known.get(row.key)) is None:
            yield row
        elif was.download < newest[handed_by(was.submission)]:
            yield replace(row, key=f"{row.key}n{number}")
        else:
            is_late = was.submission.is_late and row.submission.is_late
            yield replace(was, submission=replace(row.submission, is_late=is_late), download=number)


def handed_by(submission: Submission) -> object:
    """Many students call their file the same, so its name is the last resort."""
    typed = (submission.paper, *submission.ids, submission.name)
    return submission.sender.key or (typed if submission.paper else place_of(submission))


def place_of(submission: Submission) -> object:
    return submission.sender.key, submission.file
