"""Where the pages of an assignment's papers begin. These classes are a stored format."""

from mlgen.model.exercise import Record

# A piece of a paper: its exercise, its part, the answer lines before it there, and the pieces
# since the last of those. Papers whose text differs still agree on where each part begins.
Position = tuple[int, int, int, int]


class PageStart(Record, frozen=True, array_like=True):
    at: Position
    # The roles of the exercise's pieces that are printed again at the top of the page.
    repeats: tuple[str, ...] = ()
    # The pages that have what is not repeated, if that can be foreseen.
    refers_to: tuple[int, ...] = ()


class PagePlan(Record, frozen=True):
    """Shared by the papers that have one language, size of print and order of exercises."""

    # The pages that a paper must have. With 0, it may differ from the plan in any way.
    count: int = 0
    starts: list[PageStart] = []
    # For the fixed layout: each line of answers, in millimetres below the top margin.
    places: list[tuple[Position, float]] = []
    # The papers are not one column of exercises, so a page ends wherever it is full.
    flows: bool = False
    # The plans of late papers that did not fit this one, by their codes.
    apart: "dict[str, PagePlan]" = {}
    # The exercises that get far less working space than usual.
    cramped: list[int] = []


FLOWING = PagePlan(flows=True)
