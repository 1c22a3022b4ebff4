"""Each student's files, with digests of what they say, which outlast the way they are printed."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from mlgen.assignment.accommodations import own_settings, version_for
from mlgen.assignment.deliveries import Attempt, Kind
from mlgen.assignment.file_names import data_files_beside, named_copy_names, paper_files, slug
from mlgen.assignment.folder import Folder
from mlgen.assignment.recipes import content_digest
from mlgen.assignment.transaction import digest_of
from mlgen.delivery.routes import Attachment, HeldError
from mlgen.marking.issued_papers import IssuedPapers
from mlgen.model.manifest import Manifest, StoredPaper
from mlgen.model.outcome import Outcome
from mlgen.model.paper import Paper, Student
from mlgen.questions.views import paper_view
from mlgen.support.errors import shell_word

NOUNS: dict[Kind, str] = {"papers": "paper", "keys": "key", "feedback": "feedback", "marks": "mark"}


class Content(NamedTuple):
    files: list[Attachment]
    digest: str
    version: str = ""


class Contents:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._folder, self._manifest = folder, manifest
        self._ledgers = Folder(folder), Folder(folder, "marked")
        self._files, self._named = paper_files(manifest), named_copy_names(manifest)
        self.issued = IssuedPapers(manifest)
        # The files that somebody changed after mlgen made them.
        self.edited: dict[str, None] = {}

    def stored(self, student: Student) -> StoredPaper:
        return self.issued.own(student) or version_for(student, self._manifest)

    def paper(self, student: Student) -> Content:
        name, _, version = self._files[student.id]
        paper = self.stored(student).read()
        paper = replace(paper, student=student) if student.id in self._named else paper
        design = replace(own_settings(self._manifest.header.design, paper), late=None)
        content = self._content(student, "papers", name, (_questions(paper), design), version)
        for place, file in data_files_beside(name, self.stored(student)).items():
            path = self._folder / place
            if not path.is_file() or path.read_bytes() != file.content:
                raise HeldError("their data file is gone or changed. Build again to restore it")
            content.files.append(Attachment(file.name, path))
        return content

    def key(self, student: Student, papers_sent: Sequence[Attempt]) -> Content:
        """In a hall, a student takes whichever version comes."""
        _, name, version = self._files[student.id]
        is_theirs = student.id in self._named or any(a.version == version for a in papers_sent)
        if version and not is_theirs:
            raise HeldError("mlgen did not send their paper, so cannot tell its version")
        return self._content(student, "keys", name, self.stored(student).read().exercises, version)

    def feedback(self, outcome: Outcome) -> Content:
        if not outcome.feedback:
            raise HeldError(f"they have no feedback yet (mlgen grade {shell_word(self._folder)})")
        return self._content(outcome.student, "feedback", outcome.feedback, outcome.digest)

    def _content(
        self, student: Student, kind: Kind, name: str, said: object, version: str = ""
    ) -> Content:
        path = self._folder / name
        if not path.is_file():
            raise HeldError(f"their {NOUNS[kind]} is gone from the folder, and must be made again")
        if any(each.is_listed(name) and each.is_foreign(name) for each in self._ledgers):
            self.edited[name], said = None, digest_of(path)
        words = slug(self._manifest.header.name), NOUNS[kind], slug(student.id)
        attachment = Attachment(f"{'-'.join(filter(None, words))}.pdf", path)
        return Content([attachment], content_digest(said), version)


def _questions(paper: Paper) -> object:
    """Without the answers, since a corrected key leaves the paper as it was."""
    return (
        (paper.student.id, paper.student.name, paper.code),
        [(slot.section, slot.section_text, slot.space) for slot in paper.slots],
        [
            (
                (each.title, each.statement, each.formulas, each.tables, each.figures),
                each.precision,
                [
                    (part.prompt, part.points, [o.text for b in part.blanks for o in b.options])
                    for part in each.parts
                ],
            )
            for each in paper_view(paper).exercises
        ],
    )
