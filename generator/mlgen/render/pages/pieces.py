"""A paper's HTML as a column of pieces, between which a page may end."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal
from xml.etree.ElementTree import Element

from mlgen.model.page_plan import Position
from mlgen.model.view import PaperView

Role = Literal[
    "other", "section", "title", "text", "data", "figure", "formulas", "prompt", "more", "room",
    "boxes", "ticks", "option",
]  # fmt: skip
STEM_ROLES = ("title", "text", "data", "figure", "formulas")
ANSWER_ROLES = ("boxes", "ticks", "option")

_PART_ROLES: dict[str, Role] = {
    "prompt": "prompt", "only-prompt": "prompt", "beside": "prompt", "room": "room",
    "blanks": "boxes", "lettered": "boxes", "ticks": "ticks", "claim": "option",
    "statement": "option",
}  # fmt: skip
_GROUPS = {"claims", "after-room"}
_SPACE = re.compile(r"(?:padding-top|height): *([\d.]+)mm;?")
# As in print.css.
_ROOM_MM = 10
# This little only keeps boxes clear of the line above.
_CLEARANCE_MM = 1


@dataclass
class Piece:
    element: Element
    # From the body down to its parent.
    parents: tuple[Element, ...]
    role: Role
    at: Position = (0, 0, 0, 0)
    # The working space above it, and whether the instructor asked for just that much.
    space_mm: float = 0
    is_stated: bool = False


def classes(element: Element) -> list[str]:
    return element.get("class", "").split()


def add_style(element: Element, style: str) -> None:
    element.set("style", f"{element.get('style', '')};{style}")


def exercises(element: Element) -> list[Element]:
    return [each for each in element.iter("section") if "exercise" in classes(each)]


def take_space(element: Element) -> float:
    """Removes the working space that the template gave the element, and returns it."""
    found = _SPACE.search(style := element.get("style", ""))
    if "room" in classes(element):
        add_style(element, "height: 0")
        return float(found[1]) if found else _ROOM_MM
    if not found or float(found[1]) <= _CLEARANCE_MM:
        return 0
    element.set("style", style.replace(found[0], f"padding-top: {_CLEARANCE_MM}mm;"))
    return float(found[1]) - _CLEARANCE_MM


def take_pieces(body: Element, paper: PaperView, keeps_large_space: bool) -> list[Piece]:
    """Leaves the page without working space. With `keeps_large_space`, a `space` over 1 stands."""
    pieces, number = list(_pieces((body,))), 0
    for before, piece in zip([None, *pieces], pieces, strict=False):
        exercise, part, answers, since = before.at if before else (0, 0, 0, 0)
        is_inside = piece.role not in ("other", "section")
        if is_inside and (not before or _exercise_of(before) is not _exercise_of(piece)):
            piece.at = (number := number + 1), 0, 0, 0
        elif not is_inside and number and part >= 0:
            piece.at = number + 1, -1, 0, 0
        elif is_inside and piece.role not in STEM_ROLES and (piece.role == "prompt" or not part):
            piece.at = exercise, part + 1, 0, 0
        elif piece.role in ANSWER_ROLES:
            piece.at = exercise, part, answers + 1, 0
        else:
            piece.at = exercise, part, answers, since + 1
        if piece.role in ("room", *ANSWER_ROLES):
            piece.space_mm = take_space(piece.element)
            piece.is_stated = _is_stated(paper, *piece.at[:2], keeps_large_space)
    return pieces


def _is_stated(paper: PaperView, exercise: int, part: int, keeps_large_space: bool) -> bool:
    """A user's template may print other exercises and parts than the paper has."""
    if exercise > len(paper.exercises) or part > len(parts := paper.exercises[exercise - 1].parts):
        return False
    is_large = keeps_large_space and paper.slots[exercise - 1].space > 1
    return is_large or parts[part - 1].has_fixed_space


def _exercise_of(piece: Piece) -> Element | None:
    return next((each for each in piece.parents if "exercise" in classes(each)), None)


def _pieces(parents: tuple[Element, ...]) -> Iterator[Piece]:
    for child in parents[-1]:
        if "exercise" in classes(child):
            yield from _exercise_pieces((*parents, child))
        elif exercises(child):
            yield from _pieces((*parents, child))
        else:
            yield Piece(child, parents, "section" if "section" in classes(child) else "other")


def _exercise_pieces(parents: tuple[Element, ...]) -> Iterator[Piece]:
    for child in parents[-1]:
        names = classes(child)
        if "stem" in names:
            yield from (Piece(each, (*parents, child), _stem_role(each)) for each in child)
        elif _GROUPS.intersection(names):
            yield from _exercise_pieces((*parents, child))
        else:
            roles = [_PART_ROLES[name] for name in names if name in _PART_ROLES]
            yield Piece(child, parents, roles[0] if roles else "more")


def _stem_role(element: Element) -> Role:
    if element.tag == "h2":
        return "title"
    if "formulas" in classes(element):
        return "formulas"
    if any({"figure", "picture"} & {*classes(each)} for each in element.iter("img")):
        return "figure"
    return "data" if element.tag in ("table", "pre") or "display" in classes(element) else "text"
