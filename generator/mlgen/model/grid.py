"""A file of marks that were given by hand. This is a stored format."""

from msgspec.structs import replace

from mlgen.model.exercise import Record
from mlgen.model.manifest import StoredPaper
from mlgen.model.submission import Batch, Received


class Heading(Record, frozen=True):
    """What a column's heading says besides its part."""

    max_points: float | None = None
    # Letters are those of this rubric, or of a later one unless `is_only_rubric`.
    rubric: int = 1
    is_only_rubric: bool = False
    # For a shuffled exam, where the column is another question on each version. By letter.
    versions: "dict[str, Heading]" = {}

    def on(self, paper: StoredPaper) -> "Heading":
        return self.versions.get(paper.header.student.id, self)


class FirstRead(Record, frozen=True):
    """How many papers had been superseded when a cell was first read, and its heading then."""

    superseded: int
    heading: Heading


class Grid(Record, frozen=True):
    """A row's `answers` are its cells as they were typed, by part or by exercise."""

    batch: Batch
    # From the assignment's folder if it is inside, since two markers' files may share a name.
    path: str
    headings: dict[str, Heading]
    # The paper's code that the header gives, if any.
    code: str
    superseded: int
    # The cells that were there before the papers or their heading changed, by row key and column.
    older: dict[str, dict[str, FirstRead]] = {}

    def first_read(self, row: Received, column: str) -> FirstRead:
        older = self.older.get(row.key, {})
        return older.get(column) or FirstRead(self.superseded, self.headings[column])

    def named(self, name: str) -> "Grid":
        rows = [
            replace(row, submission=replace(row.submission, source=name)) for row in self.batch.rows
        ]
        return replace(self, batch=replace(self.batch, name=name, rows=rows))
