"""What the heading of a roster's column means."""

import re
import tomllib
import unicodedata
from enum import Enum
from functools import cache, lru_cache
from pathlib import Path

_NUMBER = "(id|idno|idnumber|no|nr|num|number|code)"


class Meaning(Enum):
    """Each with the pattern of its English headings, less case, accents, spaces and punctuation."""

    STUDENT_NUMBER = rf"(student|stud?|std)s?{_NUMBER}|sis(user)?id|id(no|number)|orgdefinedid"
    ROLL_NUMBER = (
        rf"((class)?roll|registration){_NUMBER}?|(reg|regd|matric|matriculation"
        rf"|enroll?ment|admission|candidate|university|campus|banner|empl){_NUMBER}|[su]id|uin"
    )
    PLATFORM_ID = "(user|canvas|canvasuser)?id|identifier"
    FORMER_ID = "formerid"
    EMAIL = "(student|school|university)?e?mail(address|adresse|id)?"
    LOGIN = "(sis)?login(id|name)?|username|netid"
    NAME = (
        "(students?|candidates?)?(full|display)?names?|students?|nameof(the)?student"
        "|firstandlastname"
    )
    FIRST_NAME = "(student)?(first|given|fore|f)names?|first"
    LAST_NAME = "(student)?(last|family|sur|l)names?|last"
    SECTION = "sections?"
    ROLE = "roles?"
    STATUS = "(enroll?ment|registration)?status"
    LANGUAGE = "(preferred|paper|exam)?lang(uage)?(code)?"
    LARGE_PRINT = (
        "(needs?|requires?)?(larger?|enlarged|big)(print|font|type|text)(paper|needed|required)?"
    )
    EXTRA_TIME = (
        r"(\d+(x|min(ute)?s?|days?)?)?(exam|test)?((extra|extended|additional)(exam|test)?"
        "(time|minutes|mins|hours|days)|time(extension|multiplier)|deadlineextension)"
        r"(in|for|on|exams?|tests?|homework|minutes|mins?|hours|days|percent(age)?|allowed|\dx?)*"
    )
    ACCOMMODATIONS = (
        "(exam|test(ing)?|academic|approved|disability|special)?acc?omm?odations?(needed|details)?"
        "|(reasonable|exam)adjustments?|(access|exam|special)arrangements?"
    )
    # Known to be neither an id nor a name, however much it looks like one.
    OTHER = (
        "(tele)?phone.*|mobile.*|timestamp|(start|completion)time|lastdownloaded.*"
        "|(course|section|group|class|github)(id|code|name|username)?|department|institution|grade"
    )


# Each in order of preference.
NUMBER_MEANINGS = (Meaning.STUDENT_NUMBER, Meaning.ROLL_NUMBER, Meaning.PLATFORM_ID)
ID_MEANINGS = (*NUMBER_MEANINGS, Meaning.EMAIL, Meaning.LOGIN)
NAME_MEANINGS = (Meaning.NAME, Meaning.FIRST_NAME, Meaning.LAST_NAME)
ACCOMMODATION_MEANINGS = (Meaning.LARGE_PRINT, Meaning.EXTRA_TIME, Meaning.ACCOMMODATIONS)

_ASKING = re.compile(r"^(please )?(what is|what's|enter|type|write)? ?your ")
# Letters that keyboards and capitals interchange: Turkish i, and Arabic and Persian yeh and kaf.
_SAME_LETTERS = str.maketrans("\u0131\u06cc\u06a9", "i\u064a\u0643", "\u02bc")


@lru_cache(maxsize=4096)
def meaning_of(heading: str) -> Meaning | None:
    asked = _ASKING.sub("", heading.casefold().replace("#", "no"))
    key = heading_key(re.sub(r"[(（][^()]*[)）]", "", asked[:200]))
    in_english = (each for each in Meaning if re.fullmatch(each.value, key))
    translated = (each for each in Meaning if key in phrases(each.name.lower()))
    return next(in_english, None) or next(translated, None)


def heading_key(heading: str) -> str:
    letters = unicodedata.normalize("NFKD", heading.casefold()).translate(_SAME_LETTERS)
    return "".join(filter(str.isalnum, letters))


@cache
def phrases(kind: str) -> dict[str, str]:
    """The phrases of this kind in every language of words.toml, by their keys."""
    listed = (each for words in _languages() for each in words.get(kind, "").split(", "))
    return {heading_key(each): each for each in listed if each}


@cache
def _languages() -> list[dict[str, str]]:
    return list(tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8")).values())
