"""Where each answer box is on a finished paper."""

from collections.abc import Iterator
from typing import NamedTuple

import pikepdf

from mlgen.render.answer_boxes.drawing import MARK


class BoxPlace(NamedTuple):
    """Unless the paper is fillable, options and written answers give the place of their name."""

    column: str
    # Counted from 0.
    page: int
    # In points from the page's lower left corner.
    rectangle: pikepdf.Rectangle
    # The number by which the page's tags know it.
    tag_mark: int


def box_places(pdf: pikepdf.Pdf) -> Iterator[BoxPlace]:
    """In the order of painting, for one paper or a merged file of them."""
    for number, page in enumerate(pdf.pages):
        matrices, tag_mark = [pikepdf.Matrix()], 0
        for step in pikepdf.parse_content_stream(page, "q Q cm BDC DP"):
            operator, operands = str(step.operator), step.operands
            if operator == "q":
                matrices.append(matrices[-1])
            elif operator == "Q":
                matrices.pop()
            elif operator == "cm":
                matrices[-1] = pikepdf.Matrix(*map(float, operands)) @ matrices[-1]
            elif operator == "BDC" and isinstance(operands[1], pikepdf.Dictionary):
                tag_mark = int(operands[1].MCID) if "/MCID" in operands[1] else tag_mark
            elif operands[0] == MARK:
                corners = map(float, operands[1].Rect.as_list())
                rectangle = matrices[-1].transform(pikepdf.Rectangle(*corners))
                yield BoxPlace(str(operands[1].Column), number, rectangle, tag_mark)
