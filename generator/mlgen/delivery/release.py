"""When a student may see answers."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path

from mlgen.assignment.manifest_file import read_manifest
from mlgen.marking.deadlines import read_deadlines
from mlgen.marking.issued_papers import IssuedPapers
from mlgen.marking.late.schedule import is_after
from mlgen.model.manifest import Manifest
from mlgen.model.outcome import Outcome
from mlgen.questions.registry import kind_of


def held_for_deadline(
    folder: Path,
    manifest: Manifest,
    on_platform: Mapping[str, datetime | None],
) -> dict[str, str]:
    """Why each must wait, by id. The later of mlgen's deadline and the platform's counts."""
    students = IssuedPapers(manifest).enrolled
    deadlines, now = read_deadlines(folder, manifest), datetime.now(UTC)
    override = "To send now, add --before-deadline"
    if deadlines.is_unclear:
        why = (
            f"mlgen cannot tell when '{deadlines.rules.due}' is. If that has passed, add "
            "--before-deadline. Or give --due a full date, with its year"
        )
        return {each.id: why for each in students}
    times = {
        each.id: max(known)
        for each in students
        if (known := [*filter(None, [deadlines.release_time(each), on_platform.get(each.id)])])
    }
    waiting = {
        student: f"their work is not due until {_shown(time)}. {override}"
        for student, time in times.items()
        if not is_after(now, time)
    }
    if waiting and _shares_questions(manifest):
        last = _shown(max(times.values()))
        why = f"the papers share questions, and the last deadline is {last}. {override}"
        return {each.id: why for each in students}
    return waiting


def held_for_make_ups(folder: Path, outcomes: Iterable[Outcome]) -> dict[str, str]:
    """Feedback from a make-up waits for that make-up's deadline."""
    sittings = {each.student.id: each.sitting for each in outcomes if each.sitting}
    held = {
        name: held_for_deadline(folder / name, read_manifest(folder / name), {})
        for name in set(sittings.values())
    }
    return {who: held[name][who] for who, name in sittings.items() if who in held[name]}


def _shares_questions(manifest: Manifest) -> bool:
    uses = Counter(
        (slot.source, givens)
        for paper in manifest.current()
        for slot, (givens, _) in paper.header.contents()
    )
    if manifest.header.design.kind == "exam" or max(uses.values(), default=0) > 1:
        return True
    # Whatever their numbers, papers draw on the same statements, and ask for the same proofs.
    paper = next(manifest.current())
    has_prose = any(blank.kind == "prose" for _, blank, _ in paper.blanks())
    return has_prose or not all(kind_of(slot).has_numbers for slot in paper.header.slots)


def _shown(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M %Z}"
