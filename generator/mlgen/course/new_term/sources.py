"""Last term's assignments, and the files that they were made from."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from mlgen.assignment.history import Source, read_history
from mlgen.assignment.manifest_file import read_manifest
from mlgen.course.course_file import course_file_among, is_pattern, read_course
from mlgen.course.folders import assignment_folders
from mlgen.marking.record import read_record
from mlgen.model.manifest import ManifestHeader
from mlgen.planning.exam_file import checked_plan, read_plan
from mlgen.planning.plan import PlanOptions
from mlgen.planning.question_files import planned_files
from mlgen.support.errors import MlgenError
from mlgen.support.format_versions import read_utf8
from mlgen.text.preparing import picture_files


@dataclass
class OldAssignment:
    """Paths are absolute. Its papers are not held, since a term's would fill the memory."""

    folder: Path
    header: ManifestHeader
    # Whether each family or pool was the user's own.
    families: dict[str, bool]
    versions: int
    spares: int
    source: Source | None
    exam_file: Path | None = None
    # Question files, pictures, a logo, a stylesheet and templates.
    files: list[Path] = field(default_factory=list)

    @property
    def home(self) -> Path:
        """Where its files' paths start."""
        return full_path(self.folder / self.source.home) if self.source else self.folder.parent


class OldTerm:
    def __init__(self, paths: Sequence[Path]) -> None:
        file = course_file_among(paths)
        self.course_file = file and file.parent.resolve() / file.name
        categories = read_course(file).category if file else ()
        named = [each.assignments for each in categories] if file else [[*map(str, paths)]]
        groups, self.notices = assignment_folders(named, file.parent if file else Path())
        self.assignments = [self._read(folder) for group in groups for folder in group]
        if not self.assignments:
            raise MlgenError(
                " ".join([*self.notices[:5], "There is nothing to copy."])
                + " Name a course file, or folders that `mlgen exam` or `mlgen homework` wrote."
            )
        # What the new folder must have room for, so that no path in it leads back to this term.
        self.places = [each.folder.parent for each in self.assignments]
        for each in self.assignments:
            if each.exam_file or each.files:
                self.places += [each.home, *(path.parent for path in each.files)]
        if self.course_file:
            tables = [marks.file for each in categories for marks in each.marks]
            self.places.append(base := self.course_file.parent)
            for entry in (*tables, *(entry for group in named for entry in group)):
                fixed = takewhile(lambda part: not is_pattern(part), Path(entry).parent.parts)
                self.places.append(full_path(base.joinpath(*fixed)))
            self.notices += [
                f"{each} has marks, so it is not copied. Totals will need a new one."
                for each in dict.fromkeys(tables)
            ]

    @property
    def files(self) -> list[Path]:
        """All that are to be copied."""
        found = (path for each in self.assignments for path in (each.exam_file, *each.files))
        return sorted(filter(None, {*found, self.course_file}))

    def _read(self, folder: Path) -> OldAssignment:
        manifest = read_manifest(folder)
        roles = [paper.header.role for paper in manifest.current()]
        old = OldAssignment(
            folder.parent.resolve() / folder.name if folder.is_symlink() else folder.resolve(),
            manifest.header,
            manifest.families(),
            roles.count("version"),
            roles.count("spare"),
            read_history(folder).source,
        )
        if old.header.make_up_of:
            raise MlgenError(f"{folder} is a make-up. Name its original.")
        if flags := read_record(folder, manifest).flags:
            self.notices.append(
                f"What you gave `mlgen grade` for {folder} is not copied: {', '.join(flags)}."
            )
        if old.source:
            self._find_files(old, old.source)
        return old

    def _find_files(self, old: OldAssignment, source: Source) -> None:
        plan, file = checked_plan(old.header.request, str(old.folder)), old.home / source.exam_file
        if file.is_file():
            old.exam_file, plan = file, read_plan(file, PlanOptions())
        elif source.exam_file:
            self.notices.append(f"{file} is gone, so only its assignment is copied.")
        texts = [plan.instructions or "", *(section.text for section in plan.section)]
        found = picture_files("\n".join(texts), old.home)
        for name in planned_files(plan, old.home):
            if Path(name).is_absolute():
                self.notices.append(f"{name} is named by its full path, so both terms share it.")
            else:
                path = old.home / name
                found += [path, *picture_files(read_utf8(path), path.parent)]
        for typed in filter(None, (plan.logo, plan.css, plan.templates)):
            if Path(typed).is_relative_to(old.home):
                found += _files_at(Path(typed))
        old.files = [*map(full_path, found)]


def full_path(path: Path) -> Path:
    """With no `..`. A link keeps its own place, which is where other files look for it."""
    return Path(os.path.normpath(path))


def _files_at(path: Path) -> Iterator[Path]:
    templates = (each for each in path.glob("*") if each.suffix in (".html", ".css"))
    return iter([path] if path.is_file() else sorted(templates))
