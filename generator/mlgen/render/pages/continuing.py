"""A plan's breaks put into a paper, with the heading and data again where an exercise goes on."""

from bisect import bisect_left
from collections.abc import Sequence, Set
from copy import deepcopy
from xml.etree.ElementTree import Element, SubElement

from mlgen.languages import Language
from mlgen.model.page_plan import PagePlan
from mlgen.render.pages.pieces import STEM_ROLES, Piece, add_style, classes

_NEW_PAGE = "break-before: page; margin-top: 0"


def break_pages(pieces: Sequence[Piece], plan: PagePlan, language: Language) -> None:
    positions = [piece.at for piece in pieces]
    starts = {bisect_left(positions, start.at): start for start in plan.starts}
    for index, start in starts.items():
        if index == len(pieces):
            continue
        piece = pieces[index]
        # The outermost element that opens with the piece.
        opening, parents = piece.element, [*piece.parents]
        while len(parents) > 1 and parents[-1][0] is opening:
            opening = parents.pop()
        stem = [p for p in pieces[:index] if p.at[0] == piece.at[0] and p.role in STEM_ROLES]
        if again := [each for each in stem if each.role in start.repeats]:
            place = [*parents[-1]].index(opening)
            parents[-1].insert(place, opening := _copy(again, language.say("continued")))
            if omitted := {each.role for each in stem}.difference(start.repeats):
                note = SubElement(opening, "p", {"class": "see-page"})
                note.text = _where_to_look(omitted, start.refers_to, language)
        add_style(opening, _NEW_PAGE)


def _where_to_look(omitted: Set[str], pages: Sequence[int], language: Language) -> str:
    what = "statement" if omitted & {"text", "data"} else "_and_".join(sorted(omitted))
    phrase = ("see_start", "see_page", "see_pages")[min(len(pages), 2)]
    numbers = language.digits(", ".join(map(str, pages)))
    return language.say(phrase, pages=numbers, what=language.say(f"the_{what}"))


def _copy(pieces: Sequence[Piece], continued: str) -> Element:
    """Screen readers pass over it, since they have just read the original."""
    stem = Element("div", {"class": "stem repeated", "aria-hidden": "true"})
    stem.extend(deepcopy(piece.element) for piece in pieces)
    for element in stem.iter():
        element.attrib.pop("data-bookmark", None)
        element.attrib.pop("id", None)
    for element in stem:
        element.set("style", element.get("style", "").replace(_NEW_PAGE, ""))
    for title in stem.findall("h2"):
        for points in (each for each in title if "points" in classes(each)):
            points.text, points[:] = continued, []
            break
        else:
            SubElement(title, "span", {"class": "points"}).text = continued
    return stem
