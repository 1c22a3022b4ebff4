"""The jobs that workers do for a build. Each writes one file, whole or not at all."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from mlgen.assignment.accommodations import own_settings
from mlgen.model.manifest import StoredPaper
from mlgen.model.paper import PageSettings, Paper
from mlgen.questions.views import paper_view
from mlgen.render.documents import key_pdf, paper_pdf
from mlgen.render.marking_sheet import marking_sheet_pdf
from mlgen.support.files import write_atomically


def print_paper(content: bytes, design: PageSettings, targets: dict[str, Path]) -> None:
    """`targets` says where to write those of `papers` and `keys` that are wanted."""
    paper = _paper(content)
    design = own_settings(design, paper)
    if "papers" in targets:
        write_atomically(targets["papers"], paper_pdf(paper_view(paper), design))
    if "keys" in targets:
        write_atomically(targets["keys"], key_pdf(paper, design))


def print_sheet(contents: Sequence[bytes], design: PageSettings, label: str, to: Path) -> None:
    write_atomically(to, marking_sheet_pdf([*map(_paper, contents)], design, label))


def _paper(content: bytes) -> Paper:
    return StoredPaper(msgspec.Raw(content)).read()
