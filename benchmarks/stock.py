"""The same HTML through stock WeasyPrint, with inline SVG formulas: the baseline and the oracle."""

import re
from functools import cache

import weasyprint
from weasyprint.text.fonts import FontConfiguration

from mlgen.render.documents import LINE_EMS, document_html, stylesheet
from mlgen.render.formulas import typeset
from mlgen.render.markup import Html
from mlgen.support.locations import TEMPLATES

_OPENING = re.compile(r'<svg [^>]*?(viewBox="[^"]*")[^>]*>')
_HIDDEN = re.compile(r"<(metadata|style|text|title)\b.*?</\1>", re.DOTALL)


class InlineSvg:
    line_ems = LINE_EMS

    def __call__(self, tex, display):
        return self._inline(typeset(tex, display))

    def boxes(self, box):
        return self._inline(box.outline)

    def drawing(self, drawing, alt):
        return drawing.svg().replace("<svg ", '<svg class="figure" ', 1)

    def _inline(self, formula):
        lengths = formula.width, formula.height + formula.depth, -formula.depth
        style = "width:{}em;height:{}em;vertical-align:{}em".format(
            *(each / 1000 for each in lengths)
        )
        svg = _HIDDEN.sub("", formula.svg)
        return _OPENING.sub(rf'<svg xmlns="http://www.w3.org/2000/svg" \1 style="{style}">', svg)


@cache
def _set_up(css):
    """Even the baseline reuses its fonts and stylesheet."""
    fonts = FontConfiguration()
    return fonts, weasyprint.CSS(string=css, base_url=TEMPLATES.as_uri() + "/", font_config=fonts)


def stock_pdf(template, design, **values):
    fonts, sheet = _set_up(stylesheet(design))
    html = document_html(template, design, Html(InlineSvg()), values)
    return weasyprint.HTML(string=html).write_pdf(stylesheets=[sheet], font_config=fonts)
