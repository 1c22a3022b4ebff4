"""The jobs that workers do for a build. Each writes one file, whole or not at all."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from mlgen.model.manifest import StoredPaper
from mlgen.model.paper import PageSettings, Paper
from mlgen.questions.views import paper_view
from mlgen.render.documents import key_pdf, paper_pdf
from mlgen.render.marking_sheet import marking_sheet_pdf
from mlgen.support.files import write_atomically


@dataclass(frozen=True)
class PaperJob:
    content: bytes
    design: PageSettings
    paper_to: Path | None
    key_to: Path | None


@dataclass(frozen=True)
class SheetJob:
    contents: Sequence[bytes]
    design: PageSettings
    label: str
    to: Path


def print_paper(job: PaperJob) -> None:
    paper = _paper(job.content)
    if job.paper_to:
        write_atomically(job.paper_to, paper_pdf(paper_view(paper), job.design))
    if job.key_to:
        write_atomically(job.key_to, key_pdf(paper, job.design))


def print_sheet(job: SheetJob) -> None:
    papers = [*map(_paper, job.contents)]
    write_atomically(job.to, marking_sheet_pdf(papers, job.design, job.label))


def _paper(content: bytes) -> Paper:
    return StoredPaper(msgspec.Raw(content)).read()
