"""Finding a student from an id, account or name, as people type them and spreadsheets save them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

from mlgen.model.paper import Student
from mlgen.roster.full_names import spelling

# A spreadsheet keeps this many digits of a number, and turns the rest into zeros.
_KEPT_DIGITS = 15
_WHOLE_NUMBER = re.compile(r"(\d+|\d{1,3}([,. '’]\d{3})+)([.,]00?)?")
_SCIENTIFIC = re.compile(r"\d([.,]\d{1,20})?e\+\d{1,2}")


class Directory:
    def __init__(self, students: Iterable[Student]) -> None:
        self.students = {student.id: student for student in students}
        self._by_id: defaultdict[str, list[Student]] = defaultdict(list)
        self._by_account: defaultdict[str, list[Student]] = defaultdict(list)
        self._by_name: defaultdict[frozenset[str], list[Student]] = defaultdict(list)
        for student in self.students.values():
            self._by_id[id_key(student.id)].append(student)
            accounts = (student.accounts.get(kind, "") for kind in ("email", "login"))
            for key in {id_key(each) for each in (*student.former_ids, *accounts) if each}:
                self._by_account[key].append(student)
            self._by_name[spelling(student.name)].append(student)

    def find(self, typed: str) -> Student | None:
        """The one student whom this can mean. An id that lost digits means nobody for certain."""
        if is_rounded(typed):
            return None
        found = self.candidates(typed)
        if len(found) > 1 and typed.startswith("0"):  # no spreadsheet has touched it
            found = [student for student in found if student.id == typed]
        return found[0] if len(found) == 1 else None

    def candidates(self, typed: str) -> list[Student]:
        """Everyone whose id, or else whose email, login or former id, may have become this."""
        if cut := _lost_digits(typed):
            value, unit = cut
            numbered = ((int(key), each) for key, each in self._by_id.items() if key.isdecimal())
            near = (each for number, each in numbered if -unit / 2 <= number - value < unit)
            return [student for each in near for student in each]
        key = id_key(typed)
        return list(self._by_id.get(key) or self._by_account.get(key, [])) if key else []

    def named(self, name: str | None) -> list[Student]:
        """Those with just this name, whatever its order, case or accents."""
        words = spelling(name)
        return list(self._by_name.get(words, [])) if words else []


def id_key(typed: str) -> str:
    """The same for every spelling of an id: in any case or digits, with or without its zeros."""
    text = unicodedata.normalize("NFKC", typed[:300]).casefold()
    text = "".join(each for each in text if unicodedata.category(each) != "Cf")
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), text).strip().lstrip("#'")
    if whole := _WHOLE_NUMBER.fullmatch(text):
        return re.sub(r"\D", "", whole[1]).lstrip("0") or "0"
    return text


def is_rounded(typed: str) -> bool:
    """Whether a spreadsheet has made this of a long id: 2.02401E+11."""
    return bool(_SCIENTIFIC.fullmatch(id_key(typed)))


def may_have_lost_digits(typed: str) -> bool:
    return _lost_digits(typed) is not None


def _lost_digits(typed: str) -> tuple[int, int] | None:
    """The number that is left, and the worth of its last true digit."""
    key = id_key(typed)
    if _SCIENTIFIC.fullmatch(key):
        number = Decimal(key.replace(",", "."))
        return int(number), 10 ** max(0, number.adjusted() + 1 - len(number.as_tuple().digits))
    if key.isdecimal() and set(key[_KEPT_DIGITS:]) == {"0"}:
        return int(key), 10 ** (len(key) - _KEPT_DIGITS)
    return None
