"""Names in Hebrew, Arabic or Persian on a left-to-right page. WeasyPrint ignores <bdi>."""

import re
import unicodedata
from html import unescape

from markupsafe import escape


def with_directions(html: str) -> str:
    """Does what <bdi> asks. The class keeps the direction of a name that takes two lines."""

    def marked(found: re.Match[str]) -> str:
        name = unescape(found[1])
        kind = ' class="rtl"' if _runs_right_to_left(name) else ""
        return f"<bdi{kind}>{escape(isolated(name))}</bdi>"

    return re.sub("<bdi>([^<]*)</bdi>", marked, html)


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
