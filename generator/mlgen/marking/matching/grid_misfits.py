"""Grids that are another assignment's, or that hold answers and not marks."""

import re
from collections.abc import Sequence

from mlgen.marking.issued_papers import IssuedPapers, Layout
from mlgen.marking.matching.claims import Claim
from mlgen.marking.reading import read_answer
from mlgen.model.acceptance import accepts
from mlgen.model.grid import Grid, Heading
from mlgen.model.marks import SLACK, points_text
from mlgen.model.points import usual_worth


def has_column(layout: Layout, column: str, heading: Heading) -> bool:
    parts, stated = [*layout.parts_in(column).values()], heading.max_points
    return bool(parts) and (stated is None or abs(usual_worth(parts) - stated) <= SLACK)


def misfit_of_grid(grid: Grid, rows: Sequence[Claim], issued: IssuedPapers) -> str:
    """Why it seems to be no grid of this assignment, if it does."""
    if grid.code and not issued.by_code(grid.code):
        return f"it was made for an exam with the code {grid.code}"
    strange = [row for row in rows if row.typed_paper and not issued.named(row.typed_paper)]
    if 2 * len(strange) > len(rows):
        return f"no paper is called '{strange[0].typed_paper[:40]}'"
    layouts = {issued.layout(paper) for paper in issued.all}
    for column, heading in grid.headings.items():
        if not any(has_column(each, column, heading) for each in layouts):
            worth = f" worth {points_text(heading.max_points)}" if heading.max_points else ""
            return f"no paper has a {column}{worth}"
    if rows and not any(row.student for row in rows):
        first = f"in row {rows[0].submission.row}, {rows[0].doubts[0]}"
        return f"it has no row that can be marked: {first}"
    has_maxima = any(each.max_points or each.versions for each in grid.headings.values())
    if not has_maxima and _holds_answers(rows):
        return "its cells look like students' answers, which go with --responses"
    return ""


def _holds_answers(rows: Sequence[Claim]) -> bool:
    """Marks have few decimals, and are seldom the right answer."""
    signs = []
    for row in rows:
        filled = row.submission.filled
        for column, blank, _ in row.paper.blanks() if row.paper else ():
            if column in filled and blank.kind != "prose":
                value = read_answer(filled[column], blank).value
                is_right = value is not None and accepts(blank, value)
                signs.append(is_right or bool(re.search(r"[.,]\d{3}", filled[column])))
    return 2 * sum(signs) > len(signs)
