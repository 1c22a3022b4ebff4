"""A piece of HTML printed with the shipped stylesheet."""

from unittest.mock import patch

from mlgen.model.paper import PageSettings
from mlgen.render.documents import LINE_EMS, stylesheet
from mlgen.render.engine import page_pdf
from mlgen.render.html_tree import parse_html
from mlgen.render.images import FormulaImages
from mlgen.render.weasyprint import renderer


def weasyprints_layout(is_on=True):
    """Within this, fast layout is off."""
    return patch.object(renderer, "strips_of", (lambda *_: {}) if is_on else renderer.strips_of)


def html_pdf(html, fast=True):
    with weasyprints_layout(not fast):
        return page_pdf(parse_html(html), FormulaImages(LINE_EMS), stylesheet(PageSettings()))
