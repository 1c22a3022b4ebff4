"""The filters through which templates ask for an answer's box or name."""

import jinja2
from jinja2.runtime import Context
from markupsafe import Markup

from mlgen.model.exercise import Blank, Json
from mlgen.model.view import BlankView
from mlgen.render.answer_boxes.drawing import Box
from mlgen.render.formulas import BOX_GAP, BOX_HEIGHT, UNITS_PER_EM, plain_text
from mlgen.render.template_views import Cell

# The widest row of answer boxes, which leaves room for its label on a line of the usual length.
_WIDEST_EMS = 30
_LEAST_WRITING_MM, _MOST_WRITING_MM = 20, 180
_LINE_OF_WRITING, _ROOM_FOR_A_FRACTION = 1600, 3600


@jinja2.pass_context
def boxes(context: Context, asked: BlankView | Json, ems: float) -> Markup:
    """Empty boxes in the shape of a blank, or of a value. A vector's stand in a row."""
    cells = asked.cells(Cell(asked)) if isinstance(asked, BlankView) else asked
    rows = cells if isinstance(cells, list) else [cells]
    rows = rows if isinstance(rows[0], list) else [rows]
    width = round(min(ems, min(context["line_ems"], _WIDEST_EMS) / len(rows[0])), 1)
    box = Box(len(rows), len(rows[0]), width)
    if not isinstance(cell := rows[0][0], Cell):
        return _drawn(context, box)
    blank = cell.blank
    if blank.kind == "expression" and not is_field(context, blank):
        box = Box(1, 1, width, _ROOM_FOR_A_FRACTION)
    if not (blank.shape and is_field(context, blank)):
        return _named(context, blank, box)
    # A column has one field, so a vector or matrix has one box, as large as all its cells.
    size = "×".join(map(str, blank.shape))
    note = context["say"]("matrix_box" if len(blank.shape) > 1 else "vector_box", size=size)
    whole = max(box.columns * (width + BOX_GAP / UNITS_PER_EM) - BOX_GAP / UNITS_PER_EM, 10)
    height = box.rows * (BOX_HEIGHT + BOX_GAP) - BOX_GAP
    return _named(context, blank, Box(1, 1, whole, height), note)


@jinja2.pass_context
def column_name(
    context: Context, blank: BlankView | Blank, hangs: bool = True, gap_ems: float = 0.25
) -> Markup:
    """The name by itself, for an answer that is ticked, ringed or written at length."""
    if not isinstance(blank, BlankView) or not blank.column or is_field(context, blank):
        return Markup()
    return _named(context, blank, Box(0, 0, gap_ems, hangs=hangs))


@jinja2.pass_context
def is_field(context: Context, blank: BlankView | Blank) -> bool:
    return context["design"].fillable and isinstance(blank, BlankView) and bool(blank.column)


@jinja2.pass_context
def options_box(context: Context, blank: BlankView, most_ems: float = 16) -> Markup:
    """Wide enough for the longest option, and for the arrow that opens the list."""
    longest = max(len(plain_text(option.text)) for option in blank.options)
    return _named(context, blank, Box(1, 1, min(max(longest // 2 + 2, 5), most_ems)))


@jinja2.pass_context
def writing_box(context: Context, blank: BlankView, mm: float) -> Markup:
    mm_an_em = 6.35 if context["design"].large_print else 3.7
    height = min(max(mm, _LEAST_WRITING_MM), _MOST_WRITING_MM) / mm_an_em * UNITS_PER_EM
    return _named(context, blank, Box(1, 1, round(context["line_ems"] * 1.05), round(height)))


@jinja2.pass_context
def identity_box(context: Context, column: str, ems: float) -> Markup:
    """For the name or id on a paper that has none."""
    return _drawn(context, Box(1, 1, ems, _LINE_OF_WRITING, column))


def _named(context: Context, blank: BlankView, box: Box, note: str = "") -> Markup:
    name = " · ".join(filter(None, (blank.column, note)))
    is_large = context["design"].large_print
    return _drawn(context, box._replace(column=blank.column, name=name, is_large=is_large))


def _drawn(context: Context, box: Box) -> Markup:
    return Markup(context["html"].boxes(box))


FILTERS = {
    each.__name__: each
    for each in (boxes, column_name, is_field, options_box, writing_box, identity_box)
}
