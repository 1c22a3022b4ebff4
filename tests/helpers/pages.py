"""A piece of HTML printed with the shipped stylesheet."""

from mlgen.model.paper import PageSettings
from mlgen.render.documents import LINE_EMS, stylesheet
from mlgen.render.engine import page_pdf
from mlgen.render.html_tree import parse_html
from mlgen.render.images import FormulaImages


def html_pdf(html, fast=True):
    page = parse_html(html, fast)
    return page_pdf(page, FormulaImages(LINE_EMS), stylesheet(PageSettings()), fast)
