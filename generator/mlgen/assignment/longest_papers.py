"""Papers put together from the longest of a class's exercises, so that few need measuring."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import asdict, replace

from mlgen.model.exercise import Json
from mlgen.model.manifest import StoredPaper


class _Option(msgspec.Struct, gc=False):
    text: str


class _Blank(msgspec.Struct, gc=False):
    answer: Json
    options: list[_Option] = []


class _Part(msgspec.Struct, gc=False):
    prompt: str
    blanks: list[_Blank]


class _Exercise(msgspec.Struct, gc=False):
    statement: str
    formulas: str
    parts: list[_Part]


class _Stored(msgspec.Struct, gc=False):
    exercises: list[msgspec.Raw]


def longest_papers(papers: Sequence[StoredPaper]) -> list[StoredPaper]:
    """One has each exercise with the most characters, and one each with the most rows."""
    best: list[dict[int, tuple[tuple[int, int], bytes]]] = [{}, {}]
    for paper in papers:
        for place, stored in enumerate(paper.read_as(_Stored).exercises):
            size = _size(msgspec.json.decode(stored, type=_Exercise))
            for found, length in zip(best, (size, size[::-1]), strict=True):
                if place not in found or length > found[place][0]:
                    found[place] = length, bytes(stored)
    header = max((each.header for each in papers), key=lambda each: len(each.student.name or ""))
    chosen = ([msgspec.Raw(content) for _, content in found.values()] for found in best)
    header = replace(header, code="")
    made = (msgspec.json.encode({**asdict(header), "exercises": each}) for each in chosen)
    return [*map(StoredPaper, dict.fromkeys(made))]


def _size(exercise: _Exercise) -> tuple[int, int]:
    """Its characters, and the rows of its tables and matrices."""
    blanks = [blank for part in exercise.parts for blank in part.blanks]
    texts = [exercise.statement, exercise.formulas, *(part.prompt for part in exercise.parts)]
    text = "\n".join([*texts, *(option.text for blank in blanks for option in blank.options)])
    boxes = sum(len(blank.answer) for blank in blanks if isinstance(blank.answer, list))
    return len(text), text.count("\n") + text.count(r"\\") + boxes
