"""The cells of a grid's row, as marks for the questions of its paper."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mlgen.marking.by_hand.cells import CellError, letters_in, points_in
from mlgen.marking.by_hand.rubrics import Rubrics
from mlgen.marking.issued_papers import IssuedPapers
from mlgen.marking.matching.claims import Claim
from mlgen.model.grid import Grid
from mlgen.model.manifest import StoredPaper
from mlgen.model.marks import SLACK, HandMark, points_text
from mlgen.model.points import usual_worth


@dataclass(frozen=True)
class Entry:
    mark: HandMark
    # One for a part, and all of them for a whole exercise.
    questions: frozenset[str]
    out_of: float
    has_items: bool = False
    # Why it is no mark.
    fault: str = ""

    @property
    def is_whole(self) -> bool:
        return self.mark.column.isdecimal()


class EntryReader:
    def __init__(self, issued: IssuedPapers) -> None:
        self._issued, self._rubrics = issued, Rubrics(issued)
        # By grid, then by what is wrong: the cells.
        self._faults = defaultdict[str, defaultdict[str, list[str]]](lambda: defaultdict(list))
        self._notices: dict[str, None] = {}

    def read(self, row: Claim, grid: Grid, has_version: bool) -> list[Entry]:
        if row.paper is None:
            return []
        entries = [self._entry(row, row.paper, grid, column) for column in row.submission.filled]
        if not has_version:
            entries = [*map(self._on_any_version, entries)]
        faults = [(each, each.fault) for each in entries if each.fault]
        for entry, fault in faults or _contradictions(entries, self._issued, row.paper):
            where = ", ".join(filter(None, (row.submission.sheet, f"row {row.submission.row}")))
            cell = f"'{entry.mark.typed[:20]}' in {where} ({row.typed_id[:40] or 'no id'})"
            self._faults[grid.batch.name][f"{entry.mark.column} {fault}"].append(cell)
        return entries

    @property
    def faults(self) -> dict[str, list[str]]:
        """By grid, a line for each thing that is wrong, with all the cells that have it."""
        return {
            name: [f"{fault}: {'; '.join(cells)}." for fault, cells in found.items()]
            for name, found in self._faults.items()
        }

    @property
    def notices(self) -> list[str]:
        return list(self._notices)

    def _entry(self, row: Claim, paper: StoredPaper, grid: Grid, column: str) -> Entry:
        typed, place = row.submission.answers[column], row.submission.place
        parts = self._issued.layout(paper).parts_in(column)
        out_of = grid.headings[column].on(paper).max_points or usual_worth([*parts.values()])
        try:
            if not parts:
                raise CellError("is not on the student's paper. Correct the heading or the paper")
            if (points := points_in(typed, out_of)) is not None:
                self._check_size(points, out_of, column, paper)
                return Entry(HandMark(place, column, typed, points), frozenset(parts), out_of)
            if column.isdecimal() or (letters := letters_in(typed)) is None:
                raise CellError("has no mark that can be read. Type points, or leave it empty")
            first = grid.first_read(row.received, column)
            items, rubric = self._rubrics.given(letters, paper, next(iter(parts)), first)
        except CellError as error:
            mark = HandMark(place, column, typed, None)
            return Entry(mark, frozenset(parts), out_of, fault=str(error))
        if [item.letter for item in items] != letters:
            self._note(
                f"The rubric of {column} has other letters now. Those that {grid.batch.name} had "
                "for the earlier key still stand for the same items."
            )
        others = [item for item in rubric.items if item not in items]
        mark = HandMark(place, column, typed, rubric.points_for(items), items, others)
        return Entry(mark, frozenset(parts), rubric.max_points, has_items=True)

    def _on_any_version(self, entry: Entry) -> Entry:
        rubrics = (self._rubrics.on(paper) for paper in self._issued.versions if entry.has_items)
        worths = {
            tuple(item.points for item in each[question].items)
            for each in rubrics
            for question in entry.questions & each.keys()
        }
        fault = "has another rubric in each version. Fill in the student's version"
        return replace(entry, fault=fault) if len(worths) > 1 else entry

    def _check_size(self, points: float, out_of: float, column: str, paper: StoredPaper) -> None:
        layout = self._issued.layout(paper)
        parts = [*layout.parts_in(column).values()]
        is_bonus = all(each.is_bonus for each in parts)
        most = out_of + sum(each.points for each in parts if each.is_bonus and not is_bonus)
        if points > most + SLACK and not is_bonus:
            raise CellError(f"is worth {points_text(most)} at most")
        if points > most + SLACK:
            self._note(f"The bonus {column} has marks above its {points_text(most)}. They count.")

    def _note(self, notice: str) -> None:
        self._notices[notice] = None


def _contradictions(
    entries: Sequence[Entry], issued: IssuedPapers, paper: StoredPaper
) -> Iterator[tuple[Entry, str]]:
    for whole in (each for each in entries if each.is_whole):
        given = [
            each for each in entries if not each.is_whole and each.questions <= whole.questions
        ]
        marked = {question for each in given for question in each.questions}
        parts = issued.layout(paper).parts_in(whole.mark.column)
        room = sum(worth.points for question, worth in parts.items() if question not in marked)
        left = (whole.mark.points or 0) - sum(each.mark.points or 0 for each in given)
        if given and not -2 * SLACK <= left <= room + 2 * SLACK:
            yield whole, "does not agree with the marks for its parts. Correct or empty one"
