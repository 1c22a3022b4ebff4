"""Pairing students with accounts, only where neither could be anybody else's."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from mlgen.delivery.routes import Recipients
from mlgen.marking.uploads.totals import email_address
from mlgen.model.paper import Student

NO_EMAIL = "the roster has no email address for them"


def email_key(student: Student) -> str:
    return email_address(student).strip().lower()


def paired(
    students: Sequence[Student],
    keys_of: Callable[[Student], Iterable[str]],
    accounts: Iterable[tuple[str, str]],
    noun: str,
) -> Recipients:
    """`accounts` has each key by which a destination is known, and that destination."""
    known = defaultdict(set)
    for key, destination in accounts:
        known[key].add(destination)
    fitting = {each.id: {one for key in keys_of(each) for one in known[key]} for each in students}
    claims = Counter(one for each in fitting.values() for one in each)
    result = Recipients()
    for student, found in fitting.items():
        if len(found) != 1:
            result.unmatched[student] = f"{'more than one' if found else 'no'} {noun} is theirs"
        elif claims[destination := found.pop()] > 1:
            result.unmatched[student] = f"another student on the roster has the same {noun}"
        else:
            result.destinations[student] = destination
    return result


def paired_by_email(
    students: Sequence[Student], accounts: Iterable[tuple[str, str]], noun: str
) -> Recipients:
    found = paired(students, lambda each: filter(None, [email_key(each)]), accounts, noun)
    found.unmatched |= {each.id: NO_EMAIL for each in students if not email_key(each)}
    return found
