"""What the heading of a roster's column means."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache


class Meaning(Enum):
    STUDENT_NUMBER = auto()
    ROLL_NUMBER = auto()
    PLATFORM_ID = auto()
    EMAIL = auto()
    LOGIN = auto()
    NAME = auto()
    FIRST_NAME = auto()
    LAST_NAME = auto()
    SECTION = auto()
    ROLE = auto()
    LANGUAGE = auto()
    # Known to be neither an id nor a name, however much it looks like one.
    OTHER = auto()


_NUMBER = "(id|idno|idnumber|no|nr|num|number|code)"
# Matched against the whole heading, without its case, accents, spaces or punctuation.
_PATTERNS = {
    Meaning.STUDENT_NUMBER: rf"(student|stud?|std)s?{_NUMBER}|sis(user)?id|id(no|number)"
    "|orgdefinedid|matrikel(nr|nummer)|(numero|no?)d?etudiant|numerodid|matricula|mssv|学号|學號",
    Meaning.ROLL_NUMBER: rf"(class)?roll{_NUMBER}?|(reg|regd|registration|matric|matriculation"
    rf"|enroll?ment|admission|candidate|university|campus|banner|empl){_NUMBER}|[su]id|uin"
    "|রল(নমবর|ন)?",
    Meaning.PLATFORM_ID: "(user|canvas|canvasuser)?id|identifier|আইড",
    Meaning.EMAIL: "(student|school|university)?e?mail(address|adresse|id)?|correo(electronico)?"
    "|courriel|adressedecourriel|ইমইল",
    Meaning.LOGIN: "(sis)?login(id)?|username|netid",
    Meaning.NAME: "(students?|candidates?)?(full|display)?names?|students?|nameof(the)?student"
    "|firstandlastname|nom|nomcomplet|nombre(completo)?|nome(completo)?|ho(va)?ten|фио|姓名|নম",
    Meaning.FIRST_NAME: "(student)?(first|given|fore|f)names?|first|vorname|prenom|nombres|имя",
    Meaning.LAST_NAME: "(student)?(last|family|sur|l)names?|last|nachname|nomdefamille"
    "|apellidos?|cognome|sobrenome|фамилия",
    Meaning.SECTION: "sections?",
    Meaning.ROLE: "role",
    Meaning.LANGUAGE: "(preferred|paper|exam)?lang(uage)?(code)?|ভষ",
    Meaning.OTHER: "(tele)?phone.*|mobile.*|timestamp|(start|completion)time|lastdownloaded.*"
    "|(course|section|group|class|github)(id|code|name)?|department|institution|status|grade",
}
_ASKING = re.compile(r"^(please )?(what is|what's|enter|type|write)? ?your ")


@lru_cache(maxsize=4096)
def meaning_of(heading: str) -> Meaning | None:
    asked = _ASKING.sub("", heading.casefold().replace("#", "no"))
    key = heading_key(re.sub(r"\([^()]*\)", "", asked[:200]))
    return next((each for each, pattern in _PATTERNS.items() if re.fullmatch(pattern, key)), None)


def heading_key(heading: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", heading.casefold())))
