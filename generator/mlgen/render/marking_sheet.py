"""The whole class's answers, compactly, to mark from."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from mlgen.languages import ENGLISH
from mlgen.model.acceptance import flat
from mlgen.model.exercise import Blank, Exercise, Json
from mlgen.model.manifest import StoredPaper
from mlgen.model.order import all_labels
from mlgen.model.paper import PageSettings, Paper
from mlgen.render.documents import document_pdf
from mlgen.render.formulas import plain_text
from mlgen.render.ranges import accepted_range
from mlgen.solver.numbers import decimal_text, for_print


def marking_sheet_pdf(papers: Iterable[Paper], design: PageSettings, label: str) -> bytes:
    rows = ((paper, [*map(_parts, paper.exercises)]) for paper in papers)
    return document_pdf(
        "marking_sheet.html", replace(design, language=ENGLISH), rows=rows, label=label
    )


def marking_rows(papers: Sequence[StoredPaper]) -> Iterator[list[str]]:
    """A row for each paper, with each answer and its accepted range."""
    unlike = {paper.header.order: paper for paper in papers}.values()
    columns = all_labels((column for column, _, _ in paper.blanks()) for paper in unlike)
    headings = [heading for column in columns for heading in (column, f"{column} accept")]
    yield ["id", "name", "paper", *headings]
    for paper in papers:
        cells = {}
        for column, blank, digits in paper.blanks():
            cells[column], cells[f"{column} accept"] = _answer(blank, digits), accepted_range(blank)
        about = paper.header.student.id, paper.header.student.name or "", paper.header.code
        yield [*about, *(cells.get(heading, "") for heading in headings)]


def _parts(exercise: Exercise) -> list[tuple[str, str]]:
    return [
        (
            part.label,
            ", ".join(_with_width(blank, exercise.precision_of(part)) for blank in part.blanks),
        )
        for part in exercise.parts
    ]


def _answer(blank: Blank, digits: int) -> str:
    if blank.is_numeric:
        return _numbers(blank.answer, digits)
    return str(blank.answer) if blank.expression else plain_text(blank.shown)


def _with_width(blank: Blank, digits: int) -> str:
    text = _answer(blank, digits)
    if blank.bounds:
        text = accepted_range(blank)
    elif blank.kind == "direction":
        text = f"any multiple of {text}"
    elif blank.is_numeric and (width := max(flat(blank.tolerance))):
        text += f"±{_numbers(width, digits)}"
    return text.replace("-", "\N{MINUS SIGN}") if blank.is_numeric else text


def _numbers(value: Json, digits: int) -> str:
    if isinstance(value, list):
        return "(" + ", ".join(_numbers(item, digits) for item in value) + ")"
    return decimal_text(for_print(value, digits))
