"""Checking, in the finished PDFs of the fixed layout, that each box is where the others have it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from mlgen.model.marks import some
from mlgen.support.workers import WorkerPool

_TOLERANCE_POINTS = 0.5
# A box's page, and then its edges.
_Place = tuple[float, ...]


def moved_box_notices(papers: Sequence[tuple[str, Path]], workers: WorkerPool) -> Iterator[str]:
    """`papers` has the id and the PDF of those that should be alike."""
    if len(papers) < 2:
        return
    found = list(workers.map(_places, [path for _, path in papers], "Checking boxes"))
    moved = defaultdict(list)
    for column in dict.fromkeys(column for each in found for column in each):
        [(usual, _)] = Counter(each[column] for each in found if column in each).most_common(1)
        for (name, _), places in zip(papers, found, strict=True):
            pairs = zip(places.get(column, (-1,)), usual, strict=False)
            if any(abs(own - other) >= _TOLERANCE_POINTS for own, other in pairs):
                moved[column].append(name)
    alike = defaultdict(list)
    for column, names in moved.items():
        alike[tuple(names)].append(column)
    for ids, columns in alike.items():
        yield f"The box of {some(columns)} has another place or size on the paper of {some(ids)}."


def _places(path: Path) -> dict[str, _Place]:
    import pikepdf

    from mlgen.render.answer_boxes.places import box_places

    with pikepdf.open(path) as pdf:
        return {
            each.column: (
                each.page,
                *(round(float(x), 1) for x in each.rectangle.as_array().as_list()),
            )
            for each in box_places(pdf)
            if each.column[0].isdigit()  # not the name and id of a spare
        }
