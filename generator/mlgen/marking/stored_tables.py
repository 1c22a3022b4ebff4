"""Files of submissions add up. A file that is a corrected copy of another takes its place."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from hashlib import sha256

import msgspec
from msgspec.structs import replace

from mlgen.marking.matching.students import are_alike
from mlgen.model.submission import Batch, Received, Submission
from mlgen.roster.directory import id_key

Sender = tuple[str, ...]


def received(submissions: Sequence[Submission], superseded: int) -> Iterator[Received]:
    seen: Counter[bytes] = Counter()
    for each in submissions:
        content = msgspec.json.encode((sender_of(each), each.name, each.paper, each.filled))
        if each.file:
            content += msgspec.json.encode(
                (each.sender.key, each.digest and each.file, each.digest)
            )
        seen[content] += 1
        # It starts with a letter, so that a spreadsheet leaves it alone.
        key = "r" + sha256(content + b"%d" % seen[content]).hexdigest()[:12]
        yield Received(each, key, superseded)


def with_batch(
    batches: Sequence[Batch], new: Batch, doubted: Collection[str]
) -> tuple[list[Batch], list[str]]:
    """The batches with this one added, and notices. `doubted` has the keys of rows in review."""
    by_sender: defaultdict[Sender, list[Submission]] = defaultdict(list)
    for row in new.rows:
        by_sender[sender_of(row.submission)].append(row.submission)
    by_place = {(row.submission.sheet, row.submission.row): row.submission for row in new.rows}

    def is_corrected(row: Received) -> bool:
        """Whether the same answers now stand in its place, under another id or paper."""
        old, now = row.submission, by_place.get((row.submission.sheet, row.submission.row))
        return bool(
            now and not old.file and now.filled == old.filled and are_alike(now.name, old.name)
        )

    def uncorrected(old: Batch) -> Iterator[Received]:
        for row in old.rows:
            if not (row.submission.filled and is_corrected(row)):
                yield row
            elif row.key not in doubted:
                now = sender_of(by_place[row.submission.sheet, row.submission.row])
                is_renamed = old.name == new.name and now != sender_of(row.submission)
                yield replace(row, now_under=now[0]) if is_renamed else row

    tables = (old for old in reversed(batches) if not old.has_files)
    original = next((old for old in tables if _is_copied(old, new, by_sender)), None)
    if original is None:
        earlier = [replace(old, rows=list(uncorrected(old))) for old in batches]
        return [*(old for old in earlier if old.rows), new], []
    gone = [
        row
        for row in original.rows
        if _is_missed(row.submission, original, by_sender)
        and not (row.key in doubted or is_corrected(row))
    ]
    first_read = {sender_of(row.submission): row.superseded for row in original.rows}
    rows_now = [
        replace(row, superseded=first_read.get(sender_of(row.submission), row.superseded))
        for row in new.rows
    ]
    revised = Batch(new.name, [*gone, *rows_now], new.is_trusted or original.is_trusted)
    whose = ", ".join(next(filter(None, sender_of(row.submission)), "?") for row in gone[:10])
    notice = (
        f"Rows that {new.name} no longer has still count: {whose}. "
        f"To count only what it has now, add --forget {new.name}."
    )
    return [revised if old is original else old for old in batches], [notice] * bool(gone)


def sender_of(submission: Submission) -> Sender:
    known = tuple(map(id_key, filter(None, (*submission.ids, *submission.accounts))))
    return known or (submission.name,)


def _is_copied(old: Batch, new: Batch, by_sender: dict[Sender, list[Submission]]) -> bool:
    """Under the same name, most answers must be unchanged; under another, most whole rows."""
    kept = total = 0
    for row in old.rows:
        filled = row.submission.filled
        shared = (
            len(filled.items() & each.answers.items())
            for each in by_sender.get(sender_of(row.submission), [])
        )
        most = max(shared, default=0)
        kept += most if old.name == new.name or most == len(filled) else 0
        total += len(filled)
    return kept > total / 2 if total else old.name == new.name


def _is_missed(old: Submission, batch: Batch, by_sender: dict[Sender, list[Submission]]) -> bool:
    """Whether answers would be lost: its sender is gone, or is there only with a later sending."""
    now = by_sender.get(sender_of(old), [])
    if not now or not old.time:
        return bool(old.filled) and not now
    if old.filled.keys() <= {column for each in now for column in each.filled}:
        return False
    earlier = {r.submission.time for r in batch.rows if sender_of(r.submission) == sender_of(old)}
    return not earlier & {each.time for each in now}
