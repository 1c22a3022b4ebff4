"""Names in Hebrew, Arabic or Persian on a left-to-right page. WeasyPrint ignores <bdi>."""

import unicodedata
from xml.etree.ElementTree import Element


def mark_directions(page: Element) -> None:
    """Does what <bdi> asks. The class keeps the direction of a name that takes two lines."""
    for name in page.iter("bdi"):
        if name.text and not len(name):
            if _runs_right_to_left(name.text):
                name.set("class", f"{name.get('class', '')} rtl".lstrip())
            name.text = isolated(name.text)


def isolated(name: str) -> str:
    """Marked so that its words keep their order, and do not change places with those around."""
    if not any(_directions(name)):
        return name
    return ("\u2067" if _runs_right_to_left(name) else "\u2066") + name + "\u2069"


def _runs_right_to_left(name: str) -> bool:
    """As most of its words do, or else its first."""
    words = [found[0] for word in name.split() if (found := _directions(word))]
    return bool(words) and 2 * sum(words) + words[0] > len(words)


def _directions(text: str) -> list[bool]:
    """Whether each letter runs from right to left."""
    kinds = map(unicodedata.bidirectional, text)
    return [kind != "L" for kind in kinds if kind in ("L", "R", "AL")]
