"""Which of a student's parts only a person can mark."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from mlgen.marking.issued_papers import IssuedPapers
from mlgen.marking.matching.sittings import Sitting
from mlgen.marking.reading import BY_RUBRIC
from mlgen.model.marks import BlankMark, PartMark

NO_COLUMN = "no table has this column for the student"


class HandMarked:
    """The questions that grids have marks for, and those of them that nobody typed an answer to."""

    def __init__(self, sittings: Sequence[Sitting], issued: IssuedPapers) -> None:
        self._in_grids = {
            question
            for sitting in sittings
            for row in sitting.grid_rows
            if row.paper
            for column in row.submission.filled
            for question in issued.layout(row.paper).parts_in(column)
        }
        self._on_paper_only = self._in_grids.copy()
        for sitting in sittings if self._in_grids else ():
            blanks = issued.layout(sitting.paper).blanks
            self._on_paper_only -= {
                blanks[column][0]
                for column, text in sitting.answers.items()
                if text and column in blanks
            }

    def with_unanswerable(self, part: PartMark, question: str, sitting: Sitting) -> PartMark:
        """A box that the student was never offered is not one that they left empty."""
        is_by_hand = question in self._in_grids or (sitting.grid_rows and not sitting.has_answers)
        offered: Collection[str] = () if question in self._on_paper_only else sitting.answers

        def judged(blank: BlankMark) -> BlankMark:
            if blank.note == BY_RUBRIC:
                return replace(blank, verdict="by hand")
            if blank.verdict != "unanswered" or blank.column in offered:
                return blank
            return replace(blank, verdict="by hand" if is_by_hand else "review", note=NO_COLUMN)

        return replace(part, blanks=[*map(judged, part.blanks)])
