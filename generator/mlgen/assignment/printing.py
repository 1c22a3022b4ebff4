"""The jobs that workers do for a build. A file is written whole or not at all."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from mlgen.assignment.accommodations import own_settings
from mlgen.model.manifest import StoredPaper
from mlgen.model.page_plan import PagePlan
from mlgen.model.paper import PageSettings, Paper
from mlgen.questions.views import paper_view
from mlgen.render.documents import key_pdf, paper_pages, paper_pdf
from mlgen.render.errors import MisfitError
from mlgen.render.marking_sheet import marking_sheet_pdf
from mlgen.render.pages.measures import Measures
from mlgen.support.files import write_atomically


def print_paper(
    content: bytes, design: PageSettings, targets: dict[str, Path], plan: PagePlan
) -> bool:
    """Writes those of `papers` and `keys` that are in `targets`, unless it does not fit `plan`."""
    paper = _paper(content)
    design = own_settings(design, paper)
    if "papers" in targets:
        try:
            write_atomically(targets["papers"], paper_pdf(paper_view(paper), design, plan))
        except MisfitError:
            return False
    if "keys" in targets:
        write_atomically(targets["keys"], key_pdf(paper, design))
    return True


def measure(content: bytes, design: PageSettings) -> Measures:
    paper = _paper(content)
    return paper_pages(paper_view(paper), own_settings(design, paper)).measure()


def count_pages(content: bytes, design: PageSettings, plan: PagePlan) -> int:
    paper = _paper(content)
    return paper_pages(paper_view(paper), own_settings(design, paper)).count(plan)


def print_sheet(contents: Sequence[bytes], design: PageSettings, label: str, to: Path) -> None:
    write_atomically(to, marking_sheet_pdf(map(_paper, contents), design, label))


def _paper(content: bytes) -> Paper:
    return StoredPaper(msgspec.Raw(content)).read()
