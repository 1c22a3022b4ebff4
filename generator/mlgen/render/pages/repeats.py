"""What a page on which an exercise goes on may repeat of its statement, and how tall that is."""

from collections import defaultdict
from collections.abc import Sequence

from mlgen.render.pages.measures import Measure
from mlgen.render.pages.pieces import STEM_ROLES

TITLE = ("title",)
# From the fullest, with the cost in pages of what each leaves out.
REPEATS: dict[tuple[str, ...], float] = {
    STEM_ROLES: 0,
    ("title", "text", "data", "formulas"): 1.2,
    ("title", "text", "data", "figure"): 2,
    ("title", "text", "data"): 3,
    ("title", "data", "figure"): 6,
    ("title", "data"): 6.5,
    TITLE: 7,
}


class Statements:
    """Pieces are given by their places in the paper's list. A page begins at `start`."""

    def __init__(self, pieces: Sequence[Measure]) -> None:
        self._pieces = pieces
        self._stems: dict[int, dict[int, Measure]] = defaultdict(dict)
        for place, piece in enumerate(pieces):
            if piece.role in STEM_ROLES:
                self._stems[piece.at[0]][place] = piece

    def height(self, exercise: int, roles: Sequence[str]) -> float:
        return sum(each.height for each in self._stems[exercise].values() if each.role in roles)

    def omitted(self, start: int, repeats: Sequence[str]) -> list[int]:
        stem = self._stems[self._pieces[start].at[0]] if repeats else {}
        return [place for place, each in stem.items() if place < start and each.role not in repeats]

    def repeated_height(self, start: int, repeats: Sequence[str]) -> float:
        """The line that says where the rest is takes no more than the title."""
        exercise = self._pieces[start].at[0]
        note = self.height(exercise, TITLE) * bool(self.omitted(start, repeats))
        return self.height(exercise, repeats) + note
