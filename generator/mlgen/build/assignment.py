"""Making exams and homework, and printing their keys again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from string import ascii_uppercase

from msgspec.structs import replace

from mlgen.bank.index import open_bank
from mlgen.build.design import planned_design
from mlgen.build.folder import Folder, locked
from mlgen.build.installing import install_assignment
from mlgen.build.publishing import Publisher
from mlgen.build.settling import Request, settled_header
from mlgen.errors import MlgenError, suggestion
from mlgen.issue.issuer import Changes, Issuer, Taker
from mlgen.issue.notices import clash_notices, language_notices, repeat_notices
from mlgen.issue.recompute import ChangedAnswer, recomputed
from mlgen.issue.slots import plan_slots
from mlgen.manifest import FILE_NAME, Header, Manifest, StoredPaper, read_manifest
from mlgen.papers import Cover, Role, Student
from mlgen.workers import Progress, crew_for


@dataclass(frozen=True)
class Result:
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
    request: Request,
    students: Sequence[Student],
    *,
    force: bool,
    allow_repeats: bool,
    jobs: int,
    progress: Progress | None,
) -> Result:
    path = request.folder
    if not (path / FILE_NAME).exists():
        _check_plan(request)
    with locked(path) as notices:
        folder = Folder(path)
        earlier = read_manifest(path) if (path / FILE_NAME).exists() and not force else None
        header = settled_header(request, folder, earlier)
        takers = list(_takers(request, students, earlier))
        is_versioned = request.kind == "exam" and len(takers) > 1
        header = replace(header, design=replace(header.design, shows_versions=is_versioned))
        avoided = list(_avoided(header, request, notices))
        issuer = Issuer(header, earlier, avoided, allow_repeats, request.own_banks)
        with crew_for(len(takers), jobs, progress) as crew:
            manifest = issuer.issue(takers, crew)
            publisher = Publisher(folder, manifest, crew)
            if earlier is None and not force:
                _refuse_foreign_files(folder, publisher.file_names())
            publication = publisher.everything(is_fresh_start=force)
        notices += install_assignment(
            folder, earlier, manifest, publication.recipes, tidy=True, retire=publication.retire
        )
    notices += [*clash_notices(manifest, avoided), *repeat_notices(manifest)]
    notices += [*language_notices(manifest), *publication.notices]
    exercises = [slot.family for slot in header.slots]
    return Result(
        path,
        list(publication.recipes),
        publication.rendered,
        publication.reused,
        notices,
        exercises,
        issuer.changes,
    )


def reprint(
    path: Path,
    student: str | None,
    recompute: bool,
    own_banks: Sequence[Path],
    jobs: int,
    progress: Progress | None,
) -> Result:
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
        with crew_for(1 if student else len(manifest.papers), jobs, progress) as crew:
            publisher = Publisher(folder, manifest, crew)
            publication = (
                publisher.one_key(_find(manifest, student)) if student else publisher.keys()
            )
        notices += install_assignment(
            folder, earlier, manifest, publication.recipes, tidy=False, retire=publication.retire
        )
    exercises = [slot.family for slot in manifest.header.slots]
    return Result(
        path,
        list(publication.recipes),
        publication.rendered,
        publication.reused,
        [*notices, *publication.notices],
        exercises,
        changed_answers=changed,
    )


def _check_plan(request: Request) -> None:
    """Raise what a first build would, so that a mistake leaves no folder behind."""
    if request.redraw:
        raise MlgenError(f"There is nothing in {request.folder} to redraw. Leave out --redraw.")
    planned_design(request.plan, request.kind, None)
    plan_slots(request.plan, open_bank(request.own_banks), "")


def _takers(
    request: Request, students: Sequence[Student], earlier: Manifest | None
) -> Iterator[Taker]:
    def issued(role: Role) -> int:
        return sum(paper.cover.role == role for paper in earlier.current()) if earlier else 0

    plan = request.plan
    if request.kind == "exam":
        for letter in ascii_uppercase[: plan.versions or issued("version") or 1]:
            yield "version", Student(letter, None)
        return
    yield from (("student", student) for student in students)
    for number in range(issued("spare") if plan.spares is None else plan.spares):
        yield "spare", Student(f"spare-{number + 1}", None)


def _avoided(header: Header, request: Request, notices: list[str]) -> Iterator[Cover]:
    """The papers of the assignments to avoid, named now or in an earlier run."""
    named_now = {path.resolve() for path in request.avoid}
    for path in map(Path, header.avoid):
        if path not in named_now and not (path / FILE_NAME).exists():
            notices.append(f"{path} is gone, so new papers may repeat its numbers.")
            continue
        yield from read_manifest(path).every_cover()


def _refuse_foreign_files(folder: Folder, names: Sequence[str]) -> None:
    for name in names:
        if (folder.path / name).exists():
            raise MlgenError(
                f"{folder.path / name} exists, with no manifest beside it. "
                "Choose another --out, or add --force to replace it."
            )


def _find(manifest: Manifest, typed: str) -> StoredPaper:
    """By id or code. An exact id wins, and a current paper over a superseded one."""
    wanted = typed.strip()
    papers = [*manifest.papers, *reversed(manifest.superseded)]
    exact = (paper for paper in papers if paper.cover.student.id == wanted)
    loose = (
        p
        for p in papers
        if wanted.casefold() in (p.cover.student.id.casefold(), p.cover.code.casefold())
    )
    if found := next(exact, None) or next(loose, None):
        return found
    hint = suggestion(wanted, {paper.cover.student.id for paper in manifest.papers})
    raise MlgenError(
        f"No paper has the id or code '{typed}'.{hint} Both are at the foot of each page."
    )
