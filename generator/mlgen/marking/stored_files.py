"""Folders and zips add up. A newer copy under the same name replaces what each sender has in it."""

from collections import defaultdict
from collections.abc import Sequence

from mlgen.model.marks import some
from mlgen.model.submission import Batch, Submission


def with_files(batches: Sequence[Batch], new: Batch) -> tuple[list[Batch], list[str]]:
    """The batches with this one added, and notices."""
    old = next((each for each in batches if each.has_files and each.name == new.name), None)
    if old is None:
        return [*batches, new], []
    times: defaultdict[object, set[str | None]] = defaultdict(set)
    for row in new.rows:
        for owner in (_owner(row.submission), _place(row.submission)):
            times[owner].add(row.submission.time)

    def is_replaced(earlier: Submission) -> bool:
        """An attempt at another time stays, since the newer one may be too late."""
        now = times[_owner(earlier)] | (set() if earlier.paper else times[_place(earlier)])
        return bool(now) and (earlier.time is None or earlier.time in now)

    files = {(row.submission.file, _owner(row.submission)) for row in new.rows}
    kept = [
        row
        for row in old.rows
        if not (
            is_replaced(row.submission) or (row.submission.file, _owner(row.submission)) in files
        )
    ]
    revised = Batch(new.name, [*kept, *new.rows], new.is_trusted or old.is_trusted)
    gone = some([row.submission.file for row in kept if row.submission.file != new.name])
    notice = (
        f"Files that {new.name} no longer has still count: {gone}. "
        f"To count only what it has now, add --forget {new.name}."
    )
    return [revised if each is old else each for each in batches], [notice] * bool(gone)


def _owner(submission: Submission) -> object:
    """Many students call their file the same, so its name is the last resort."""
    typed = (submission.paper, *submission.ids, submission.name)
    return submission.sender.key or (typed if submission.paper else _place(submission))


def _place(submission: Submission) -> object:
    return submission.sender.key, submission.file
