"""The order in which one student's submissions were made."""

from collections.abc import Sequence

from mlgen.marking.submission import Submission


def oldest_first(submissions: Sequence[Submission]) -> list[Submission] | None:
    """None if the order cannot be known. Those with no time keep their given place."""
    timed = [each for each in submissions if each.time is not None]
    if len(timed) < 2:
        return list(submissions)
    import dateparser

    times = [dateparser.parse(each.time or "") for each in timed]
    stamps = sorted((time.timestamp(), at) for at, time in enumerate(times) if time)
    if len(stamps) < len(timed):
        return None
    ordered = (timed[at] for _, at in stamps)
    return [each if each.time is None else next(ordered) for each in submissions]
