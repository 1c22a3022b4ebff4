"""Papers printed to a plan of their pages, and read back."""

from io import BytesIO

import pikepdf
import pypdfium2
from msgspec.structs import replace

import mlgen
from mlgen.model.paper import PageSettings, preview_paper
from mlgen.questions.views import paper_view
from mlgen.render.answer_boxes.places import box_places
from mlgen.render.documents import paper_pages, paper_pdf
from mlgen.render.pages.breaks import PagePlanner
from mlgen.render.pages.measures import tallest

FITTED = PageSettings(layout="fitted")


def fitted(papers, design):
    views = [*map(paper_view, papers)]
    measures = tallest([paper_pages(view, design).measure() for view in views])
    planner = PagePlanner(measures, design)
    plan = planner.plan()
    if planner.has_overlong_piece:
        plan = replace(plan, count=paper_pages(views[0], design).count(plan))
    return [paper_pdf(view, design, plan) for view in views]


def texts(pdf):
    found = pypdfium2.PdfDocument(pdf)
    return [" ".join(page.get_textpage().get_text_range().split()) for page in found]


def places(pdf):
    with pikepdf.open(BytesIO(pdf)) as opened:
        return {each.column: (each.page, each.rectangle) for each in box_places(opened)}


def drawn(*families, seed=1):
    return preview_paper([mlgen.draw_exercise(each, seed) for each in families])
