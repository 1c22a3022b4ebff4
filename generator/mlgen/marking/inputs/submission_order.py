"""The order in which one student's submissions were made."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from itertools import combinations, pairwise, product

from msgspec.structs import replace

from mlgen.model.submission import Submission
from mlgen.times.timestamps import YEAR_LAST, Moment, plain_time, read_time

_MINUTE = timedelta(minutes=1)
# The world's clocks run from 12 hours behind UTC to 14 ahead.
_ANY_OFFSET = (timedelta(hours=-12), timedelta(hours=14))
# Times further apart were misread, as when 26/10/05 begins with its year.
_LONGEST_GAP = timedelta(days=3 * 365)
_WORKBOOK_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:T([\d:]+)[.\d]*)?")


def oldest_first(submissions: Sequence[Submission]) -> list[Submission] | None:
    """None if the order cannot be known. Ties, and those with no time, keep their given place."""
    timed = [each for each in submissions if each.time is not None]
    signs = {}
    for (i, first), (j, second) in combinations(enumerate(timed), 2):
        sign = _compared(first, second)
        if sign == 0 and _source(first) == _source(second):
            sign = _by_sequence(first, second)
        if sign is None and _content(first) != _content(second):
            return None
        signs[i, j], signs[j, i] = sign or 0, -(sign or 0)
    # Not a sort: A may tie with both B and C though B is older than C.
    left, order = list(range(len(timed))), []
    while left:
        oldest = next((i for i in left if all(signs.get((i, j), 0) <= 0 for j in left)), None)
        if oldest is None:
            return None
        left.remove(oldest)
        order.append(timed[oldest])
    return [each if each.time is None else order.pop(0) for each in submissions]


def with_clues_to_order(table: list[Submission]) -> list[Submission]:
    """Add to each row what only the whole table shows: how it writes dates, and if it is sorted."""
    day_first = _day_first([each.time or "" for each in table])
    table = _with_dates_restored([replace(each, day_first=day_first) for each in table])
    senders = Counter(
        (each.time, who.casefold())
        for each in table
        if each.time and each.sequence is None
        for who in {*each.ids, *each.accounts, each.name} - {""}
    )
    if max(senders.values(), default=0) > 1 and _is_in_time_order(table):
        return [replace(each, sequence=each.row) for each in table]
    return table


def _day_first(times: list[str]) -> bool | None:
    dates = [found for time in times if (found := YEAR_LAST.search(plain_time(time)))]
    shown = {int(each[1]) > 12 for each in dates if max(int(each[1]), int(each[3])) > 12}
    if not shown and {each[2] for each in dates} == {"."}:
        return True  # No country writes month.day.year.
    return shown.pop() if len(shown) == 1 else None


def _with_dates_restored(table: list[Submission]) -> list[Submission]:
    """Excel swaps day and month in the foreign dates that allow it, and leaves others as text."""
    stored = {
        each.row: found for each in table if (found := _WORKBOOK_DATE.fullmatch(each.time or ""))
    }
    texts = [each for each in table if YEAR_LAST.search(plain_time(each.time or ""))]
    if not stored or not texts or any(int(found[3]) > 12 for found in stored.values()):
        return table
    written = {
        row: f"{each[2]}/{each[3]}/{each[1]} {each[4] or ''}" for row, each in stored.items()
    }

    def days_spanned(is_swapped: bool) -> int:
        times = [read_time(each.time or "", bool(each.day_first)) for each in texts]
        times += [read_time(text, is_swapped) for text in written.values()]
        starts = [time.start for time in times if time]
        return (max(starts) - min(starts)).days if starts else 0

    # One assignment's answers arrive within weeks, and swapping scatters them over the year.
    kept, swapped = days_spanned(False), days_spanned(True)
    if kept <= 31 and swapped > 60:
        return table
    day_first = True if swapped <= 31 and kept > 60 else None
    return [
        replace(each, time=written[each.row].strip(), day_first=day_first)
        if each.row in stored
        else each
        for each in table
    ]


def _is_in_time_order(table: list[Submission]) -> bool:
    timed = [each for each in table if each.time]
    return all(_compared(*pair) in (-1, 0) for pair in pairwise(timed))


def _source(submission: Submission) -> tuple[str, str]:
    return submission.source, submission.sheet


def _content(submission: Submission) -> tuple[str, dict[str, str]]:
    return submission.paper, submission.filled


def _by_sequence(first: Submission, second: Submission) -> int | None:
    if first.row == second.row:  # from two copies of the file
        return 0
    if first.sequence is None or second.sequence is None or first.sequence == second.sequence:
        return None
    return -1 if first.sequence < second.sequence else 1


def _compared(first: Submission, second: Submission) -> int | None:
    """-1 if the first is older, 1 if newer and 0 for a tie, however their dates are read."""
    ways = [
        [False, True] if each.day_first is None else [each.day_first] for each in (first, second)
    ]
    are_alike = _source(first) == _source(second) and ways[0] == ways[1]
    signs = {
        _sign(read_time(first.time or "", one), read_time(second.time or "", other))
        for one, other in (zip(*ways, strict=True) if are_alike else product(*ways))
    }
    return signs.pop() if len(signs) == 1 else None


def _sign(first: Moment | None, second: Moment | None) -> int | None:
    if not first or not second or abs(first.start - second.start) > _LONGEST_GAP:
        return None
    gaps = {second.start - first.start}
    if (first.zone, first.offset) != (second.zone, second.offset):
        offsets = (
            _ANY_OFFSET if each.offset is None else [each.offset] for each in (first, second)
        )
        gaps = {gap + one - other for gap in gaps for one, other in product(*offsets)}
    if min(gaps) >= first.length:
        return -1
    if -max(gaps) >= second.length:
        return 1
    is_tie = first.length == second.length or max(first.length, second.length) <= _MINUTE
    return 0 if is_tie and len(gaps) == 1 else None
