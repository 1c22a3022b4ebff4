"""The title of an assignment's column in a gradebook."""

import re
import unicodedata
from hashlib import sha256

from mlgen.assignment.file_names import folder_name

# Canvas and Moodle keep 255 letters of a title.
_LONGEST = 200
_CANVAS_DROPS = re.compile(
    "((?:Current|Final) (?=Score|Points|Grade)|Override (?=Score|Grade|Status))"
)
_STUDENT_HEADINGS = re.compile(
    "Student|LastName|FirstName|ID|SIS (User|Login) ID|Section|Integration ID|Root Account"
    "|ID number|Email address|Username|Full name"
)


def column_title(title: str, name: str, folder: str) -> str:
    """The paper's title, then the assignment's name and its folder where they say more."""
    parts: dict[str, str] = {}
    for part in (title, name, folder):
        parts.setdefault(folder_name(part) or part, " ".join(part.split()))
    joined = " - ".join(filter(None, parts.values()))
    # A spreadsheet takes these signs for a formula, and Canvas "(2)" for an assignment's id.
    text = re.sub(r"^[\s=+\-@＝＋－＠]+", "", joined)
    text = kept_by_canvas(re.sub(r"\((\d+)\)$", r"[\1]", text))
    if len(text) > _LONGEST:
        return f"{text[:_LONGEST]} {sha256(joined.encode()).hexdigest()[:6]}"
    return f"{text} marks".strip() if not text or _STUDENT_HEADINGS.fullmatch(text) else text


def kept_by_canvas(heading: str) -> str:
    """Canvas silently drops a column with a phrase such as "Final Score" in its heading."""
    return _CANVAS_DROPS.sub(lambda phrase: f"{phrase[0].strip()}-", heading)


def title_key(title: str) -> tuple[str, ...]:
    """The same for "Week 1", "week-01" and "WEEK1", but not for "Week 1.1" and "Week 11"."""
    letters = unicodedata.normalize("NFKC", title).casefold()
    words = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in letters)
    pieces = re.findall(r"\d+|[^\d ]+", words)
    return tuple(str(int(piece[:100])) if piece.isdecimal() else piece for piece in pieces)
