"""What the summary says of late work, and of all that was assumed about times."""

from collections.abc import Iterator, Sequence

from mlgen.marking.late.adjusting import Adjuster
from mlgen.model.marks import StudentMarks, points_text, some
from mlgen.times.due_times import FULL_DATE, has_own_zone


def late_notices(adjuster: Adjuster, students: Sequence[StudentMarks]) -> Iterator[str]:
    rules, works = adjuster.timeline.deadlines.rules, adjuster.works
    active = [each for each in students if each.status != "excused"]
    late = [each for each in active if each.days_late and not each.is_past_cutoff]
    # Under a policy these go to review.
    said = [
        name
        for name, work in works.items()
        if not (rules.penalises or work.lateness.days or work.terms.is_excused)
        and any(each.is_said_late and not each.time for each in work.handings)
    ]
    lists = {
        "Late" if rules.per_day else "Late, with no penalty": [*map(_how_late, late), *said],
        "After the cut-off, so the whole mark is taken off": [
            each.id for each in active if each.is_past_cutoff
        ],
        "Answers sent after the cut-off do not count, and earlier ones do": [
            each.id for each in active if works[each.id].uncounted
        ],
        "Missing, and given 0": [each.id for each in active if each.counts_as_zero],
        "With a bonus in exceptions.csv, but no work to add it to": [
            each.id for each in active if works[each.id].terms.has_own_bonus and not each.handed_in
        ],
        "Ignored, as you decided": [each.place for w in works.values() for each in w.ignored],
    }
    yield from (f"{lead} ({len(ids)}): {some(ids)}." for lead, ids in lists.items() if ids)
    for why, ids in adjuster.spared.items():
        yield f"No zero yet for {some(ids)}, as {why}."
    yield from _assumptions(adjuster, [each.id for each in active if each.has_answers_to_mark])


def _how_late(marks: StudentMarks) -> str:
    off = f", {points_text(marks.late_penalty)} off" * bool(marks.late_penalty)
    return f"{marks.id} ({marks.days_late} day{'s' * (marks.days_late > 1)}{off})"


def _assumptions(adjuster: Adjuster, present: Sequence[str]) -> Iterator[str]:
    deadlines = adjuster.timeline.deadlines
    handings = {name: adjuster.works[name].handings for name in present}
    times = [each.time for own in handings.values() for each in own if each.time]
    if times and deadlines.is_unclear:
        yield f"{deadlines.why_unclear} To see who was late, add --due {FULL_DATE} and --zone."
    elif deadlines.due and times and not deadlines.has_zone:
        yield (
            "The due time has no zone, so times with none are compared by the clock, and others "
            "are late only once it has passed everywhere. To give one, add --zone."
        )
    elif deadlines.due and not all(map(has_own_zone, times)):
        yield f"Times with no zone are read as {deadlines.zone} time."
    untimed = [
        name
        for name, own in handings.items()
        if not any(h.time or h.is_said_late or h.sender.key or h.is_vouched_for for h in own)
    ]
    is_by_canvas = (h.sender.tells_lateness and not h.time for x in handings.values() for h in x)
    if deadlines.rules.penalises and any(is_by_canvas):
        yield "Files that Canvas does not call LATE count as on time, by the due time set there."
    if untimed and deadlines.rules.penalises:
        yield (
            f"Work with no time has no penalty ({len(untimed)}): {some(untimed)}. If any was "
            "late, give `handed_in` in exceptions.csv."
        )
    for row in deadlines.idle_extensions():
        why = "ends before the due time" if deadlines.due else "has no full due time to add to"
        yield f"{row.place}: the extension '{row.extension[:60]}' {why}, so it changes nothing."
