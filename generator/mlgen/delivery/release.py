"""When a student may see answers."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from mlgen.assignment.deliveries import Kind
from mlgen.assignment.manifest_file import read_manifest
from mlgen.marking.deadlines import read_deadlines
from mlgen.marking.issued_papers import IssuedPapers
from mlgen.marking.late.schedule import is_after
from mlgen.marking.outcomes import read_outcomes
from mlgen.model.manifest import Manifest
from mlgen.model.marks import some
from mlgen.model.outcome import Outcome
from mlgen.model.paper import Student
from mlgen.questions.registry import kind_of
from mlgen.roster.ids import label
from mlgen.times.due_times import UnclearTimeError, read_due

_OVERRIDE = "To send now, add --before-deadline"


class Release:
    """Each of its checks tells why students must wait, by id."""

    def __init__(
        self, folder: Path, manifest: Manifest, on_platform: Mapping[str, datetime | None]
    ) -> None:
        self._folder, self._manifest, self._now = folder, manifest, datetime.now(UTC)
        self._students = IssuedPapers(manifest).enrolled
        self._deadlines = deadlines = read_deadlines(folder, manifest)
        times = {s.id: (deadlines.release_time(s), on_platform.get(s.id)) for s in self._students}
        # The later of mlgen's deadline and the platform's counts.
        self._dues = {who: max(filter(None, both)) for who, both in times.items() if any(both)}
        self._day_ends = None
        with suppress(UnclearTimeError):
            day = read_due(manifest.header.design.date, deadlines.shown_zone)
            # An hour in it is when an exam begins.
            self._day_ends = day.replace(hour=23, minute=59, tzinfo=day.tzinfo or deadlines.zone)

    def held(self, kinds: Collection[Kind]) -> dict[str, str]:
        if self._deadlines.is_unclear:
            return self._everyone(
                f"mlgen cannot tell when '{self._deadlines.rules.due}' is. If that has passed, add "
                "--before-deadline. Or give --due a full date, with its year"
            )
        if self._day_ends and not is_after(self._now, self._day_ends):
            date = self._manifest.header.design.date
            return self._everyone(f"it is dated {date}, and that day is not over. {_OVERRIDE}")
        early = self._before_due()
        if len(early) == len(self._students):
            return early
        if "keys" in kinds:
            return self._with_no_deadline() | self._while_late_work_counts() | early
        # Feedback has working too, but goes only to those whose own mark is final.
        if "feedback" in kinds and self._shares_questions():
            return self._while_late_work_counts()
        return early

    def _before_due(self) -> dict[str, str]:
        waiting = {who: due for who, due in self._dues.items() if not is_after(self._now, due)}
        if waiting and self._shares_questions():
            why = f"the papers share questions, and the last deadline is {_last(waiting.values())}"
            return self._everyone(f"{why}. {_OVERRIDE}")
        return {
            who: f"their work is not due until {_last([due])}. {_OVERRIDE}"
            for who, due in waiting.items()
        }

    def _while_late_work_counts(self) -> dict[str, str]:
        ends = {
            each.id: end
            for each in self._students
            if (end := self._deadlines.last_chance(each)) and not is_after(self._now, end)
        }
        waiting = self._unfinished([each for each in self._students if each.id in ends])
        if waiting and self._shares_questions():
            return self._everyone_for(waiting, f"until {_last(ends[s.id] for s in waiting)}")
        why = "they have no final mark, and late work counts until"
        return {s.id: f"{why} {_last([ends[s.id]])}. {_OVERRIDE}" for s in waiting}

    def _with_no_deadline(self) -> dict[str, str]:
        """An exam is over once its day has passed, or it has been marked."""
        is_exam = self._manifest.header.design.kind == "exam"
        undated = [each for each in self._students if each.id not in self._dues]
        if not undated or (is_exam and self._day_ends):
            return {}
        if not read_outcomes(self._folder, self._manifest):
            why = "there is no deadline and no marking to show that the work is over"
            held = self._students if self._shares_questions() else undated
            return {each.id: f"{why}. {_OVERRIDE}" for each in held}
        waiting = [] if is_exam else self._unfinished(undated)
        if waiting and self._shares_questions():
            return self._everyone_for(waiting, "with no deadline")
        return {s.id: f"they have no final mark and no deadline. {_OVERRIDE}" for s in waiting}

    def _unfinished(self, students: list[Student]) -> list[Student]:
        """A zero for missing work is not final, since late work would take its place."""
        students = [each for each in students if not self._deadlines.terms(each).is_excused]
        outcomes = read_outcomes(self._folder, self._manifest) if students else None
        marked = outcomes.enrolled if outcomes else []
        done = {each.student.id for each in marked if each.status == "marked"}
        return [each for each in students if each.id not in done]

    def _everyone(self, why: str) -> dict[str, str]:
        return {each.id: why for each in self._students}

    def _everyone_for(self, waiting: list[Student], when: str) -> dict[str, str]:
        return self._everyone(
            f"the papers share questions, and {some([*map(label, waiting)])} may still hand in "
            f"work, {when}. {_OVERRIDE}"
        )

    def _shares_questions(self) -> bool:
        uses = Counter(
            (slot.source, givens)
            for paper in self._manifest.current()
            for slot, (givens, _) in paper.header.contents()
        )
        if self._manifest.header.design.kind == "exam" or max(uses.values(), default=0) > 1:
            return True
        # Whatever their numbers, papers draw on the same statements, and ask for the same proofs.
        paper = next(self._manifest.current())
        has_prose = any(blank.kind == "prose" for _, blank, _ in paper.blanks())
        return has_prose or not all(kind_of(slot).has_numbers for slot in paper.header.slots)


def held_for_make_ups(
    folder: Path, outcomes: Iterable[Outcome], kinds: Collection[Kind]
) -> dict[str, str]:
    """Feedback from a make-up waits for that make-up's deadline."""
    sittings = {each.student.id: each.sitting for each in outcomes if each.sitting}
    held = {
        name: Release(folder / name, read_manifest(folder / name), {}).held(kinds)
        for name in set(sittings.values())
    }
    return {who: held[name][who] for who, name in sittings.items() if who in held[name]}


def _last(times: Iterable[datetime]) -> str:
    return f"{max(times):%Y-%m-%d %H:%M %Z}"
