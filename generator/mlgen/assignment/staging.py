"""Every file that a manifest stands for, made where it is missing or out of date."""

from collections.abc import Sequence
from functools import partial
from itertools import chain, count
from operator import call
from pathlib import Path

import msgspec

from mlgen.assignment.accommodations import named_copies, named_copy
from mlgen.assignment.file_names import (
    MARKING_SHEET,
    is_single,
    merged_name,
    named_copy_names,
    own_names,
    paper_file_names,
    printed_names,
)
from mlgen.assignment.folder import Folder
from mlgen.assignment.points_grid import blank_grid
from mlgen.assignment.printing import print_paper, print_sheet
from mlgen.assignment.recipes import design_recipe, recipe_of
from mlgen.assignment.responses import blank_table
from mlgen.model.build_result import BuildResult
from mlgen.model.manifest import Manifest, StoredPaper
from mlgen.questions.registry import is_quick_round
from mlgen.render.marking_sheet import marking_rows
from mlgen.render.merge import MergeJob, merge, page_count
from mlgen.render.names import font_notices, unprintable, with_printable_name
from mlgen.spreadsheets import csv_bytes
from mlgen.support.files import write_atomically
from mlgen.support.workers import WorkerPool

# The tables that the instructor fills in.
_TABLES = {"responses": blank_table, "points": blank_grid}
# One document for a whole large class would take too much memory.
_PAPERS_A_SHEET = 50


class Stager:
    """Stages files. `recipes` then says where each belongs, and `retire` what to set aside."""

    def __init__(self, folder: Folder, manifest: Manifest, workers: WorkerPool) -> None:
        self.folder = folder
        self.manifest = manifest
        self._design = manifest.header.design
        self._workers = workers
        self._papers = list(manifest.current())
        self._base = design_recipe(self._design)
        everyone = [header.student for header in manifest.paper_headers()]
        self._unprintable = {(each.id, each.name) for each in unprintable(everyone)}
        self.recipes: dict[str, str] = {}
        self.retire: list[str] = []
        self.result = BuildResult(folder.path, [slot.family for slot in manifest.header.slots])

    def everything(self, found: Manifest | None, *, is_fresh_start: bool) -> None:
        """`found` is the manifest that the folder has now."""
        self.publish("papers", "keys")
        self._named_copies()
        for stem in _TABLES:
            self._table(stem, found, is_fresh_start)
        # Without a ledger, as in a copy of the visible files, tidying would leave these behind.
        self.retire += [
            name
            for name in (printed_names(found) if found else [])
            if name not in self.recipes and not self.folder.is_listed(name)
        ]

    def one_key(self, paper: StoredPaper) -> None:
        names = dict(zip(self._papers, own_names(self.manifest, "keys"), strict=True))
        stem = paper_file_names([paper.header])[0].removesuffix(".pdf")
        self._render([paper], {"keys": [names.get(paper, f"keys/{stem}_{paper.header.code}.pdf")]})
        if paper not in names:
            self.result.notices.append(f"Paper {paper.header.code} is no longer handed out.")

    def publish(self, *kinds: str) -> None:
        """The current `papers`, their `keys` or both, singly and merged."""
        names = {kind: own_names(self.manifest, kind) for kind in kinds}
        sources = self._render(self._papers, names)
        self._note_long_round(sources)
        if is_single(self._design):
            return
        titles = [_bookmark(paper) for paper in self._papers]
        merges = []
        for kind in kinds:
            recipe = recipe_of(*(self.recipes[name] for name in names[kind]))
            if target := self._target(merged_name(self._design, kind), recipe):
                merges.append(MergeJob(list(zip(titles, sources[kind], strict=True)), target))
        merges += self._marking_sheets()
        list(self._workers.map(merge, merges, "Merging"))

    def _render(
        self, papers: Sequence[StoredPaper], names: dict[str, list[str]]
    ) -> dict[str, list[Path]]:
        """Where each paper's PDFs now are, by kind."""
        sources: dict[str, list[Path]] = {kind: [] for kind in names}
        wanted: list[tuple[StoredPaper, dict[str, Path]]] = []
        for index, paper in enumerate(papers):
            content, targets = recipe_of(self._base, self._printed(paper)), {}
            for kind, listed in names.items():
                recipe = self.recipes[listed[index]] = recipe_of(content, kind)
                found = self.folder.find(listed[index], recipe)
                sources[kind].append(found or self.folder.staged(recipe))
                if not found:
                    targets[kind] = sources[kind][-1]
            wanted += [(paper, targets)] if targets else []
        jobs = (partial(print_paper, self._printed(each), self._design, to) for each, to in wanted)
        list(self._workers.map(call, jobs, "Printing", len(wanted)))
        lost = [paper.header.student for paper in papers if self._is_unprintable(paper)]
        self.result.notices += font_notices(lost)
        self.result.rendered, self.result.reused = len(wanted), len(papers) - len(wanted)
        return sources

    def _named_copies(self) -> None:
        names, jobs = named_copy_names(self.manifest), []
        for student, version in named_copies(self.manifest):
            paper, design = named_copy(version.read(), student, self._design)
            paper, notice = with_printable_name(paper)
            self.result.notices += [notice] if notice else []
            content = msgspec.json.encode(paper)
            if target := self._target(names[student.id], recipe_of(self._base, content)):
                jobs.append(partial(print_paper, content, design, {"papers": target}))
        list(self._workers.map(call, jobs, "Named copies"))
        self.result.rendered += len(jobs)
        self.result.reused += len(names) - len(jobs)

    def _is_unprintable(self, paper: StoredPaper) -> bool:
        return (paper.header.student.id, paper.header.student.name) in self._unprintable

    def _printed(self, paper: StoredPaper) -> bytes:
        """Recipes are made from this, so a paper is printed again once its font is installed."""
        if self._is_unprintable(paper):
            return msgspec.json.encode(with_printable_name(paper.read())[0])
        return bytes(paper.content)

    def _note_long_round(self, sources: dict[str, list[Path]]) -> None:
        if is_quick_round(self.manifest.header.slots) and not self._design.large_print:
            pages = max(map(page_count, chain(*sources.values())), default=0)
            if pages > 1:
                self.result.notices.append(
                    f"This quick round or its key takes {pages} pages. For one page, ask for "
                    "fewer questions or shorten the instructions."
                )

    def _marking_sheets(self) -> list[MergeJob]:
        printed = (recipe_of(each.content, self._printed(each)) for each in self._papers)
        recipe = recipe_of(self._base, *printed)
        if target := self._target(f"{MARKING_SHEET}.csv", recipe_of(recipe, "csv")):
            write_atomically(target, csv_bytes(marking_rows(self._papers)))
        target = self._target(f"{MARKING_SHEET}.pdf", recipe_of(recipe, "pdf"))
        if not target:
            return []
        sheets = {}
        for start in range(0, len(self._papers), _PAPERS_A_SHEET):
            papers = self._papers[start : start + _PAPERS_A_SHEET]
            sheets[f"Papers {start + 1} to {start + len(papers)}"] = papers
        parts = {label: self.folder.staged(recipe_of(recipe, label)) for label in sheets}
        jobs = (
            partial(print_sheet, [*map(self._printed, papers)], self._design, label, parts[label])
            for label, papers in sheets.items()
        )
        list(self._workers.map(call, jobs, "Marking sheet", len(parts)))
        return [MergeJob(list(parts.items()), target, duplex=False)]

    def _table(self, stem: str, found: Manifest | None, is_fresh_start: bool) -> None:
        usual, content = f"{stem}.csv", csv_bytes(_TABLES[stem](self.manifest))
        empty = {content, csv_bytes(_TABLES[stem](found or self.manifest))}
        spares = (f"{stem}-empty{f'-{n}' if n > 1 else ''}.csv" for n in count(1))
        others = sorted(path.name for path in self.folder.path.glob(f"{stem}-empty*.csv"))
        filled = [each for each in (usual, *others) if not self._is_free(each, empty)]
        if is_fresh_start:
            self.retire, filled = self.retire + filled, []
        for each in filled:
            self.folder.disown(each)
        name = next(each for each in chain([usual], spares) if each not in filled)
        if name != usual:
            self.result.notices.append(
                f"{usual} has been edited and stays as it is. An empty table is in {name}."
            )
        self.recipes[name] = self.folder.stage(name, content)

    def _is_free(self, name: str, empty: set[bytes]) -> bool:
        folder = self.folder
        return not folder.is_foreign(name) or (folder.path / name).read_bytes() in empty

    def _target(self, name: str, recipe: str) -> Path | None:
        """Where to write the file, or None if it is already made."""
        self.recipes[name] = recipe
        return None if self.folder.find(name, recipe) else self.folder.staged(recipe)


def _bookmark(paper: StoredPaper) -> str:
    header = paper.header
    if header.role == "version":
        return f"Version {header.student.id}"
    return f"{header.student.id} {header.student.name or ''}".strip()
