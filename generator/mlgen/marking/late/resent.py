"""A form or a platform puts a resent answer in the first one's place, with the new time."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from mlgen.marking.inputs.submission_order import oldest_first
from mlgen.marking.stored_tables import Sender, sender_of
from mlgen.model.marks import some
from mlgen.model.submission import Batch, Received, Submission


def with_first_sendings(
    before: Sequence[Batch], after: Sequence[Batch], name: str, doubted: Collection[str]
) -> tuple[list[Batch], list[str]]:
    """The batches, with the rows put back that the file `name` replaced by later ones; and notices.

    They are what shows that the work was on time.
    """
    now: defaultdict[Sender, list[Submission]] = defaultdict(list)
    for row in (row for batch in after for row in batch.rows if row.submission.time):
        now[sender_of(row.submission)].append(row.submission)

    def was_resent(row: Received) -> bool:
        old, present = row.submission, now[sender_of(row.submission)]
        if not (old.time and old.filled) or old.time in (each.time for each in present):
            return False
        # One with the same time, however that is written, is a correction.
        others = [each for each in present if not _is_older(each, old)]
        return bool(others) and all(_is_older(old, each) for each in others)

    lost = [row for old in before for row in old.rows if row.key not in doubted and was_resent(row)]
    if not lost:
        return list(after), []
    home = next(batch for batch in reversed(after) if batch.name == name)
    whose = [next(filter(None, sender_of(row.submission)), "?") for row in lost]
    notice = (
        f"{name} has later times for {some(whose)}. What they sent earlier keeps its time. If "
        f"those times were mistakes, add --forget {name}."
    )
    return [replace(b, rows=[*lost, *b.rows]) if b is home else b for b in after], [notice]


def _is_older(one: Submission, other: Submission) -> bool:
    return oldest_first([other, one]) == [one, other]
