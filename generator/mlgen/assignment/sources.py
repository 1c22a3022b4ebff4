"""Where a folder's exam file and question files are, and which were edited after its last build."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mlgen.assignment.history import Source, read_history
from mlgen.assignment.request import BuildRequest
from mlgen.assignment.transaction import digest_of
from mlgen.families.bank import Bank
from mlgen.model.manifest import ManifestHeader
from mlgen.planning.question_files import read_question_file
from mlgen.questions.mending import is_edited
from mlgen.questions.registry import kind_of
from mlgen.support.errors import MlgenError


def source_of(request: BuildRequest) -> Source | None:
    """A build that names no exercises, such as one that adds a student, keeps the last one's."""
    file = request.file
    if not (file or request.plan.choices or request.options.force):
        return read_history(request.folder).source
    home = str((file.parent if file else Path()).resolve())
    with suppress(ValueError):  # on another drive
        home = os.path.relpath(home, request.folder.resolve())
    source = Path(home).as_posix()
    return Source(source, file.name, digest_of(file)) if file else Source(source)


def unapplied_edits(folder: Path, header: ManifestHeader, bank: Bank) -> list[str]:
    """The files, families and pools that differ from the papers'. What is gone is passed over."""
    source = read_history(folder).source
    edited = [*_edited_files(folder / source.home, source, header)] if source else []
    for slot in (each for each in header.slots if each.edition and each.family in bank.own_ids):
        with suppress(MlgenError):  # marking needs only the stored wording
            edited += [slot.family] * is_edited(slot.edition, kind_of(slot).edition(slot, bank))
    return list(dict.fromkeys(edited))


def _edited_files(home: Path, source: Source, header: ManifestHeader) -> Iterator[str]:
    with suppress(OSError):
        exam_file = home / source.exam_file
        if exam_file.is_file() and digest_of(exam_file) != source.digest:
            yield source.exam_file
    used = {name for slot in header.slots for name in (slot.family, slot.add)}
    for name in sorted(used & header.questions.keys()):
        try:
            if read_question_file(home / name).text != header.questions[name]:
                yield name
        except MlgenError:  # it could be read when the papers were built
            yield from [name] * (home / name).is_file()
        except OSError:
            continue
