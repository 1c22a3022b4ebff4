"""A paper's document, measured, or printed to a plan of its pages."""

from typing import TYPE_CHECKING

from mlgen.languages import load_language
from mlgen.model.page_plan import PagePlan
from mlgen.model.paper import PageSettings
from mlgen.model.view import PaperView
from mlgen.render.engine import Document, page_pdf, page_positions, text_line
from mlgen.render.errors import LayoutError, MisfitError
from mlgen.render.pages.compact import make_compact
from mlgen.render.pages.continuing import break_pages
from mlgen.render.pages.measures import ENDLESS_CSS, Measures, add_real_pages, read_measures
from mlgen.render.pages.pieces import Piece, exercises, take_pieces
from mlgen.render.pages.spacing import add_working_space

if TYPE_CHECKING:
    from mlgen.render.weasyprint.positions import Positions


class PaperPages:
    """Each method edits the document, so call only one."""

    def __init__(self, document: Document, paper: PaperView, design: PageSettings) -> None:
        self._document, self._paper, self._design = document, paper, design
        for exercise in exercises(document.page) if design.layout == "compact" else ():
            line = text_line(document.css, paper.language)
            make_compact(exercise, document.images, 0 if design.large_print else line.ems)

    def measure(self) -> Measures:
        if not (pieces := self._take_pieces()):
            return Measures()
        add_real_pages(pieces[0].parents[0])
        endless = self._document._replace(css=self._document.css + ENDLESS_CSS)
        return read_measures(pieces, page_positions(*endless))

    def head(self) -> str:
        """The words before the first exercise, or all of them if its start cannot be told."""
        pieces = self._take_pieces()
        head = [each.element for each in pieces if not each.at[0]]
        elements = head if pieces else self._document.page.findall("body")
        return " ".join(text for each in elements for text in each.itertext())

    def count(self, plan: PagePlan) -> int:
        self._break(plan)
        return len(page_positions(*self._document).heights)

    def pdf(self, plan: PagePlan) -> bytes:
        """Raises MisfitError rather than print a paper that differs from its plan."""
        pieces, design = self._break(plan), self._design

        def fit(positions: "Positions") -> None:
            count = len(positions.heights)
            if plan.flows and count > design.pages > 0:
                raise LayoutError(too_few_pages(design, count))
            misplaced = pieces and add_working_space(positions, pieces, plan, design)
            if plan.count and (misplaced or count != plan.count):
                raise MisfitError("A paper does not fit the pages that were planned for it.")

        return page_pdf(*self._document, fit)

    def _break(self, plan: PagePlan) -> list[Piece]:
        pieces = [] if plan.flows else self._take_pieces()
        break_pages(pieces, plan, load_language(self._paper.language))
        return pieces

    def _take_pieces(self) -> list[Piece]:
        body = self._document.page.find("body")
        if body is None or not exercises(body):
            return []
        return take_pieces(body, self._paper, keeps_large_space=not self._design.pages)


def too_few_pages(design: PageSettings, least: int) -> str:
    other = "" if design.layout == "compact" else ", use --layout compact for answer booklets,"
    return (
        f"The paper does not fit in {design.pages} page{'s' * (design.pages > 1)}: the least is "
        f"{least}. Give --pages {least}{other} or set fewer exercises."
    )
