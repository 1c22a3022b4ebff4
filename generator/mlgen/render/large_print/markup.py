"""The templates' filters, for a short line."""

from collections.abc import Sequence

from markupsafe import Markup

from mlgen.model.exercise import Figure
from mlgen.render.figures.plots import figure_drawing
from mlgen.render.formulas import plain_text
from mlgen.render.large_print.diagrams import fitted_diagram
from mlgen.render.large_print.formulas import wrapped_formula
from mlgen.render.markup import PrintHtml


class LargePrintHtml(PrintHtml):
    def figure(self, figure: Figure) -> Markup:
        drawing = figure_drawing(figure, narrow=True)
        drawing = drawing if figure.has_axes else fitted_diagram(drawing)
        return Markup(self._typesetter.drawing(drawing, plain_text(figure.alt)))

    def _images(self, cut: Sequence[str], display: bool) -> Markup:
        widest = self._typesetter.line_ems
        wrapped = [piece for tex in cut for piece in wrapped_formula(tex, display, widest)]
        return super()._images(wrapped, display)
