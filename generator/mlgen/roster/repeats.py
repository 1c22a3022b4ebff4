"""Rows of one roster that have the same id, or would if a spreadsheet had not changed one."""

from collections import defaultdict
from collections.abc import Sequence

from mlgen.model.paper import Student
from mlgen.roster.directory import id_key, may_have_lost_digits
from mlgen.roster.full_names import spelling
from mlgen.roster.ids import accounts_differ, own_accounts
from mlgen.support.errors import MlgenError


def without_repeats(
    rows: Sequence[tuple[int, Student]],
) -> tuple[list[Student], list[tuple[int, str]]]:
    """Each student once, and each row that repeats one, with the words to say so."""
    kept: dict[int, Student] = {}
    rows_by_id: defaultdict[str, list[int]] = defaultdict(list)
    repeats = []
    for row, student in rows:
        alike = rows_by_id[id_key(student.id)]
        same = [at for at in alike if _is_one_student(at, kept[at], row, student)]
        if same:
            kept[same[0]] = first = _merged(kept[same[0]], student)
            repeats.append((row, f"{first.id} is also in row {same[0]}"))
        else:
            kept[row] = student
            alike.append(row)
    return list(kept.values()), repeats


def _is_one_student(first_row: int, first: Student, row: int, second: Student) -> bool:
    are_named = bool(first.name and second.name)
    has_same_name = are_named and spelling(first.name) == spelling(second.name)
    is_same_id = first.id.casefold() == second.id.casefold()
    # A student may fill a form in twice, from two addresses.
    is_sure_id = is_same_id and not may_have_lost_digits(first.id)
    are_two = (are_named and not has_same_name) or (
        accounts_differ(first, second) and not (is_sure_id and has_same_name)
    )
    if are_two and is_same_id:
        one, other = (
            each.name if are_named and not has_same_name else min(own_accounts(each))[1]
            for each in (first, second)
        )
        raise MlgenError(
            f"the id {first.id} belongs to '{one}' in row {first_row} and to '{other}' in row "
            f"{row}. Correct one of them, or choose another column with --id-column."
        )
    if are_two or is_sure_id or has_same_name or own_accounts(first) & own_accounts(second):
        return not are_two
    raise MlgenError(
        f"{first.id} in row {first_row} and {second.id} in row {row} may be one student or two, "
        "since spreadsheets drop zeros and digits. Correct one id, or give both students' names."
    )


def _merged(first: Student, second: Student) -> Student:
    if first.extra_time and second.extra_time not in ("", first.extra_time):
        raise MlgenError(f"{first.id} has two rows, with different extra time. Correct one.")
    return Student(
        max(first.id, second.id, key=len),  # with its zeros
        first.name or second.name,
        second.accounts | first.accounts,
        first.language or second.language,
        first.former_ids or second.former_ids,
        first.large_print or second.large_print,
        first.extra_time or second.extra_time,
    )
