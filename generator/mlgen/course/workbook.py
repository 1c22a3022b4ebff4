"""The term's workbook: the totals, every mark, and how each total was reached."""

import io
from collections.abc import Iterable, Iterator, Sequence

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from mlgen.course.term import Term
from mlgen.model.marks import points_text
from mlgen.model.totals import AssignmentMark, StudentTotal
from mlgen.spreadsheets.writing import FORMULA_START

Value = str | float | None
Rows = list[list[Value]]

_BOLD, _STRUCK = Font(bold=True), Font(strike=True)
_GREY = PatternFill("solid", fgColor="E7E6E6")
_WRAPPED = Alignment(wrap_text=True, vertical="top")
_NARROWEST, _WIDEST = 9, 110


def workbook_bytes(term: Term, notices: Sequence[str]) -> bytes:
    book = Workbook(write_only=True)
    dropped = {
        (row, column)
        for row, total in enumerate(term.totals, 1)
        for column, mark in enumerate(total.assignments, 2)
        if mark.is_dropped
    }
    _fill(book.create_sheet("Totals"), totals_table(term))
    _fill(book.create_sheet("Marks"), _marks(term), dropped)
    _fill(book.create_sheet("Working"), _working(term))
    _fill(book.create_sheet("Notes"), [[each] for each in ("Notes", *_rules(term), *notices)])
    book.save(content := io.BytesIO())
    return content.getvalue()


def totals_table(term: Term) -> Rows:
    sums = [] if term.is_weighted else ["Points", "Out of"]
    letter = ["Letter"] * bool(term.course.letters)
    categories = [f"{each.name} (%)" for each in term.course.category if term.is_weighted]
    rows: Rows = [["ID", "Name", "Status", *sums, "Total (%)", *letter, *categories, "Notes"]]
    for total in term.totals:
        figures = [*[total.points, total.max_points][: len(sums)], total.percent]
        rows.append([
            *(total.id, total.name, total.status + ", joined late" * total.joined_late),
            *(*figures, *[total.letter] * len(letter)),
            *(each.percent for each in total.categories),
            " ".join(total.notes),
        ])  # fmt: skip
    return rows


def _marks(term: Term) -> Rows:
    names = [f"{each.name} (out of {points_text(each.max_points)})" for each in term.assessments]
    rows: Rows = [["ID", "Name", *names]]
    for total in term.totals:
        cells = (m.points if m.status == "marked" else m.status for m in total.assignments)
        rows.append([total.id, total.name, *cells])
    return rows


def _working(term: Term) -> Rows:
    rows: Rows = [[
        *("ID", "Name", "Category", "Assignment", "Status", "Late penalty", "Bonus", "Points"),
        *("Out of", "Worth (% of total)", "Earned (% of total)"),
    ]]  # fmt: skip
    for total in term.totals:
        rows += [[total.id, total.name, *cells] for cells in _steps(total)]
    return rows if term.is_weighted else [row[:2] + row[3:] for row in rows]


def _steps(total: StudentTotal) -> Iterator[list[Value]]:
    yield from map(_step, total.assignments)
    sums = [None, None] if total.categories else [total.points, total.max_points]
    worth = None if total.percent is None else 100
    status = ", ".join(filter(None, [total.status, total.letter]))
    yield [None, "Total", status, None, None, *sums, worth, total.percent]


def _step(mark: AssignmentMark) -> list[Value]:
    counts = mark.points is not None and not mark.is_dropped
    return [
        *(mark.category, mark.name, mark.status + ", dropped" * mark.is_dropped),
        *(mark.late_penalty or None, mark.bonus or None, mark.points, mark.max_points),
        *((mark.max_share, mark.share) if counts else (None, None)),
    ]


def _rules(term: Term) -> Iterator[str]:
    course = term.course
    for category, group in zip(course.category, term.groups, strict=True):
        names = ", ".join(each.name for each in group) or "nothing yet"
        how = "each counting equally" if category.weigh == "equally" else "by their points"
        drop = f", less the lowest {category.drop_lowest}" * bool(category.drop_lowest)
        lead = f"{category.name}, with weight {category.weight:g}," if term.is_weighted else "This"
        yield f"{lead} adds up {names}, {how}{drop}."
    yield f"Totals are rounded to the nearest {10**-course.decimals:g} per cent; a half goes up."
    if letters := sorted(course.letters.items(), key=lambda each: -each[1]):
        yield f"The rounded total earns {', '.join(f'{k} from {v:g}' for k, v in letters)}."
    yield "Points are after any late penalty and bonus. In Marks, a dropped mark is struck through."
    yield "A provisional total leaves out what is still to review or to mark, and is in no upload."


def _fill(sheet: Worksheet, rows: Rows, struck: Iterable[tuple[int, int]] = ()) -> None:
    """The headings, ids and names stay in view."""
    struck, width = set(struck), len(rows[0])
    sheet.freeze_panes = "C2" if width > 1 else "A2"
    if width > 1:
        sheet.auto_filter.ref = f"A1:{get_column_letter(width)}{len(rows)}"
    for at, (heading, *below) in enumerate(zip(*rows, strict=True), 1):
        texts = [*str(heading).split(" ("), *(each for each in below if isinstance(each, str))]
        longest = max(_NARROWEST, *(len(each) + 3 for each in texts))
        sheet.column_dimensions[get_column_letter(at)].width = min(longest, _WIDEST)
    for number, row in enumerate(rows):
        cells = [_cell(sheet, each) for each in row]
        for column, cell in enumerate(cells):
            if not number:
                cell.font, cell.fill, cell.alignment = _BOLD, _GREY, _WRAPPED
            elif (number, column) in struck:
                cell.font = _STRUCK
            elif width == 1:
                cell.alignment = _WRAPPED
        sheet.append(cells)


def _cell(sheet: Worksheet, value: Value) -> Cell:
    if not isinstance(value, str):
        cell = WriteOnlyCell(sheet, value)
        if value and value != int(value):
            cell.number_format = "0.00"
        return cell
    cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
    # It stays text when it is edited, too. Excel shows a long text in the text format as ####.
    cell.data_type = "s"
    if FORMULA_START.match(value):
        cell.quotePrefix = True
    elif value[:1].isdigit() and len(value) < 256:
        cell.number_format = "@"
    return cell
