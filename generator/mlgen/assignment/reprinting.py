"""Printing an assignment's keys again from its manifest, as issued or solved anew."""

from pathlib import Path

from mlgen.assignment.folder import Folder, locked
from mlgen.assignment.history import read_history
from mlgen.assignment.installing import BeforeChange, install
from mlgen.assignment.make_ups import make_up_folders
from mlgen.assignment.manifest_file import read_manifest
from mlgen.assignment.staging import Stager
from mlgen.families.bank import Bank, open_bank
from mlgen.generation.recompute import recomputed
from mlgen.model.build_result import BuildResult
from mlgen.model.manifest import FILE_NAME, Manifest, StoredPaper
from mlgen.questions.omitting.faults import omission_notices
from mlgen.support.errors import MlgenError, shell_word, suggestion
from mlgen.support.workers import Progress, workers_for


def reprint_keys(
    path: Path,
    student: str | None,
    solve_with: Bank | None,
    jobs: int,
    progress: Progress | None,
    before_change: BeforeChange,
) -> BuildResult:
    path = path.parent if path.name == FILE_NAME else path
    if not (path / FILE_NAME).exists():
        read_manifest(path)  # refuses, with the usual advice
    if solve_with is not None and student:
        raise MlgenError("--recompute corrects the whole class. Leave out --student.")
    with locked(path) as notices:
        folder, earlier = Folder(path), read_manifest(path)
        bank = solve_with and solve_with.for_assignment(earlier)
        manifest, changed, new_ranges = recomputed(earlier, bank) if bank else (earlier, [], [])
        with workers_for(1 if student else len(manifest.papers), jobs, progress) as workers:
            stager = Stager(folder, manifest, workers)
            if student:
                stager.one_key(find_paper(manifest, student))
            else:
                stager.publish("keys")
        stager.result.changed_answers = changed
        stager.result.notices[:0] = notices + (bank.notices if bank else []) + new_ranges
        families = bank or open_bank().for_assignment(earlier)
        stager.result.notices += omission_notices(manifest.header, families)
        stager.result.notices += [
            f"A make-up has keys of its own. Run: mlgen key {shell_word(each)} --recompute"
            for each in (make_up_folders(path) if bank else ())
        ]
        # A key reprinted for a student who has left would keep the wrong answers.
        tidy = "keys" if changed or new_ranges else False
        return install(stager, earlier, read_history(path), tidy, before_change)


def find_paper(manifest: Manifest, typed: str) -> StoredPaper:
    """By id or code. An exact id wins, and a current paper over a superseded one."""
    wanted = typed.strip()
    papers = [*manifest.papers, *reversed(manifest.superseded)]
    for paper in sorted(papers, key=lambda each: each.header.student.id != wanted):
        if wanted.casefold() in (paper.header.student.id.casefold(), paper.header.code.casefold()):
            return paper
    hint = suggestion(wanted, {paper.header.student.id for paper in manifest.papers})
    raise MlgenError(
        f"No paper has the id or code '{typed}'.{hint} Both are at the foot of each page."
    )
