"""The last step of a build: its files and its manifest go into the folder together."""

import os
from dataclasses import dataclass, field

import msgspec

from mlgen.assignment.folder import Folder
from mlgen.assignment.history import FILE_NAME as HISTORY
from mlgen.assignment.history import History
from mlgen.assignment.manifest_file import SPARE_COPY, write_manifest
from mlgen.assignment.publishing import Publication
from mlgen.assignment.result import BuildResult
from mlgen.assignment.transaction import digest_of
from mlgen.generation.papers import Changes
from mlgen.generation.recompute import ChangedAnswer
from mlgen.model.manifest import FILE_NAME, Manifest

# What marking keeps in the folder, all of it about the papers that the manifest has.
_MARKING = ("marks", "overrides.csv", "overrides.xlsx", "marking.json")


@dataclass
class StagedBuild:
    """Files that are made but not yet in place. `earlier` is None unless the build continues it."""

    folder: Folder
    earlier: Manifest | None
    manifest: Manifest
    publication: Publication
    history: History
    tidy: bool | str
    changes: Changes = field(default_factory=Changes)
    changed_answers: list[ChangedAnswer] = field(default_factory=list)

    def outdated_manifest(self) -> Manifest | None:
        """The earlier manifest, if a question, its points or its key is about to change."""
        earlier, manifest = self.earlier, self.manifest
        if not earlier:
            return None
        before, after = (
            [(slot.draw, slot.adjustments) for slot in each.header.slots]
            for each in (earlier, manifest)
        )
        is_recomputed = manifest.header is earlier.header and manifest.papers != earlier.papers
        return earlier if before != after or is_recomputed else None

    def install(self, marking_records: dict[str, str], outdated_marks: list[str]) -> BuildResult:
        """Marking's staged records go in with the rest, and its outdated files are set aside."""
        folder, files, started = self.folder, self.publication, self.history.started
        path, retire = folder.path / FILE_NAME, files.retire + outdated_marks
        history = folder.stage(HISTORY, msgspec.json.encode(self.history))
        rewrite = {HISTORY: history, **marking_records}
        if self.earlier is None and (path.exists() or (folder.path / SPARE_COPY).exists()):
            retire += [FILE_NAME, *_MARKING]
            if digest_of(folder.path / SPARE_COPY) != digest_of(path):
                retire.append(SPARE_COPY)
        if self.manifest is not self.earlier:
            write_manifest(self.manifest, folder.staged(FILE_NAME))
            rewrite |= {FILE_NAME: FILE_NAME, SPARE_COPY: FILE_NAME}
        notices = folder.install(files.recipes, tidy=self.tidy, retire=retire, rewrite=rewrite)
        if path.stat().st_mtime < started:  # or an unchanged manifest would still look old
            os.utime(path, (started, started))
        if outdated_marks:
            notices.append(f"Those marks are out of date. Run: mlgen grade {folder.path}")
        return BuildResult(
            folder.path,
            list(files.recipes),
            files.rendered,
            files.reused,
            notices + files.notices,
            [slot.family for slot in self.manifest.header.slots],
            self.changes,
            self.changed_answers,
        )
