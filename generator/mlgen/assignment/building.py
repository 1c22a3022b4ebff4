"""Making exams and homework, and printing their keys again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from string import ascii_uppercase

from msgspec.structs import replace

from mlgen.assignment.avoiding import avoided_headers, gone_notices
from mlgen.assignment.file_names import printed_names
from mlgen.assignment.folder import Folder, locked
from mlgen.assignment.history import History, read_history
from mlgen.assignment.installing import BeforeChange, install_assignment
from mlgen.assignment.manifest_file import read_manifest
from mlgen.assignment.page_settings import planned_settings
from mlgen.assignment.publishing import Publisher
from mlgen.assignment.reconcile import reconciled
from mlgen.assignment.refusals import (
    refuse_foreign_files,
    refuse_redraw_left_in,
    refuse_unread_assignments,
)
from mlgen.assignment.request import BuildRequest
from mlgen.families.bank import open_bank
from mlgen.generation.notices import clash_notices, language_notices, repeat_notices
from mlgen.generation.papers import Changes, PaperGenerator, Recipient
from mlgen.generation.recompute import ChangedAnswer, recomputed
from mlgen.model.manifest import FILE_NAME, Manifest, StoredPaper
from mlgen.model.paper import Role, Student
from mlgen.planning.slots import plan_slots
from mlgen.roster import recognised
from mlgen.support.errors import MlgenError, suggestion
from mlgen.support.workers import Progress, workers_for


@dataclass(frozen=True)
class BuildResult:
    """What a build did. `rendered` and `reused` count papers."""

    folder: Path
    files: list[str]
    rendered: int
    reused: int
    notices: list[str]
    exercises: list[str]
    changes: Changes = field(default_factory=Changes)
    changed_answers: list[ChangedAnswer] = field(default_factory=list)


def build(
    request: BuildRequest,
    students: Sequence[Student],
    *,
    force: bool,
    allow_repeats: bool,
    jobs: int,
    progress: Progress | None,
    before_change: BeforeChange,
) -> BuildResult:
    path = request.folder
    if not (path / FILE_NAME).exists():
        _check_plan(request)
    with locked(path) as notices:
        folder, found = Folder(path), _found_manifest(path, force)
        earlier = None if force else found
        header, history = reconciled(request, folder, found, force)
        recipients = list(_recipients(request, students, earlier))
        if request.kind == "exam":
            design = replace(header.design, shows_versions=len(recipients) > 1)
            header = replace(header, design=design, roster=_exam_roster(students, header.roster))
        avoided = list(avoided_headers(header))
        generator = PaperGenerator(header, earlier, avoided, allow_repeats, request.own_banks)
        with workers_for(len(recipients), jobs, progress) as workers:
            manifest = generator.issue(recipients, workers)
            if earlier:
                refuse_redraw_left_in(request, history, earlier, manifest)
            elif not force:
                refuse_foreign_files(path, printed_names(manifest))
            if not allow_repeats and (generator.changes.new or generator.changes.updated):
                refuse_unread_assignments(header)
            publication = Publisher(folder, manifest, workers).everything(
                found, is_fresh_start=force
            )
        # Without a ledger, as in a copy of the visible files, tidying would leave these behind.
        publication.retire += [
            name
            for name in (printed_names(found) if found else [])
            if name not in publication.recipes and not folder.is_listed(name)
        ]
        history = History(history.started, sorted(set(request.redraw)))
        notices += install_assignment(
            folder, earlier, manifest, publication, history, tidy=True, before_change=before_change
        )
    notices += [*gone_notices(header), *clash_notices(manifest, avoided), *repeat_notices(manifest)]
    notices += [*language_notices(manifest), *publication.notices]
    if any(each.language not in ("", header.design.language) for each in header.roster):
        notices.append("An exam has one language, set by --lang. The roster's are not used.")
    exercises = [slot.family for slot in header.slots]
    return BuildResult(
        path,
        list(publication.recipes),
        publication.rendered,
        publication.reused,
        notices,
        exercises,
        generator.changes,
    )


def reprint(
    path: Path,
    student: str | None,
    recompute: bool,
    own_banks: Sequence[Path],
    jobs: int,
    progress: Progress | None,
    before_change: BeforeChange,
) -> BuildResult:
    path = path.parent if path.name == FILE_NAME else path
    if not (path / FILE_NAME).exists():
        read_manifest(path)  # refuses, with the usual advice
    if recompute and student:
        raise MlgenError("--recompute corrects the whole class. Leave out --student.")
    with locked(path) as notices:
        folder, earlier = Folder(path), read_manifest(path)
        manifest = earlier
        changed: list[ChangedAnswer] = []
        if recompute:
            manifest, changed = recomputed(manifest, open_bank(own_banks))
        with workers_for(1 if student else len(manifest.papers), jobs, progress) as workers:
            publisher = Publisher(folder, manifest, workers)
            publication = (
                publisher.one_key(_find(manifest, student)) if student else publisher.keys()
            )
        # A key reprinted for a student who has left would keep the wrong answers.
        tidy = "keys" if changed else False
        history = read_history(path)
        notices += install_assignment(
            folder, earlier, manifest, publication, history, tidy=tidy, before_change=before_change
        )
    exercises = [slot.family for slot in manifest.header.slots]
    return BuildResult(
        path,
        list(publication.recipes),
        publication.rendered,
        publication.reused,
        [*notices, *publication.notices],
        exercises,
        changed_answers=changed,
    )


def _check_plan(request: BuildRequest) -> None:
    """Raise what a first build would, so that a mistake leaves no folder behind."""
    if request.redraw:
        raise MlgenError(f"There is nothing in {request.folder} to redraw. Leave out --redraw.")
    planned_settings(request.plan, request.kind, None)
    plan_slots(request.plan, open_bank(request.own_banks), "")


def _recipients(
    request: BuildRequest, students: Sequence[Student], earlier: Manifest | None
) -> Iterator[Recipient]:
    def issued(role: Role) -> int:
        return sum(paper.header.role == role for paper in earlier.current()) if earlier else 0

    plan = request.plan
    if request.kind == "exam":
        for letter in ascii_uppercase[: plan.versions or issued("version") or 1]:
            yield "version", Student(letter, None)
        return
    yield from (("student", student) for student in students)
    for number in range(issued("spare") if plan.spares is None else plan.spares):
        yield "spare", Student(f"spare-{number + 1}", None)


def _exam_roster(students: Sequence[Student], earlier: list[Student]) -> list[Student]:
    """In order of id, so that the roster's order changes nothing."""
    known = recognised(students, earlier) if students else earlier
    return sorted(known, key=lambda each: (len(each.id) * each.id.isdigit(), each.id))


def _found_manifest(path: Path, force: bool) -> Manifest | None:
    try:
        return read_manifest(path) if (path / FILE_NAME).exists() else None
    except MlgenError:
        if force:  # which sets it aside unread
            return None
        raise


def _find(manifest: Manifest, typed: str) -> StoredPaper:
    """By id or code. An exact id wins, and a current paper over a superseded one."""
    wanted = typed.strip()
    papers = [*manifest.papers, *reversed(manifest.superseded)]
    exact = (paper for paper in papers if paper.header.student.id == wanted)
    loose = (
        p
        for p in papers
        if wanted.casefold() in (p.header.student.id.casefold(), p.header.code.casefold())
    )
    if found := next(exact, None) or next(loose, None):
        return found
    hint = suggestion(wanted, {paper.header.student.id for paper in manifest.papers})
    raise MlgenError(
        f"No paper has the id or code '{typed}'.{hint} Both are at the foot of each page."
    )
