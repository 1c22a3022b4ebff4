"""Notices of points that may be lost for no fault in the work: empty boxes, and short figures."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from mlgen.marking.by_hand.waiting import NEVER_TYPED, TYPING_STOPS
from mlgen.marking.credit import rounding_credit
from mlgen.marking.matching.sittings import Sitting
from mlgen.model.marks import PartMark, StudentMarks, counted, some
from mlgen.model.order import standard_label
from mlgen.model.paper import Policy

_LEAST_STUDENTS = 3
_IF_PAID = Policy(few_digits_credit=1)


def lost_points_notices(
    sittings: Sequence[Sitting], students: Sequence[StudentMarks], is_shuffled: bool
) -> Iterator[str]:
    pairs = zip(sittings, students, strict=True)
    present = [(sitting, marks) for sitting, marks in pairs if marks.handed_in and not marks.doubts]
    # What is said of the whole class goes by the question, and so by version A's labels.
    on_a, parts = (
        "A:" * is_shuffled,
        [p for _, marks in present for p in marks.standardised().parts],
    )
    yield from _held([part for part in parts if part.is_awaited], on_a)
    typed = [marks for sitting, marks in present if sitting.has_answers]
    has_grids = any(each.grid_rows for each in sittings)
    yield from _often_empty(typed, 1 if has_grids else _LEAST_STUDENTS, on_a)
    # Staff type an exam's answers, and may stop in the middle of a row.
    if has_grids or any(each.paper.header.role == "version" for each in sittings):
        yield from _ending_early(typed)
    if short := Counter(on_a + label for each in present for label in _too_few_figures(*each)):
        yield (
            f"Answers that lost points only for too few figures ({short.total()}): "
            f"{some([*short])}. To accept them, add --few-digits-credit 1, or 0.5 for half."
        )


def _held(awaited: Sequence[PartMark], on_a: str) -> Iterator[str]:
    blanks = [blank for part in awaited for blank in part.blanks]
    if never := [*dict.fromkeys(on_a + each.column for each in blanks if each.note == NEVER_TYPED)]:
        label = never[0].partition(".")[0]
        yield (
            f"Empty for everyone, so the totals are held: {some(never)}. Type the answers, with a "
            "dash for none, or mark them in points.csv. To void a part or give everyone 0 for it, "
            f"add a row such as *,{label},void or *,{label},0 to overrides.csv."
        )
    if stopped := Counter(on_a + each.column for each in blanks if each.note == TYPING_STOPS):
        yield (
            f"Empty from some row to the last, so those totals are held: {counted(stopped)}. "
            "Type the rest. If those students gave no answer, type a dash in the last row."
        )


def _often_empty(students: Sequence[StudentMarks], least: int, on_a: str) -> Iterator[str]:
    parts = (part for each in students for part in each.standardised().parts)
    empty = Counter(on_a + part.label for part in parts if _is_empty(part))
    if often := {label: n for label, n in empty.items() if n >= max(least, len(students) / 2)}:
        yield (
            f"Empty for half the class or more, and counted as 0: {counted(often)}. Check that "
            "all the answers are typed in before you upload."
        )


def _ending_early(students: Sequence[StudentMarks]) -> Iterator[str]:
    found = []
    for student in students:
        parts = [part for part in student.parts if _is_automatic(part)]
        last = [*takewhile(_is_empty, reversed(parts))]
        if len(last) >= max(2, len(parts) / 3):
            found.append(f"{student.id} (from {last[-1].label})")
    if found:
        yield (
            f"Rows that end early, with the rest counted as 0: {some(found)}. Type the rest, or "
            "a dash in the last box if the student gave no more."
        )


def _is_automatic(part: PartMark) -> bool:
    return not (part.override or part.is_bonus or part.is_unmarked or part.is_open)


def _is_empty(part: PartMark) -> bool:
    return _is_automatic(part) and not any(blank.typed for blank in part.blanks)


def _too_few_figures(sitting: Sitting, marks: StudentMarks) -> list[str]:
    """The column of each such answer."""
    blanks = (blank for part in marks.parts if not part.override for blank in part.blanks)
    wrong = {b.column: b.value for b in blanks if b.verdict == "wrong" and b.credit < 1}
    return [
        standard_label(column, marks.order)
        for column, blank, _ in (sitting.paper.blanks() if wrong else ())
        if column in wrong and rounding_credit(_IF_PAID, blank, wrong[column])
    ]
